/* A branch makes some channels wait for an offset. The pair goes on to the next instruction while
 * either thread has an active channel, and else jumps to JIP, where the nearest waiting channels
 * should be. Channels resume only at a branch instruction, or where one leads.
 *
 * So a thread passes through code that only its partner needs. The hardware should then switch it
 * off, NoMask instructions and all, but Xe-LP fails to when the partner is off already: the erratum
 * behind Wa_1407528679, as IGC's Optimizer.cpp describes it. */
#include "tools/sim/branch.h"

static bool is_in_routine(const Thread *thread)
{
    return thread->call_depth == thread->pair->call_depth;
}

static void suspend(Thread *thread, uint32_t channels, uint32_t until)
{
    FOR_BITS (channel, channels)
        thread->resume_at[channel] = until;
    thread->active &= ~channels;
    thread->waiting |= channels;
}

static uint32_t channels_of(const Instruction *instruction)
{
    return instruction->no_mask ? UINT32_MAX
                                : low_bits(instruction->lanes) << instruction->first_lane;
}

/* An explicit-SIMD thread is dispatched with 32 channels, whatever the width of its code. */
static bool may_have_bystanders(const Pair *pair)
{
    Opcode opcode = pair->instruction->opcode;
    return (opcode == OP_GOTO || opcode == OP_JOIN || opcode == OP_CALL || opcode == OP_RET) &&
           pair->launch->stats.simd == MAX_LANES;
}

/* A math macro is wrapped in an `if` of its own few channels, which leaves the others alone. */
static uint32_t deciding_channels(const Pair *pair)
{
    const Instruction *instruction = pair->instruction;
    Opcode opcode = instruction->opcode;
    bool is_macro = (opcode == OP_IF || opcode == OP_ELSE || opcode == OP_ENDIF) &&
                    pair->launch->model->has_math_macros;
    return is_macro || may_have_bystanders(pair) ? channels_of(instruction) : UINT32_MAX;
}

/* The channels beyond a narrow branch have no say: they are off exactly while all others are. */
static void settle_bystanders(Thread *thread)
{
    if (!may_have_bystanders(thread->pair))
        return;
    uint32_t all = thread->active | thread->bystanders;
    thread->active = thread->active & deciding_channels(thread->pair) ? all : 0;
    thread->bystanders = all & ~thread->active;
}

/* Resumes the channels that wait at `offset`. Returns whether any channel is active. */
static bool resume(Pair *pair, uint32_t offset)
{
    bool any_active = false;
    FOR_EACH (thread, pair->threads) {
        uint32_t candidates = thread->waiting & thread->call_mask & channels_of(pair->instruction);
        FOR_BITS (channel, is_in_routine(thread) ? candidates : 0)
            if (thread->resume_at[channel] == offset)
                thread->active |= 1U << channel;
        thread->waiting &= ~thread->active;
        settle_bystanders(thread);
        any_active |= (thread->active & deciding_channels(pair)) != 0;
    }
    return any_active;
}

/* The active channels that the predicate passes. */
static uint32_t passing_channels(const Thread *thread)
{
    const Instruction *instruction = thread->pair->instruction;
    uint32_t active = thread->active & deciding_channels(thread->pair);
    if (active & ~channels_of(instruction))
        fault(thread->pair, "branch rule: channels %#x are active outside the execution size",
              active & ~channels_of(instruction));
    uint32_t passing = predicated_channels(thread, instruction);
    if (instruction->lanes == 1)
        passing = -(passing >> instruction->first_lane & 1);
    return active & passing;
}

static uint32_t following(const Pair *pair)
{
    return pair->ip + pair->instruction->size;
}

static uint32_t go_on_or_skip(Pair *pair, uint32_t jip)
{
    if (resume(pair, following(pair)))
        return following(pair);
    resume(pair, jip);
    return jip;
}

static uint32_t leave_forward(Pair *pair, uint32_t target, bool when)
{
    FOR_EACH (thread, pair->threads) {
        uint32_t passing = passing_channels(thread);
        suspend(thread, when ? passing : thread->active & deciding_channels(pair) & ~passing,
                target);
    }
    return go_on_or_skip(pair, pair->instruction->jip);
}

/* Channels that do not pass wait behind the branch. Returns whether any passes. */
static bool leave_together(Pair *pair)
{
    bool any_pass = false;
    FOR_EACH (thread, pair->threads) {
        suspend(thread, thread->active & deciding_channels(pair) & ~passing_channels(thread),
                following(pair));
        settle_bystanders(thread);
        any_pass |= thread->active != 0;
    }
    return any_pass;
}

/* The UIP of a break names the loop's `while`; its channels resume behind that. */
static uint32_t behind_loop(const Pair *pair)
{
    uint32_t loop_end = pair->instruction->uip;
    return loop_end + kv_get_inst_size(pair->launch->kernel->view, loop_end);
}

static uint32_t target_in(const Thread *thread)
{
    const Instruction *instruction = thread->pair->instruction;
    const Operand *source = &instruction->operands[0];
    if (instruction->target_count)
        return instruction->jip;
    bool from_next = instruction->opcode == OP_JMPI && thread->pair->launch->model->jumps_from_next;
    return (from_next ? following(thread->pair) : instruction->offset) +
           load_dword(thread->registers + source->start);
}

/* Fused threads have one instruction pointer, and no channel mask to hide behind here. */
static void agree(const Thread *thread, uint32_t target, int64_t *agreed)
{
    if (*agreed >= 0 && *agreed != target)
        fault(thread->pair,
              "fused EU rule: the two threads of a pair go different ways, to %#x and %#x; only a "
              "goto can part them",
              (uint32_t)*agreed, target);
    *agreed = target;
}

static uint32_t jump(Pair *pair)
{
    int64_t target = -1;
    FOR_EACH (thread, pair->threads)
        if (thread->is_on)
            agree(thread,
                  predicated_lanes(thread, pair->instruction) & 1 ? target_in(thread)
                                                                  : following(pair),
                  &target);
    return target < 0 ? following(pair) : target;
}

/* The destination gets the return address and the caller's call mask. */
static uint32_t call(Pair *pair)
{
    if (!leave_together(pair)) {
        resume(pair, following(pair));
        return following(pair);
    }
    int64_t target = -1;
    pair->call_depth++;
    FOR_EACH (thread, pair->threads) {
        if (!thread->active)
            continue;
        agree(thread, target_in(thread), &target);
        uint8_t *link = thread->registers + pair->instruction->operands[DESTINATION].start;
        store_dword(link, following(pair));
        store_dword(link + 4, thread->call_mask);
        thread->call_mask = thread->active;
        thread->call_depth++;
    }
    return target;
}

static uint32_t return_from_call(Pair *pair)
{
    unsigned link = pair->instruction->operands[0].start;
    if (!pair->call_depth)
        fault(pair, "branch rule: a return without a call");
    bool all_done = true;
    FOR_EACH (thread, pair->threads) {
        uint32_t returning = passing_channels(thread);
        suspend(thread, returning, load_dword(thread->registers + link));
        thread->call_mask &= ~returning;
        all_done &= !is_in_routine(thread) || !(thread->call_mask & deciding_channels(pair));
    }
    if (!all_done)
        return go_on_or_skip(pair, following(pair));
    int64_t target = -1;
    FOR_EACH (thread, pair->threads) {
        if (!is_in_routine(thread))
            continue;
        agree(thread, load_dword(thread->registers + link), &target);
        thread->call_mask = load_dword(thread->registers + link + 4);
        thread->call_depth--;
    }
    pair->call_depth--;
    resume(pair, target);
    return target;
}

static uint32_t next_offset(Pair *pair)
{
    const Instruction *instruction = pair->instruction;
    switch (instruction->opcode) {
    case OP_GOTO:
        if (instruction->uip > pair->ip)
            return leave_forward(pair, instruction->uip,
                                 !pair->launch->model->goto_leaves_on_false);
        return leave_together(pair) ? instruction->uip : go_on_or_skip(pair, instruction->jip);
    case OP_WHILE:
        return leave_together(pair) ? instruction->jip : go_on_or_skip(pair, following(pair));
    case OP_IF: return leave_forward(pair, instruction->jip, false);
    case OP_ELSE: return leave_forward(pair, instruction->jip, true);
    case OP_BREAK: return leave_forward(pair, behind_loop(pair), true);
    case OP_CONT: return leave_forward(pair, instruction->uip, true);
    case OP_CALL: return call(pair);
    case OP_RET: return return_from_call(pair);
    default: return go_on_or_skip(pair, instruction->jip);
    }
}

/* A thread whose last channel leaves is switched off; by the erratum, not if it was the only one
 * that was on. */
static void switch_threads(Pair *pair, const bool *was_active)
{
    unsigned threads_on = 0;
    FOR_EACH (thread, pair->threads)
        threads_on += thread->is_on;
    /* At an `else`, one thread's channels leave as the other's come back. */
    bool is_stuck = pair->launch->model->has_fusion_erratum && threads_on == 1 &&
                    pair->instruction->opcode != OP_ELSE;
    for (unsigned i = 0; i < pair->threads.count; i++) {
        Thread *thread = &pair->threads.items[i];
        if (thread->active)
            thread->is_on = true;
        else if (was_active[i] && !is_stuck)
            thread->is_on = false;
    }
}

uint32_t branch_execute(Pair *pair)
{
    if (pair->instruction->opcode == OP_JMPI)
        return jump(pair);
    resume(pair, pair->ip);
    bool was_active[MAX_FUSED] = {false};
    for (unsigned i = 0; i < pair->threads.count; i++) {
        was_active[i] = pair->threads.items[i].active;
        pair->threads.items[i].is_on |= was_active[i];
    }
    uint32_t next = next_offset(pair);
    if (pair->launch->model->fused_threads > 1)
        switch_threads(pair, was_active);
    return next;
}
