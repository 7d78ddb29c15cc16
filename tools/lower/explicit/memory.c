/* Accesses of vectors. What is contiguous and aligned moves in blocks; for the rest each row is an
 * ordinary load, store or atomic of its lanes. */
#include "tools/lower/explicit/genx.h"
#include "tools/lower/split.h"

#include <string.h>

static const AtomicKind atomic_kinds[] = {
    {"inc", 0x08, 0, LLVMAtomicRMWBinOpAdd},   {"dec", 0x09, 0, LLVMAtomicRMWBinOpSub},
    {"load", 0x0A, 0, LLVMAtomicRMWBinOpOr},   {"xchg", 0x0B, 1, LLVMAtomicRMWBinOpXchg},
    {"add", 0x0C, 1, LLVMAtomicRMWBinOpAdd},   {"sub", 0x0D, 1, LLVMAtomicRMWBinOpSub},
    {"imin", 0x0E, 1, LLVMAtomicRMWBinOpMin},  {"imax", 0x0F, 1, LLVMAtomicRMWBinOpMax},
    {"min", 0x10, 1, LLVMAtomicRMWBinOpUMin},  {"max", 0x11, 1, LLVMAtomicRMWBinOpUMax},
    {"cmpxchg", 0x12, 2, COMPARE_EXCHANGE},    {"fadd", 0x13, 1, LLVMAtomicRMWBinOpFAdd},
    {"fsub", 0x14, 1, LLVMAtomicRMWBinOpFSub}, {"fmin", 0x15, 1, LLVMAtomicRMWBinOpFMin},
    {"fmax", 0x16, 1, LLVMAtomicRMWBinOpFMax}, {"fcmpwr", 0x17, 2, COMPARE_EXCHANGE_REALS},
    {"and", 0x18, 1, LLVMAtomicRMWBinOpAnd},   {"or", 0x19, 1, LLVMAtomicRMWBinOpOr},
    {"xor", 0x1A, 1, LLVMAtomicRMWBinOpXor},
};

const AtomicKind *find_atomic(const char *name, unsigned lsc_code)
{
    for (const AtomicKind *kind = atomic_kinds; kind < atomic_kinds + COUNT_OF(atomic_kinds);
         kind++)
        if (name ? !strcmp(kind->name, strrchr(name, '.') + 1) : kind->lsc_code == lsc_code)
            return kind;
    fail_at(position.current, "%s is not supported", name_of(callee_of(position.current)));
}

Value lanes_on(Vector predicate, unsigned row)
{
    Value on = get_row(predicate, row);
    return binary(LLVMAnd, on, is_lane_below(predicate.count - row * ROW_LANES));
}

/* All lanes may repeat a plain access that has only one. */
static Value lanes_accessing(const Scattered *access, unsigned row)
{
    return access->offsets.count == 1 ? get_element(access->predicate, 0)
                                      : lanes_on(access->predicate, row);
}

Value address_at(const Scattered *access, Value offset)
{
    Type integer = offset_type(access->space);
    offset = binary_with(LLVMMul, resize(offset, integer, false), access->scale);
    if (kind_of(access->base) == LLVMPointerTypeKind)
        return byte_address(access->base, offset);
    return cast(LLVMIntToPtr, binary(LLVMAdd, offset, resize(access->base, integer, true)),
                pointer_type(access->space));
}

static Value address_of_row(const Scattered *access, unsigned row)
{
    return address_at(access, get_row(access->offsets, row));
}

static Vector channel_of(const Scattered *access, Vector data, unsigned channel)
{
    return slice(data, channel * (data.count / access->channels), access->offsets.count);
}

/* Channels that lie side by side are one access. */
static unsigned run_length(const Scattered *access, unsigned first)
{
    unsigned count = 1;
    while (first + count < access->channels &&
           access->displacements[first + count] ==
               access->displacements[first] + count * size_in_memory(access->datum))
        count++;
    return count;
}

static Type run_type(const Scattered *access, unsigned count)
{
    return count == 1 ? access->datum : LLVMVectorType(access->datum, count);
}

void gather(const Scattered *access, Vector result)
{
    for (unsigned row = 0; row < row_count(access->offsets); row++) {
        Value address = address_of_row(access, row), old[MAX_CHANNELS], values[MAX_CHANNELS];
        for (unsigned i = 0; i < access->channels; i++)
            old[i] = get_row(channel_of(access, result, i), row);
        Guard guard = open_guard(lanes_accessing(access, row));
        for (unsigned first = 0, count; first < access->channels; first += count) {
            count = run_length(access, first);
            Value run =
                load(run_type(access, count),
                     byte_address(address, word(access->displacements[first])), access->alignment);
            for (unsigned i = 0; i < count; i++)
                values[first + i] = resize(element_at(run, i), result.element, false);
        }
        close_guard(guard, access->channels, values, old);
        for (unsigned i = 0; i < access->channels; i++)
            set_row(channel_of(access, result, i), row, values[i], access->offsets.count == 1);
    }
}

void scatter(const Scattered *access, Vector data)
{
    for (unsigned row = 0; row < row_count(access->offsets); row++) {
        Value address = address_of_row(access, row), values[MAX_CHANNELS];
        for (unsigned i = 0; i < access->channels; i++)
            values[i] = resize(get_row(channel_of(access, data, i), row), access->datum, false);
        Guard guard = open_guard(lanes_accessing(access, row));
        for (unsigned first = 0, count; first < access->channels; first += count) {
            count = run_length(access, first);
            Value run = count == 1 ? values[first] : LLVMGetPoison(run_type(access, count));
            for (unsigned i = 0; count > 1 && i < count; i++)
                run = LLVMBuildInsertElement(ir.builder, run, values[first + i], word(i), "");
            store(run, byte_address(address, word(access->displacements[first])),
                  access->alignment);
        }
        close_guard(guard, 0, NULL, NULL);
    }
}

static Value as_real(Value bits)
{
    unsigned width = bit_width(type_of(bits));
    return cast(LLVMBitCast, bits,
                width == 16   ? LLVMHalfTypeInContext(ir.context)
                : width == 32 ? ir.f32
                              : ir.f64);
}

static Value compare_exchange(Value address, Value expected, Value x)
{
    Value pair =
        LLVMBuildAtomicCmpXchg(ir.builder, address, expected, x, LLVMAtomicOrderingMonotonic,
                               LLVMAtomicOrderingMonotonic, false);
    return LLVMBuildExtractValue(ir.builder, pair, 0, "");
}

/* Reals can be equal with other bits, and unequal with the same. */
static Value compare_exchange_reals(Value end, Value address, Value expected, Value x)
{
    Loop loop = open_loop(end);
    Value guess = loop_variable(loop, expected);
    Value is_equal = compare_reals(LLVMRealOEQ, as_real(guess), as_real(expected));
    Value seen = compare_exchange(address, guess, choose(is_equal, x, guess));
    set_next(guess, seen);
    close_loop(loop, compare(LLVMIntNE, seen, guess));
    return seen;
}

void update(const Scattered *access, const AtomicKind *kind, Vector x, Vector expected,
            Vector result)
{
    for (unsigned row = 0; row < row_count(access->offsets); row++) {
        Value address = address_of_row(access, row), old = get_row(result, row), seen;
        Value value = kind->sources
                          ? resize(get_row(x, row), access->datum, false)
                          : constant(access->datum, kind->operation != LLVMAtomicRMWBinOpOr);
        Value wanted =
            kind->sources == 2 ? resize(get_row(expected, row), access->datum, false) : NULL;
        Guard guard = open_guard(lanes_on(access->predicate, row));
        if (kind->operation == COMPARE_EXCHANGE)
            seen = compare_exchange(address, wanted, value);
        else if (kind->operation == COMPARE_EXCHANGE_REALS)
            seen = compare_exchange_reals(guard.end, address, wanted, value);
        else
            seen = LLVMBuildAtomicRMW(ir.builder, kind->operation, address,
                                      *kind->name == 'f' ? as_real(value) : value,
                                      LLVMAtomicOrderingMonotonic, false);
        seen = resize(cast(LLVMBitCast, seen, access->datum), result.element, false);
        close_guard(guard, 1, &seen, &old);
        set_row(result, row, seen, false);
    }
}

/* Whether whole owords of it can move as blocks. */
static bool moves_in_blocks(Value pointer, unsigned alignment, bool writes)
{
    unsigned space = space_of(pointer);
    if (space == SPACE_LOCAL && !ir.device->has_local_blocks) {
        report_rewrite("slm-oword");
        return false;
    }
    return space != SPACE_PRIVATE && space != SPACE_GENERIC &&
           alignment >= (writes && !ir.device->has_lsc ? OWORD_BYTES : 4);
}

static unsigned block_bytes(unsigned left)
{
    return 1 << (31 - __builtin_clz(MIN(left, MAX_ACCESS_DWORDS * ROW_BYTES)));
}

static void move_block(Value pointer, Vector dwords, bool writes)
{
    Value address = cast(LLVMPtrToInt, pointer, ir.i64), high = binary_with(LLVMLShr, address, 32);
    Value operands[ACCESS_DATA + MAX_ACCESS_DWORDS] = {
        word(space_of(pointer)), word(dwords.count < ROW_LANES ? HALF_A_ROW : 4),
        resize(address, ir.i32, false),
        has_wide_addresses(space_of(pointer)) ? resize(high, ir.i32, false) : word(0)};
    Value *rows = operands + ACCESS_DATA;
    for (unsigned row = 0; writes && row < row_count(dwords); row++)
        rows[row] = get_row(dwords, row);
    if (writes)
        gen_call(GEN_BLOCK_STORE, ir.none, ACCESS_DATA + row_count(dwords), operands);
    else
        call_for_parts(GEN_BLOCK_LOAD, LLVMVectorType(ir.i32, row_count(dwords)), ACCESS_DATA,
                       operands, rows);
    for (unsigned row = 0; !writes && row < row_count(dwords); row++)
        set_row(dwords, row, rows[row], false);
}

/* The largest unit that a length is made of. */
static Type unit_of(unsigned bytes)
{
    return integer_type(8 * alignment_at(4, bytes));
}

static Scattered lane_by_lane(Value pointer, unsigned done, Vector units, unsigned alignment)
{
    unsigned size = unit_size(units.element);
    return (Scattered){.space = space_of(pointer),
                       .base = pointer,
                       .scale = 1,
                       .offsets = ramp(units.count, done, size),
                       .predicate = repeated(of_scalar(constant(ir.i1, 1)), units.count),
                       .datum = units.element,
                       .alignment = alignment_at(alignment, size),
                       .channels = 1};
}

Vector read_contiguous(Value pointer, Type element, unsigned count, unsigned alignment)
{
    if (element == ir.i1)
        return unpack_booleans(load(integer_type(count), pointer, alignment));
    Vector result = new_vector(element, count);
    unsigned bytes = byte_count(result), done = 0;
    Vector units = reinterpret(result, unit_of(bytes));
    bool in_blocks = moves_in_blocks(pointer, alignment, false);
    for (unsigned size; in_blocks && bytes - done >= OWORD_BYTES; done += size) {
        size = block_bytes(bytes - done);
        Vector dwords = new_vector(ir.i32, size / 4);
        move_block(byte_address(pointer, word(done)), dwords, false);
        copy_elements(units, done / unit_size(units.element), reinterpret(dwords, units.element));
    }
    if (done < bytes) {
        unsigned first = done / unit_size(units.element);
        Vector rest = slice(units, first, units.count - first);
        Scattered access = lane_by_lane(pointer, done, rest, alignment);
        gather(&access, rest);
    }
    return reinterpret(units, element);
}

void write_contiguous(Value pointer, Vector data, unsigned alignment)
{
    if (data.element == ir.i1) {
        store(pack_booleans(data), pointer, alignment);
        return;
    }
    unsigned bytes = byte_count(data), done = 0;
    Vector units = reinterpret(data, unit_of(bytes));
    unsigned size = unit_size(units.element);
    /* Each lane has a private memory of its own, which must hold the whole vector. */
    for (;
         (space_of(pointer) == SPACE_PRIVATE || space_of(pointer) == SPACE_GENERIC) && done < bytes;
         done += size)
        store(get_element(units, done / size), byte_address(pointer, word(done)),
              alignment_at(alignment, done));
    bool in_blocks = moves_in_blocks(pointer, alignment, true);
    for (unsigned block; in_blocks && bytes - done >= OWORD_BYTES; done += block) {
        block = block_bytes(bytes - done);
        move_block(byte_address(pointer, word(done)),
                   reinterpret(slice(units, done / size, block / size), ir.i32), true);
    }
    if (done < bytes) {
        Vector rest = slice(units, done / size, units.count - done / size);
        Scattered access = lane_by_lane(pointer, done, rest, alignment);
        scatter(&access, rest);
    }
}
