#include "tools/sim/execute.h"

#include "tools/sim/alu.h"
#include "tools/sim/branch.h"
#include "tools/sim/matrix.h"
#include "tools/sim/send.h"

#include <inttypes.h>

enum { MATH_UNIT = 0x7f };

static const Instruction *fetch(const Pair *pair)
{
    Kernel *kernel = pair->launch->kernel;
    if (pair->ip >= kernel->code.count || pair->ip % CODE_UNIT ||
        !kernel->decoded[pair->ip / CODE_UNIT]) {
        const char *broken = kernel_decode(kernel, pair->launch->model, pair->ip);
        if (broken)
            fault(pair, "%s", broken);
    }
    return kernel->decoded[pair->ip / CODE_UNIT];
}

/* These registers are views of state that is kept elsewhere. */
static void refresh_special_registers(Thread *thread)
{
    const Pair *pair = thread->pair;
    /* ce0 knows nothing of the dispatch mask: channels that never started read as enabled. */
    store_dword(thread->registers + AT_ENABLES, ~thread->waiting >> pair->instruction->first_lane);
    store_dword(thread->registers + AT_IP, pair->ip);
    memcpy(thread->registers + AT_TIMESTAMP, &pair->scoreboard.cycle, sizeof(uint64_t));
}

/* How many registers there are depends on the launch, not on the code. */
static void check_registers(const Pair *pair)
{
    const Instruction *instruction = pair->instruction;
    for (unsigned i = 0; i < OPERANDS; i++) {
        const Operand *operand = &instruction->operands[i];
        unsigned end = instruction->kind == KIND_MATRIX ? matrix_register_end(instruction, i)
                                                        : instruction->footprint.spans[i].end;
        if (end > pair->launch->register_bytes)
            fault(pair, "operand rule: the thread has only %u registers",
                  pair->launch->register_bytes / REGISTER_BYTES);
        if (operand->file == FILE_ACCUMULATOR && !fits_accumulator(pair, operand))
            fault(pair, "region rule: %s",
                  !operand->is_float && pair->launch->model->integer_accumulators == 1
                      ? "only acc0 holds integers"
                      : "the thread has too few accumulators");
    }
}

static void compute(Pair *pair)
{
    const Instruction *instruction = pair->instruction;
    Footprint footprint = instruction->footprint;
    if (instruction->is_indirect)
        FOR_EACH (thread, pair->threads)
            add_indirect_spans(thread, &footprint);
    scoreboard_admit(pair, &footprint);
    FOR_EACH (thread, pair->threads) {
        if (instruction->uses_special)
            refresh_special_registers(thread);
        alu_execute(thread);
    }
    if (instruction->kind == KIND_ALU) {
        scoreboard_add_in_order(pair, &footprint);
        return;
    }
    const Latencies *latency = &pair->launch->model->latency;
    unsigned cycles = instruction->issue_cycles;
    pair->launch->usage.math += cycles;
    Work work = {
        .read_cycles = cycles,
        .latency = latency->math + cycles - latency->math_issue,
        .unit = MATH_UNIT,
        .layout = {instruction->operands[DESTINATION].step, instruction->lanes},
    };
    scoreboard_add_token(pair, &footprint, work);
}

static uint32_t branch(Pair *pair)
{
    const Instruction *instruction = pair->instruction;
    scoreboard_admit(pair, &instruction->footprint);
    scoreboard_add_in_order(pair, &instruction->footprint);
    uint32_t next = branch_execute(pair);
    if (next != pair->ip + instruction->size)
        scoreboard_take_branch(pair);
    return next;
}

static bool pass_barrier(Pair *pair)
{
    FOR_EACH (thread, pair->threads)
        if (thread->is_on && !thread->registers[AT_NOTIFICATION])
            return false;
    FOR_EACH (thread, pair->threads)
        if (thread->is_on)
            thread->registers[AT_NOTIFICATION] = 0;
    pair->scoreboard.cycle = MAX(pair->scoreboard.cycle, pair->launch->barrier_opens_at);
    return true;
}

static bool step(Pair *pair)
{
    Launch *launch = pair->launch;
    const Instruction *instruction = pair->instruction = fetch(pair);
    if (instruction->kind == KIND_SYNC && instruction->function == SYNC_BARRIER &&
        !pass_barrier(pair))
        return false;
    check_registers(pair);
    if (pair->executed++ == launch->engine->settings->instruction_limit)
        fault(pair, "runaway thread: no end after %" PRIu64 " instructions; --limit allows more",
              launch->engine->settings->instruction_limit);
    launch->stats.instructions += pair->threads.count;

    uint32_t next = pair->ip + instruction->size;
    switch (instruction->kind) {
    case KIND_ALU:
    case KIND_MATH: compute(pair); break;
    case KIND_MATRIX: matrix_execute(pair); break;
    case KIND_SEND: send_execute(pair); break;
    case KIND_BRANCH: next = branch(pair); break;
    default: scoreboard_admit(pair, &instruction->footprint); break;
    }
    pair->ip = next;
    return true;
}

bool pair_run(Pair *pair, unsigned count)
{
    unsigned done = 0;
    while (done < count && !pair->has_ended && step(pair))
        done++;
    return done;
}
