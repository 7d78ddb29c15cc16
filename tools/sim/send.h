/* Messages to the shared functions. */
#pragma once

#include "tools/sim/thread.h"

enum { MAX_PAYLOAD = (15 + 31) * REGISTER_BYTES, MAX_LINES = 4 * MAX_LANES };

typedef struct {
    Thread *thread;
    uint32_t descriptor, extended;
    uint32_t enabled;
    unsigned first_registers; /* of the payload, from the first source */
    unsigned payload_registers, response_registers;
    uint8_t *response; /* in the thread's registers */
    Layout layout;     /* of the response */

    /* What the data port touched, for the cycle model. */
    bool is_local;
    unsigned line_count;
    uint64_t lines[MAX_LINES];

    uint8_t payload[MAX_PAYLOAD]; /* both sources, one after the other */
} Message;

/* Runs the pair's send instruction, scoreboard included. */
void send_execute(Pair *pair);

/* Faults unless the message has these lengths, in registers. */
void expect_lengths(const Message *message, unsigned payload, unsigned response);

_Noreturn void unknown_message(const Message *message);

/* The format is a literal. */
#define message_fault(message, ...) fault((message)->thread->pair, "message rule: " __VA_ARGS__)

void require(const Message *message, bool holds, const char *rule);

/* Memory is always coherent here, so a fence has only to answer. */
void answer_fence(Message *message, bool responds, bool is_local);

static inline const Instruction *sending(const Message *message)
{
    return message->thread->pair->instruction;
}

static inline unsigned registers_for(unsigned bytes)
{
    return round_up(bytes, REGISTER_BYTES) / REGISTER_BYTES;
}

static inline uint32_t descriptor_field(const Message *message, unsigned high, unsigned low)
{
    return field(message->descriptor, high, low);
}

static inline bool has_header(const Message *message)
{
    return sending(message)->function < PORT_LSC_LOCAL && descriptor_field(message, 19, 19);
}

static inline uint32_t header_dword(const Message *message, unsigned index)
{
    return load_dword(message->payload + 4 * index);
}
