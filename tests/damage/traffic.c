/* Runs under `genpipe sim`, whose port is in TbxPort.
 *   traffic record FILE PROGRAM...   saves what the runtime sends on its busiest connection
 *   traffic replay FILE              sends that, and waits until the simulator has served it */
#include "lib/file.h"

#include <netinet/in.h>
#include <poll.h>
#include <pthread.h>
#include <spawn.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static unsigned simulator_port;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static LIST(Bytes) recordings;

static struct sockaddr_in loopback(unsigned port)
{
    return (struct sockaddr_in){
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

static int connect_to_simulator(void)
{
    struct sockaddr_in address = loopback(simulator_port);
    int simulator = socket(AF_INET, SOCK_STREAM, 0);
    if (simulator < 0 || connect(simulator, (struct sockaddr *)&address, sizeof address))
        fail_system("cannot reach the simulator");
    return simulator;
}

static void start_thread(void *(*run)(void *), int *socket)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, run, socket) || pthread_detach(thread))
        fail("cannot start a thread");
}

static void *relay(void *runtime)
{
    struct pollfd ends[] = {{*(int *)runtime, POLLIN, 0}, {connect_to_simulator(), POLLIN, 0}};
    free(runtime);
    pthread_mutex_lock(&lock);
    size_t index = recordings.count;
    PUSH(recordings, (Bytes){0});
    pthread_mutex_unlock(&lock);
    while (poll(ends, COUNT_OF(ends), -1) > 0) {
        uint8_t data[64 * 1024];
        bool is_reply = !ends[0].revents;
        ssize_t size = read(ends[is_reply].fd, data, sizeof data);
        if (size <= 0)
            break;
        pthread_mutex_lock(&lock);
        bytes_append(&recordings.items[index], data, is_reply ? 0 : size);
        pthread_mutex_unlock(&lock);
        send(ends[!is_reply].fd, data, size, MSG_NOSIGNAL);
    }
    return NULL;
}

static void *accept_all(void *listener)
{
    for (int runtime; (runtime = accept(*(int *)listener, NULL, NULL)) >= 0;)
        start_thread(relay, memcpy(NEW_ARRAY(int, 1), &runtime, sizeof runtime));
    return NULL;
}

static void record(const char *path, char **program)
{
    struct sockaddr_in address = loopback(0);
    socklen_t size = sizeof address;
    static int listener;
    listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (listener < 0 || bind(listener, (struct sockaddr *)&address, size) ||
        listen(listener, SOMAXCONN) || getsockname(listener, (struct sockaddr *)&address, &size))
        fail_system("cannot listen");
    char *port = format_text("%u", ntohs(address.sin_port));
    setenv("TbxPort", port, true);
    free(port);
    start_thread(accept_all, &listener);
    pid_t child;
    int status;
    if (posix_spawnp(&child, *program, NULL, NULL, program, environ) ||
        waitpid(child, &status, 0) < 0 || status)
        fail("%s has failed", *program);
    pthread_mutex_lock(&lock);
    Bytes longest = {0};
    FOR_EACH (recording, recordings)
        longest = recording->count > longest.count ? *recording : longest;
    write_file(path, longest.items, longest.count);
}

static Bytes requests;

static void *send_requests(void *simulator)
{
    send(*(int *)simulator, requests.items, requests.count, MSG_NOSIGNAL);
    shutdown(*(int *)simulator, SHUT_WR);
    return NULL;
}

static void replay(const char *path)
{
    static int simulator;
    static uint8_t replies[64 * 1024];
    requests = read_file(path);
    simulator = connect_to_simulator();
    start_thread(send_requests, &simulator);
    while (read(simulator, replies, sizeof replies) > 0) {
    }
}

int main(int argc, char **argv)
{
    tool_name = "traffic";
    const char *port = getenv("TbxPort");
    if (!port)
        fail_usage("run this under genpipe sim");
    simulator_port = strtoul(port, NULL, 10);
    if (argc > 3 && !strcmp(argv[1], "record"))
        record(argv[2], argv + 3);
    else if (argc == 3 && !strcmp(argv[1], "replay"))
        replay(argv[2]);
    else
        fail_usage("usage: traffic record FILE PROGRAM... | replay FILE");
    return EXIT_SUCCESS;
}
