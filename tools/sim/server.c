/* A message is three dwords (type, transaction, body size) and a body. Each connection stands for
 * one engine, with a memory of its own. */
#include "tools/sim/server.h"

#include "tools/sim/bits.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <pthread.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    MESSAGE_MMIO = 0,
    MESSAGE_MMIO_REPLY = 1,
    MESSAGE_GLOBAL_ENTRY = 2,
    MESSAGE_WRITE = 4,
    MESSAGE_READ = 5,
    MESSAGE_READ_REPLY = 6,
    MESSAGE_CONTROL = 11,
};

enum { BUFFER_BYTES = 64 * 1024 };

typedef struct {
    uint32_t type, transaction, size;
    uint32_t body[4];
} Message;

enum { HEADER_BYTES = offsetof(Message, body) };

typedef struct {
    int socket;
    Engine engine;
    bool has_replied; /* since the last read; a reply acknowledges */
    size_t next, end; /* the unread part of `input` */
    uint8_t input[BUFFER_BYTES];
} Connection;

/* Here and below, false means that the runtime has gone. */
static bool refill(Connection *connection)
{
    /* The runtime leaves Nagle's algorithm on: a delayed acknowledgement would stall it. */
    if (!connection->has_replied)
        setsockopt(connection->socket, IPPROTO_TCP, TCP_QUICKACK, &(int){1}, sizeof(int));
    connection->has_replied = false;
    ssize_t size = TEMP_FAILURE_RETRY(read(connection->socket, connection->input, BUFFER_BYTES));
    connection->next = 0;
    connection->end = MAX(size, 0);
    return size > 0;
}

static bool receive(Connection *connection, void *data, size_t size)
{
    for (size_t done = 0, part; done < size; done += part) {
        if (connection->next == connection->end && !refill(connection))
            return false;
        part = MIN(size - done, connection->end - connection->next);
        memcpy((uint8_t *)data + done, connection->input + connection->next, part);
        connection->next += part;
    }
    return true;
}

static bool transmit(Connection *connection, const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t sent =
            send(connection->socket, (const uint8_t *)data + done, size - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return false;
        done += MAX(sent, 0);
    }
    connection->has_replied = true;
    return true;
}

static bool access_register(Connection *connection, const Message *message)
{
    uint32_t offset = message->body[1];
    if (message->body[0] & 1) {
        engine_write_register(&connection->engine, offset, message->body[2]);
        return true;
    }
    uint32_t value = engine_read_register(&connection->engine, offset);
    Message reply = {MESSAGE_MMIO_REPLY, message->transaction, sizeof value, {value}};
    return transmit(connection, &reply, HEADER_BYTES + reply.size);
}

static uint64_t address_in(const Message *message)
{
    return (uint64_t)field(message->body[0], 31, 24) << 32 | message->body[1];
}

static bool write_memory(Connection *connection, const Message *message)
{
    uint8_t data[PAGE_BYTES];
    for (size_t size = message->body[2], done = 0, part; done < size; done += part) {
        part = MIN(size - done, sizeof data);
        if (!receive(connection, data, part))
            return false;
        physical_write(&connection->engine.pages, address_in(message) + done, data, part);
    }
    return true;
}

/* The runtime reads a page at a time and waits for each, so the reply goes out in one piece. */
static bool read_memory(Connection *connection, Message *message)
{
    uint8_t reply[sizeof *message + PAGE_BYTES];
    message->type = MESSAGE_READ_REPLY;
    size_t header = HEADER_BYTES + message->size;
    memcpy(reply, message, header);
    for (size_t size = message->body[2], done = 0, part; header || done < size; done += part) {
        part = MIN(size - done, PAGE_BYTES);
        physical_read(&connection->engine.pages, address_in(message) + done, reply + header, part);
        if (!transmit(connection, reply, header + part))
            return false;
        header = 0;
    }
    return true;
}

static bool serve_message(Connection *connection)
{
    Message message = {0};
    if (!receive(connection, &message, HEADER_BYTES))
        return false;
    if (message.size > sizeof message.body)
        engine_fail("the runtime sent a message of type %u and %u bytes", message.type,
                    message.size);
    if (!receive(connection, message.body, message.size))
        return false;
    switch (message.type) {
    case MESSAGE_CONTROL: return true;
    case MESSAGE_MMIO: return access_register(connection, &message);
    case MESSAGE_READ: return read_memory(connection, &message);
    case MESSAGE_WRITE: return write_memory(connection, &message);
    case MESSAGE_GLOBAL_ENTRY:
        global_map(&connection->engine.pages, message.body[1], load_bytes(&message.body[2], 8));
        return true;
    default: engine_fail("the runtime sent a message of unknown type %u", message.type);
    }
}

static void *serve_connection(void *argument)
{
    Connection *connection = argument;
    while (serve_message(connection)) {
    }
    close(connection->socket);
    engine_release(&connection->engine);
    free(connection);
    return NULL;
}

int server_listen(unsigned *port)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (listener < 0 || bind(listener, (struct sockaddr *)&address, size) ||
        listen(listener, SOMAXCONN) || getsockname(listener, (struct sockaddr *)&address, &size))
        fail_system("cannot listen on the loopback interface");
    *port = ntohs(address.sin_port);
    return listener;
}

void server_accept(int listener, const Settings *settings)
{
    int socket = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
    if (socket < 0 && (errno == EAGAIN || errno == ECONNABORTED))
        return;
    if (socket < 0)
        fail_system("cannot accept the runtime's connection");
    setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    Connection *connection = NEW_ARRAY(Connection, 1);
    connection->socket = socket;
    connection->engine.settings = settings;
    pthread_t thread;
    errno = pthread_create(&thread, NULL, serve_connection, connection);
    if (errno)
        fail_system("cannot serve the runtime's connection");
    pthread_detach(thread);
}
