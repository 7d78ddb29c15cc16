#include "tools/sim/send.h"

#include "tools/sim/dataport.h"
#include "tools/sim/lsc.h"
#include "tools/sim/sampler.h"

enum { FINAL_REGISTERS = 16, GATEWAY_BARRIER = 4, LOCAL_UNIT = 0x80 };

void require(const Message *message, bool holds, const char *rule)
{
    if (!holds)
        message_fault(message, "%s", rule);
}

void expect_lengths(const Message *message, unsigned payload, unsigned response)
{
    if (message->payload_registers != payload || message->response_registers != response)
        message_fault(message, "it takes %u registers and returns %u, not %u and %u", payload,
                      response, message->payload_registers, message->response_registers);
}

_Noreturn void unknown_message(const Message *message)
{
    fault(message->thread->pair, "unknown message: descriptor %#010x", message->descriptor);
}

void answer_fence(Message *message, bool responds, bool is_local)
{
    expect_lengths(message, 1, responds);
    message->is_local = is_local;
    fill_with_garbage(message->thread->pair->launch, message->response, responds * REGISTER_BYTES);
}

static void release_barrier(Launch *launch)
{
    uint64_t latest = 0;
    FOR_EACH (pair, launch->pairs)
        latest = MAX(latest, pair->scoreboard.cycle);
    launch->barrier_arrivals = 0;
    launch->barrier_opens_at = latest + launch->model->latency.gateway;
    FOR_EACH (pair, launch->pairs)
        FOR_EACH (thread, pair->threads) {
            thread->at_barrier = false;
            thread->registers[AT_NOTIFICATION] = 1;
        }
}

static void check_barrier_word(const Pair *pair, uint32_t word)
{
    uint32_t given = pair->launch->barrier_word, id_bits = pair->launch->model->barrier_id_bits;
    if (id_bits && (word & id_bits) != given)
        fault(pair, "barrier rule: the payload lacks the barrier id of r0.2");
    if (!id_bits && word != (given | given >> 8))
        fault(pair, "barrier rule: dword 2 of the payload must be zero, with byte 11 of r0 in "
                    "both of its upper bytes");
}

static void signal_barrier(const Message *message)
{
    Thread *thread = message->thread;
    Launch *launch = thread->pair->launch;
    if (descriptor_field(message, 2, 0) != GATEWAY_BARRIER)
        unknown_message(message);
    expect_lengths(message, 1, 0);
    if (!launch->has_barrier)
        fault(thread->pair, "barrier rule: the kernel does not declare a barrier");
    check_barrier_word(thread->pair, header_dword(message, 2));
    if (thread->at_barrier || thread->registers[AT_NOTIFICATION])
        fault(thread->pair, "barrier rule: thread %u signals again before it has waited",
              thread->index);
    thread->at_barrier = true;
    if (++launch->barrier_arrivals == launch->group_threads)
        release_barrier(launch);
}

static void end_thread(const Message *message)
{
    const Thread *thread = message->thread;
    const Instruction *instruction = thread->pair->instruction;
    unsigned count = thread->pair->launch->register_bytes / REGISTER_BYTES;
    if (descriptor_field(message, 2, 0))
        unknown_message(message);
    expect_lengths(message, 1, 0);
    if (instruction->operands[0].start / REGISTER_BYTES < count - FINAL_REGISTERS)
        fault(thread->pair, "end-of-thread rule: the payload must be in r%u-r%u",
              count - FINAL_REGISTERS, count - 1);
    if (header_dword(message, 5) != thread->dispatch_word)
        fault(thread->pair, "end-of-thread rule: the payload must be a copy of r0");
}

static void deliver(Message *message)
{
    const Pair *pair = message->thread->pair;
    if (pair->instruction->ends_thread) {
        end_thread(message);
        return;
    }
    switch (pair->instruction->function) {
    case PORT_GATEWAY: signal_barrier(message); break;
    case PORT_CONSTANT:
    case PORT_DATA0:
    case PORT_DATA1: dataport_deliver(message); break;
    case PORT_LSC_LOCAL:
    case PORT_LSC_GLOBAL:
    case PORT_LSC_TYPED:
        if (!pair->launch->model->has_lsc)
            unknown_message(message);
        lsc_deliver(message);
        break;
    case PORT_SAMPLER: sampler_deliver(message); break;
    default: unknown_message(message);
    }
}

static uint32_t read_descriptor(const Thread *thread, unsigned which)
{
    const Instruction *instruction = thread->pair->instruction;
    unsigned place = instruction->descriptor_registers[which];
    return place ? load_dword(thread->registers + place) : instruction->descriptors[which];
}

static Span registers_of(const Pair *pair, unsigned index, unsigned count)
{
    const Operand *operand = &pair->instruction->operands[index];
    if (!count || (operand->file == FILE_NULL && index == DESTINATION))
        return (Span){0};
    Span span = {operand->start, operand->start + count * REGISTER_BYTES};
    if (operand->file != FILE_GENERAL || span.end > pair->launch->register_bytes)
        fault(pair, "message rule: a payload or the response is not within the registers");
    return span;
}

static Footprint footprint_in(const Thread *thread)
{
    const Instruction *instruction = thread->pair->instruction;
    uint32_t descriptor = read_descriptor(thread, 0);
    unsigned second = instruction->second_registers < 0 ? field(read_descriptor(thread, 1), 10, 6)
                                                        : (unsigned)instruction->second_registers;
    Footprint footprint = {{
        [0] = registers_of(thread->pair, 0, field(descriptor, 28, 25)),
        [1] = registers_of(thread->pair, 1, second),
        [DESTINATION] = registers_of(thread->pair, DESTINATION, field(descriptor, 24, 20)),
    }};
    if (spans_overlap(footprint.spans[0], footprint.spans[1]))
        fault(thread->pair, "message rule: the two payloads overlap");
    Span response = footprint.spans[DESTINATION];
    if (thread->pair->launch->model->has_r127_erratum && instruction->opcode == OP_SEND &&
        response.end == USUAL_REGISTERS * REGISTER_BYTES &&
        spans_overlap(footprint.spans[0], response))
        fault(thread->pair, "message rule: a response that overlaps its payload cannot reach r127");
    return footprint;
}

static void send_from(Thread *thread, uint32_t enabled, Work *work)
{
    Launch *launch = thread->pair->launch;
    Footprint footprint = footprint_in(thread);
    uint8_t discarded[32 * REGISTER_BYTES];
    Message message; /* too large to clear each time */
    memset(&message, 0, offsetof(Message, lines));
    message.thread = thread;
    message.enabled = enabled;
    message.descriptor = read_descriptor(thread, 0);
    message.extended = read_descriptor(thread, 1);
    message.first_registers = descriptor_field(&message, 28, 25);
    message.response_registers = descriptor_field(&message, 24, 20);
    Span response = footprint.spans[DESTINATION];
    message.response = response.end ? thread->registers + response.begin : discarded;
    for (const Span *span = footprint.spans; span < footprint.spans + 2; span++) {
        memcpy(message.payload + message.payload_registers * REGISTER_BYTES,
               thread->registers + span->begin, span->end - span->begin);
        message.payload_registers += (span->end - span->begin) / REGISTER_BYTES;
    }
    deliver(&message);

    const Latencies *latency = &launch->model->latency;
    launch->stats.sends++;
    launch->usage.lines += message.line_count;
    work->layout = message.layout;
    work->read_cycles += message.payload_registers;
    work->latency = message.is_local ? latency->local_memory : latency->global_memory;
    if (thread->pair->instruction->function == PORT_GATEWAY)
        work->latency = latency->gateway;
    if (thread->pair->instruction->function == PORT_SAMPLER)
        work->latency = latency->sampler;
    work->latency += message.line_count;
}

static void check_end(Pair *pair)
{
    unsigned port = pair->launch->model->final_port;
    if (pair->instruction->function != port)
        fault(pair, "end-of-thread rule: the message must go to the %s",
              port == PORT_SPAWNER ? "thread spawner" : "gateway");
    FOR_EACH (thread, pair->threads) {
        /* A trap takes along the channels that wait further on. Others have been left behind. */
        FOR_BITS (channel, thread->waiting)
            if (thread->resume_at[channel] <= pair->ip || !thread->active)
                fault(pair, "end-of-thread rule: channels %#x of thread %u still wait at %#x",
                      thread->waiting, thread->index, thread->resume_at[channel]);
        if (!enabled_lanes(thread, pair->instruction))
            fault(pair, "end-of-thread rule: the send has no enabled channel");
    }
}

void send_execute(Pair *pair)
{
    const Instruction *instruction = pair->instruction;
    /* A descriptor in a register has a meaning only in a thread that sends. */
    const Thread *sender = NULL;
    FOR_EACH (thread, pair->threads)
        if (enabled_lanes(thread, instruction) ||
            !(instruction->descriptor_registers[0] || instruction->descriptor_registers[1]))
            sender = thread;
    Footprint footprint = sender ? footprint_in(sender) : (Footprint){0};
    scoreboard_admit(pair, &footprint);
    if (instruction->ends_thread)
        check_end(pair);

    /* A masked send that no thread makes writes nothing, whatever its layout. */
    Work work = {.unit = instruction->function, .layout = {4, instruction->lanes}};
    if (sender && field(read_descriptor(sender, 0), 7, 0) == SURFACE_LOCAL)
        work.unit |= LOCAL_UNIT;
    FOR_EACH (thread, pair->threads) {
        uint32_t enabled = enabled_lanes(thread, instruction);
        if (enabled)
            send_from(thread, enabled, &work);
    }
    scoreboard_add_token(pair, &footprint, work);
    pair->has_ended = instruction->ends_thread;
}
