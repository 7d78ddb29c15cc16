/* The rules are those that both IGC (SWSB_G4IR.cpp) and Mesa (brw_lower_scoreboard.cpp) keep, and
 * the laxer where they differ. docs/simulator.md lists them. */
#include "tools/sim/scoreboard.h"

#include "tools/sim/opcodes.h"
#include "tools/sim/operand.h"

/* The first of our spans `first` to `last` that overlaps `other`, or NULL. */
static const Span *find_overlap(const Footprint *ours, unsigned first, unsigned last, Span other)
{
    for (const Span *span = ours->spans + first; span <= ours->spans + last; span++)
        if (spans_overlap(*span, other))
            return span;
    return NULL;
}

static bool overwrites_source(const Footprint *ours, const Footprint *earlier)
{
    return find_overlap(earlier, 0, DESTINATION - 1, ours->spans[DESTINATION]);
}

static void wait_until(Scoreboard *board, uint64_t cycle)
{
    board->cycle = MAX(board->cycle, cycle);
}

/* A span lies in the registers from its first up to its end, exclusive. */
static unsigned first_register(Span span)
{
    return span.begin / REGISTER_BYTES;
}

static unsigned end_register(Span span)
{
    return (span.end + REGISTER_BYTES - 1) / REGISTER_BYTES;
}

static bool is_automatic(const Pair *pair)
{
    return pair->launch->model->scoreboard == SCOREBOARD_HARDWARE;
}

static void wait_for_registers(Scoreboard *board, const Footprint *footprint)
{
    for (unsigned i = 0; i < OPERANDS; i++)
        for (unsigned r = first_register(footprint->spans[i]);
             r < end_register(footprint->spans[i]); r++)
            wait_until(board, board->written_at[r]);
    for (unsigned r = first_register(footprint->spans[DESTINATION]);
         r < end_register(footprint->spans[DESTINATION]); r++)
        wait_until(board, board->read_at[r]);
}

static void occupy_registers(Scoreboard *board, const Footprint *footprint, uint64_t read_at,
                             uint64_t done_at)
{
    for (unsigned i = 0; i < DESTINATION; i++)
        for (unsigned r = first_register(footprint->spans[i]);
             r < end_register(footprint->spans[i]); r++)
            board->read_at[r] = MAX(board->read_at[r], read_at);
    for (unsigned r = first_register(footprint->spans[DESTINATION]);
         r < end_register(footprint->spans[DESTINATION]); r++)
        board->written_at[r] = done_at;
}

static void wait_for_distance(Scoreboard *board, Pipe *pipe, unsigned distance)
{
    if (distance > pipe->issued)
        return;
    uint64_t awaited = pipe->issued - distance;
    wait_until(board, pipe->history[awaited % IN_ORDER_HISTORY].done_at);
    pipe->retired = MAX(pipe->retired, awaited + 1);
}

static void wait_for_token(Scoreboard *board, unsigned number, TokenUse use)
{
    const Token *token = &board->tokens[number];
    if (!(board->running >> number & 1))
        return;
    wait_until(board, use == TOKEN_SOURCES ? token->read_at : token->done_at);
    if (use != TOKEN_SOURCES)
        board->running &= ~(1U << number);
    board->reading &= ~(1U << number);
    /* A queue reads its sources in order. */
    FOR_BITS (other, token->queue ? board->reading : 0)
        if (board->tokens[other].queue == token->queue &&
            board->tokens[other].issued_at < token->issued_at)
            board->reading &= ~(1U << other);
}

static void do_waits(Scoreboard *board, const Instruction *instruction)
{
    FOR_BITS (pipe, instruction->distance ? instruction->awaited_pipes : 0)
        wait_for_distance(board, &board->pipes[pipe], instruction->distance);
    /* Setting a token waits for the instruction that holds it. */
    if (instruction->token_use)
        wait_for_token(board, instruction->token, instruction->token_use);
    if (instruction->kind == KIND_SYNC &&
        (instruction->function == SYNC_ALL_READS || instruction->function == SYNC_ALL_WRITES)) {
        const Operand *mask = &instruction->operands[0];
        FOR_BITS (token, board->running & (mask->file == FILE_IMMEDIATE ? mask->immediate : ~0U))
            wait_for_token(board, token,
                           instruction->function == SYNC_ALL_READS ? TOKEN_SOURCES
                                                                   : TOKEN_DESTINATION);
    }
    /* The hardware waits for flags and accumulators by itself. */
    if (instruction->predicate)
        wait_until(board, board->flag_ready_at[instruction->flag % 4]);
    if (instruction->uses_accumulator)
        wait_until(board, board->accumulator_ready_at);
}

static _Noreturn void report(const Pair *pair, const Span *span, const char *action,
                             uint32_t offset, const char *wait)
{
    fault(pair, "scoreboard hazard: r%u is %s by the instruction at %#x; this needs %s",
          span->begin / REGISTER_BYTES, action, offset, wait);
}

static bool is_recently_written(const Pipe *pipe, Span span)
{
    for (unsigned r = first_register(span); r < MIN(end_register(span), GENERAL_REGISTERS); r++)
        if (pipe->last_write[r] > pipe->retired)
            return true;
    return false;
}

static const char *pipe_letter(const Pair *pair, PipeName name)
{
    if (pair->launch->model->scoreboard != SCOREBOARD_PER_PIPE)
        return "";
    return name == PIPE_FLOAT ? "F" : "I";
}

/* The hardware makes a read of a flag or an accumulator wait, but not a write from another pipe. */
static void check_state(const Pair *pair, const Instruction *earlier, unsigned distance)
{
    uint16_t shared =
        pair->instruction->state_written & (earlier->state_read | earlier->state_written);
    if (shared && earlier->pipe != pair->instruction->pipe)
        fault(pair,
              "scoreboard hazard: the %s is in use by the instruction at %#x; this needs %s@%u",
              shared >> ACCUMULATORS ? "flag" : "accumulator", earlier->offset,
              pipe_letter(pair, earlier->pipe), distance);
}

/* The instructions of one pipe read and write in order, so among them only a read has to wait. */
static void check_pipe(const Pair *pair, const Footprint *footprint, PipeName name)
{
    const Instruction *instruction = pair->instruction;
    const Pipe *pipe = &pair->scoreboard.pipes[name];
    bool is_unordered = is_out_of_order(instruction) || instruction->pipe != name;
    bool is_suspect = is_unordered;
    for (unsigned i = 0; i < instruction->source_count; i++)
        is_suspect |= is_recently_written(pipe, footprint->spans[i]);
    for (uint64_t number = pipe->issued; is_suspect && number > pipe->retired; number--) {
        const InOrder *earlier = &pipe->history[(number - 1) % IN_ORDER_HISTORY];
        unsigned distance = MIN(pipe->issued - number + 1, 7);
        check_state(pair, earlier->instruction, distance);
        const Span *written = find_overlap(footprint, 0, DESTINATION - !is_unordered,
                                           earlier->footprint.spans[DESTINATION]);
        if (!written && !(is_unordered && overwrites_source(footprint, &earlier->footprint)))
            continue;
        report(pair, written ? written : &footprint->spans[DESTINATION],
               written ? "being written" : "being read", earlier->instruction->offset,
               format_text("%s@%u", pipe_letter(pair, name), distance));
    }
}

/* Instructions of one unit stay in order only if they surely run for the same channels. Returns 0
 * for one that shares a queue with no other. */
static uint32_t queue_of(const Instruction *instruction, unsigned unit)
{
    if (instruction->no_mask && !instruction->predicate)
        return 0;
    unsigned flag = instruction->predicate ? instruction->flag + 1 : 0;
    return unit << 24 | flag << 16 | instruction->first_lane << 8 | instruction->lanes;
}

/* A masked instruction writes only for the channels that were active. So one side of a branch may
 * use its own lanes of a register while a load of the other side is on its way, as IGC's code does.
 * Whatever cannot be told apart by channel counts as a clash. */
static bool clashes(const Thread *thread, unsigned operand, const Token *token, uint32_t channels)
{
    const Instruction *ours = thread->pair->instruction, *writer = token->instruction;
    if (writer->no_mask || ours->no_mask || !token->layout.pitch)
        return true;
    if (ours->kind != KIND_ALU && ours->kind != KIND_MATH)
        return channels & thread->active;
    uint32_t written = channels >> writer->first_lane | ~low_bits(writer->lanes);
    Span result = token->footprint.spans[DESTINATION];
    FOR_BITS (lane, channels ? enabled_lanes(thread, ours) : 0) {
        unsigned place = lane_place(thread, &ours->operands[operand], lane);
        for (unsigned at = place; at < place + ours->operands[operand].size; at++)
            if (at >= result.begin && at < result.end &&
                written >> (at - result.begin) / token->layout.pitch % token->layout.lanes & 1)
                return true;
    }
    return channels & thread->active;
}

/* A token stands for its instruction, and for the rest of that one's macro. */
static const Footprint *held_by(const Token *token, const Instruction *member)
{
    return member == token->instruction ? &token->footprint : &member->footprint;
}

static void check_token_writes(const Pair *pair, const Footprint *footprint)
{
    FOR_BITS (number, pair->scoreboard.running) {
        const Token *token = &pair->scoreboard.tokens[number];
        for (const Instruction *member = token->instruction; member; member = member->follows)
            for (unsigned operand = 0; operand < OPERANDS; operand++) {
                if (!spans_overlap(footprint->spans[operand],
                                   held_by(token, member)->spans[DESTINATION]))
                    continue;
                for (unsigned i = 0; i < pair->threads.count; i++)
                    if (clashes(&pair->threads.items[i], operand, token, token->channels[i]))
                        report(pair, &footprint->spans[operand], "being written", member->offset,
                               format_text("$%u.dst", number));
            }
    }
}

static void check_token_reads(const Pair *pair, const Footprint *footprint, uint32_t queue)
{
    FOR_BITS (number, pair->scoreboard.reading) {
        const Token *token = &pair->scoreboard.tokens[number];
        if (queue && token->queue == queue)
            continue;
        for (const Instruction *member = token->instruction; member; member = member->follows)
            if (overwrites_source(footprint, held_by(token, member)))
                report(pair, &footprint->spans[DESTINATION], "being read", member->offset,
                       format_text("$%u.src", number));
    }
}

static void check_special(Pair *pair)
{
    Scoreboard *board = &pair->scoreboard;
    for (PipeName name = 0; name < PIPES; name++)
        if ((pair->instruction->uses_special || board->follows_special) &&
            board->pipes[name].retired < board->pipes[name].issued)
            fault(pair,
                  "scoreboard hazard: an instruction that uses cr0, sr0, ce0, ip or tm0, and "
                  "the one after it, need %s@1",
                  pipe_letter(pair, name));
    board->follows_special = pair->instruction->uses_special;
}

void scoreboard_admit(Pair *pair, const Footprint *footprint)
{
    const Instruction *instruction = pair->instruction;
    Scoreboard *board = &pair->scoreboard;
    do_waits(board, instruction);
    if (is_automatic(pair)) {
        wait_for_registers(board, footprint);
    } else if (instruction->kind != KIND_SYNC && instruction->kind != KIND_NOP) {
        check_special(pair);
        for (PipeName name = 0; name < PIPES; name++)
            check_pipe(pair, footprint, name);
        check_token_writes(pair, footprint);
    }
    /* The math unit works beside the ALU, so it takes one cycle of issue. */
    unsigned cycles = instruction->kind == KIND_MATH ? 1 : instruction->issue_cycles;
    board->cycle += cycles;
    pair->launch->usage.issue[instruction->pipe % PIPES] += cycles;
}

static void enter_pipe(Pair *pair, const Footprint *footprint, uint64_t done_at)
{
    Pipe *pipe = &pair->scoreboard.pipes[pair->instruction->pipe];
    check_token_reads(pair, footprint, 0);
    pipe->history[pipe->issued++ % IN_ORDER_HISTORY] =
        (InOrder){*footprint, pair->instruction, done_at};
    if (pipe->issued - pipe->retired > pair->launch->model->pipeline_depth)
        pipe->retired++;
    Span written = footprint->spans[DESTINATION];
    for (unsigned r = first_register(written); r < end_register(written); r++)
        pipe->last_write[r] = pipe->issued;
}

void scoreboard_add_in_order(Pair *pair, const Footprint *footprint)
{
    const Instruction *instruction = pair->instruction;
    const Model *model = pair->launch->model;
    Scoreboard *board = &pair->scoreboard;
    /* A latency counts from the instruction's last cycle of issue. */
    uint64_t issued_at = board->cycle - 1;
    if (is_automatic(pair))
        occupy_registers(board, footprint, issued_at, issued_at + model->latency.alu);
    else
        enter_pipe(pair, footprint, issued_at + model->latency.alu);

    const Operand *destination = &instruction->operands[DESTINATION];
    if (sets_flag(instruction))
        board->flag_ready_at[instruction->flag % 4] = issued_at + model->latency.flag;
    if (destination->file == FILE_FLAG)
        board->flag_ready_at[(destination->start - AT_FLAGS) / 2] = issued_at + model->latency.flag;
    if (destination->file == FILE_ACCUMULATOR || instruction->writes_accumulator)
        board->accumulator_ready_at = issued_at + model->latency.accumulator;
}

void scoreboard_add_token(Pair *pair, const Footprint *footprint, Work work)
{
    const Instruction *instruction = pair->instruction;
    Scoreboard *board = &pair->scoreboard;
    if (is_automatic(pair)) {
        occupy_registers(board, footprint, board->cycle + work.read_cycles,
                         board->cycle + work.latency);
        return;
    }
    uint32_t queue = queue_of(instruction, work.unit);
    check_token_reads(pair, footprint, queue);
    if (instruction->is_atomic)
        return;
    board->tokens[instruction->token] = (Token){
        .footprint = *footprint,
        .instruction = instruction,
        .layout = work.layout,
        .queue = queue,
        .issued_at = board->cycle,
        .read_at = board->cycle + work.read_cycles,
        .done_at = board->cycle + work.latency,
    };
    for (unsigned i = 0; i < pair->threads.count; i++)
        board->tokens[instruction->token].channels[i] = pair->threads.items[i].active;
    board->reading |= 1U << instruction->token;
    board->running |= 1U << instruction->token;
}

/* A jump takes longer than any in-order instruction, and IGC relies on that: it counts distances
 * in program order only. */
void scoreboard_take_branch(Pair *pair)
{
    for (PipeName name = 0; name < PIPES; name++)
        pair->scoreboard.pipes[name].retired = pair->scoreboard.pipes[name].issued;
    pair->scoreboard.cycle += pair->launch->model->latency.branch;
}
