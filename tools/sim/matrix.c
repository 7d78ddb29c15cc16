/* The layout is that of IGC's DPAS.md and DPASW.md. The rules are those of its G4_Verifier.cpp and
 * SWSB_G4IR.cpp, and of Mesa's gen_validate.cpp. */
#include "tools/sim/matrix.h"

#include "tools/sim/alu.h"

enum { SUMS, WEIGHTS, ROWS }; /* the sources */
enum { COLUMNS = 8, DEPTH = 8, MOST_ROWS = 8, MATRIX_UNIT = 0x7e };

/* The products that each stage of the systolic array adds up. */
static unsigned stage_products(const Instruction *instruction)
{
    const Operand *operands = instruction->operands;
    return 32 / MAX(4, MAX(operands[WEIGHTS].bits, operands[ROWS].bits));
}

/* Of a row of source 2, or a column of source 1. */
static unsigned line_bytes(const Instruction *instruction, unsigned source)
{
    return DEPTH * stage_products(instruction) * instruction->operands[source].bits / 8;
}

static unsigned row_bytes(const Instruction *instruction)
{
    return instruction->rows * line_bytes(instruction, ROWS);
}

/* With dpasw, a pair's first thread has the first half of the registers of source 2. */
static unsigned own_row_bytes(const Instruction *instruction)
{
    unsigned bytes = row_bytes(instruction);
    if (instruction->opcode == OP_DPAS)
        return bytes;
    return MIN(bytes, round_up(bytes, 2 * REGISTER_BYTES) / 2);
}

void measure_matrices(Instruction *instruction)
{
    unsigned sums = instruction->rows * REGISTER_BYTES;
    /* Wa_14013341720: source 1 is read as eight registers, however narrow its elements are. */
    const unsigned sizes[] = {sums, DEPTH * REGISTER_BYTES, own_row_bytes(instruction), sums};
    for (unsigned i = 0; i < OPERANDS; i++) {
        Span *span = &instruction->footprint.spans[i];
        if (instruction->operands[i].file == FILE_GENERAL)
            span->end = span->begin + sizes[i];
    }
}

static Span used_weights(const Instruction *instruction)
{
    unsigned start = instruction->operands[WEIGHTS].start;
    return (Span){start, start + COLUMNS * line_bytes(instruction, WEIGHTS)};
}

unsigned matrix_register_end(const Instruction *instruction, unsigned operand)
{
    return (operand == WEIGHTS ? used_weights(instruction) : instruction->footprint.spans[operand])
        .end;
}

static bool has_legal_types(const Operand *operands)
{
    const Operand *sums = &operands[SUMS], *result = &operands[DESTINATION];
    if (operands[WEIGHTS].is_float)
        return operands[WEIGHTS].bits == 16 && operands[ROWS].type == operands[WEIGHTS].type &&
               sums->type == TYPE_F && result->type == TYPE_F;
    bool any_signed = sums->is_signed || operands[WEIGHTS].is_signed || operands[ROWS].is_signed;
    return operands[WEIGHTS].bits <= 8 && operands[ROWS].bits <= 8 && sums->bits == 32 &&
           !sums->is_float && (result->type == TYPE_D || (result->type == TYPE_UD && !any_signed));
}

/* Each row is computed in turn, so none may overwrite what a later one reads. */
static bool overwrites_later_row(const Instruction *instruction, unsigned source, unsigned step)
{
    const Span *spans = instruction->footprint.spans;
    for (unsigned row = 1; row < instruction->rows && spans[source].end; row++) {
        Span written = {spans[DESTINATION].begin, spans[DESTINATION].begin + row * REGISTER_BYTES};
        if (spans_overlap(written, (Span){spans[source].begin + row * step, spans[source].end}))
            return true;
    }
    return false;
}

const char *broken_matrix_rule(const Model *model, const Instruction *instruction)
{
    const Operand *operands = instruction->operands;
    if (!model->has_matrix_unit)
        return "unknown instruction: the device has no dpas";
    if (instruction->lanes != COLUMNS || instruction->function != DEPTH)
        return "channel rule: dpas has 8 channels and a depth of 8";
    if (instruction->predicate || instruction->condition || instruction->saturates)
        return "operand rule: dpas takes no predicate, condition or saturation";
    if (!has_legal_types(operands))
        return "type rule: dpas adds products of 2 to 8 bits to dwords, which are signed if any "
               "source is; or products of halves or of bfloats to floats";
    for (unsigned i = 0; i < OPERANDS; i++) {
        if (operands[i].file != FILE_GENERAL && (i != SUMS || operands[i].file != FILE_NULL))
            return "operand rule: dpas works on general registers; only source 0 may be null";
        if (operands[i].start % (i == ROWS ? line_bytes(instruction, ROWS) : REGISTER_BYTES))
            return "operand rule: source 2 of dpas is aligned to a row, and the rest to a register";
    }
    if (spans_overlap(instruction->footprint.spans[DESTINATION], used_weights(instruction)) ||
        overwrites_later_row(instruction, SUMS, REGISTER_BYTES) ||
        overwrites_later_row(instruction, ROWS, line_bytes(instruction, ROWS)))
        return "operand rule: dpas overwrites source 1, or a row that it has yet to read";
    return NULL;
}

static unsigned latency_of(unsigned rows)
{
    return rows <= 2 ? 20 + rows : 32;
}

static const char *broken_macro_rule(const Instruction *earlier, const Instruction *next,
                                     unsigned rows_since)
{
    if (next->opcode != earlier->opcode || next->no_mask != earlier->no_mask ||
        next->first_lane != earlier->first_lane)
        return "the same opcode and channels";
    for (unsigned i = 0; i < OPERANDS; i++) {
        if (next->operands[i].type != earlier->operands[i].type)
            return "the same types";
        if (spans_overlap(next->footprint.spans[i], earlier->footprint.spans[DESTINATION]) &&
            rows_since <= latency_of(MOST_ROWS))
            return "no use for each other's results";
    }
    if (next->operands[WEIGHTS].start != earlier->operands[WEIGHTS].start &&
        (next->rows != MOST_ROWS || earlier->rows != MOST_ROWS))
        return "8 rows each, or the same source 1";
    return NULL;
}

static void check_macro(const Pair *pair)
{
    unsigned rows_since = 0;
    for (const Instruction *earlier = pair->instruction->follows; earlier;
         earlier = earlier->follows) {
        rows_since += earlier->rows;
        const char *broken = broken_macro_rule(earlier, pair->instruction, rows_since);
        if (broken)
            fault(pair, "scoreboard rule: the instructions of a dpas macro must have %s", broken);
    }
}

static double element(const Operand *operand, const uint8_t *bytes, unsigned index)
{
    unsigned bit = index * operand->bits;
    uint32_t bits = load_dword(bytes + bit / 32 * 4) >> bit % 32 & low_bits(operand->bits);
    if (operand->is_float)
        return operand->type == TYPE_HF ? from_half(bits) : from_single(bits << 16);
    return operand->is_signed ? (double)sign_extend(bits, operand->bits) : bits;
}

/* Floats are rounded after each stage. */
static uint32_t add_products(const Instruction *instruction, uint32_t sum, const uint8_t *row,
                             const uint8_t *column)
{
    const Operand *operands = instruction->operands;
    unsigned count = stage_products(instruction);
    for (unsigned first = 0; first < DEPTH * count; first += count) {
        double stage = -0.0;
        for (unsigned i = first; i < first + count; i++)
            stage += element(&operands[ROWS], row, i) * element(&operands[WEIGHTS], column, i);
        sum = operands[ROWS].is_float ? to_single(from_single(sum) + stage) : sum + (int32_t)stage;
    }
    return sum;
}

static void multiply(Thread *thread, const uint8_t *rows)
{
    const Instruction *instruction = thread->pair->instruction;
    const Operand *operands = instruction->operands;
    FOR_BITS (lane, enabled_lanes(thread, instruction)) {
        uint8_t column[REGISTER_BYTES], *own = thread->registers + 4 * lane;
        for (unsigned at = 0; at < line_bytes(instruction, WEIGHTS); at += 4)
            memcpy(column + at, own + operands[WEIGHTS].start + at * COLUMNS, 4);
        for (unsigned row = 0; row < instruction->rows; row++, own += REGISTER_BYTES) {
            uint32_t sum =
                operands[SUMS].file == FILE_NULL ? 0 : load_dword(own + operands[SUMS].start);
            store_dword(
                own + operands[DESTINATION].start,
                add_products(instruction, sum, rows + row * line_bytes(instruction, ROWS), column));
        }
    }
}

/* Source 2 is shared by all channels, so it is read whatever the mask says. */
static void gather_rows(const Pair *pair, unsigned member, uint8_t *rows)
{
    const Instruction *instruction = pair->instruction;
    unsigned start = instruction->operands[ROWS].start, own = own_row_bytes(instruction);
    const Thread *threads = pair->threads.items;
    if (instruction->opcode == OP_DPAS) {
        memcpy(rows, threads[member].registers + start, own);
        return;
    }
    if (pair->threads.count < 2 || threads[0].is_on != threads[1].is_on)
        fault(pair, "fused EU rule: dpasw needs both threads of a pair");
    memcpy(mempcpy(rows, threads[0].registers + start, own), threads[1].registers + start,
           row_bytes(instruction) - own);
}

void matrix_execute(Pair *pair)
{
    const Instruction *instruction = pair->instruction;
    if (!pair->launch->engine->is_systolic)
        fault(pair, "unknown instruction: the kernel does not declare has_dpas");
    check_macro(pair);
    scoreboard_admit(pair, &instruction->footprint);
    uint8_t rows[MAX_FUSED][MOST_ROWS * REGISTER_BYTES];
    for (unsigned i = 0; i < pair->threads.count; i++)
        gather_rows(pair, i, rows[i]);
    for (unsigned i = 0; i < pair->threads.count; i++)
        multiply(&pair->threads.items[i], rows[i]);

    /* The array takes one row in each cycle, beside the ALU. */
    pair->launch->usage.matrix += instruction->rows;
    Work work = {.read_cycles = instruction->rows,
                 .latency = latency_of(instruction->rows),
                 .unit = MATRIX_UNIT};
    if (instruction->is_atomic)
        pair->scoreboard.cycle += instruction->rows - 1;
    scoreboard_add_token(pair, &instruction->footprint, work);
}
