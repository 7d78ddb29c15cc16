/* Neighbouring loads become one at the place of the first, and neighbouring stores one at the place
 * of the last. A message costs the cache lines that it touches, however little it takes of each. */
#include "lib/ir/stage.h"
#include "tools/lower/linear.h"
#include "tools/lower/split.h"

#include <string.h>

/* Moving an access far keeps its registers taken for long. */
enum { MAX_DISTANCE = 150, MAX_GROUPS = 16, MAX_MEMBERS = 64, MAX_BYTES = 4 * MAX_ACCESS_DWORDS };

typedef struct {
    int64_t start, end;
} Range;

typedef struct {
    Value access;
    Range bytes;
    unsigned position;
} Member;

/* Accesses from one base, which may still move to each other's places. */
typedef struct {
    Linear base;
    Member members[MAX_MEMBERS];
    /* By the stores from that base which its members may have to pass. */
    Range written[MAX_MEMBERS];
    unsigned count, written_count;
} Group;

typedef struct {
    Group groups[MAX_GROUPS];
    Values merged;
} Merger;

static bool is_store(Value access)
{
    return opcode_of(access) == LLVMStore;
}

static Value pointer_of(Value access)
{
    return operand(access, address_index(access));
}

static unsigned size_of(Value access)
{
    Type type = accessed_type(access);
    return is_aggregate(type) ? size_in_memory(type) : stored_bytes(type);
}

static bool can_merge(Value access)
{
    Type element = scalar_type(accessed_type(access));
    unsigned space = space_of(pointer_of(access));
    return !is_aggregate(element) && LLVMGetTypeKind(element) != LLVMPointerTypeKind &&
           bit_width(element) % 8 == 0 && size_of(access) < MAX_BYTES && space != SPACE_PRIVATE &&
           !is_disabled(is_store(access) ? "merge-stores" : "merge-loads");
}

static unsigned message_count(unsigned bytes, unsigned alignment)
{
    return (alignment >= 4 ? bytes >= 4 : bytes / 4) + __builtin_popcount(bytes % 4);
}

static unsigned alignment_of_run(const Member *run, unsigned count)
{
    unsigned alignment = 1;
    for (unsigned i = 0; i < count; i++)
        alignment = MAX(alignment, alignment_at(LLVMGetAlignment(run[i].access),
                                                run[i].bytes.start - run->bytes.start));
    return alignment;
}

static void merge_run(Merger *m, const Member *run, unsigned count, unsigned bytes)
{
    bool stores = is_store(run->access), is_invariant = !stores;
    const Member *place = run;
    for (const Member *member = run; member < run + count; member++) {
        place = (member->position > place->position) == stores ? member : place;
        is_invariant = is_invariant && is_invariant_load(member->access);
    }
    build_before(place->access);
    Type type = integer_type(8 * bytes);
    Type index = offset_type(space_of(pointer_of(place->access)));
    Value address = byte_address(pointer_of(place->access),
                                 constant(index, run->bytes.start - place->bytes.start));
    Value whole = stores ? constant(type, 0) : load(type, address, alignment_of_run(run, count));
    if (is_invariant)
        set_mark(whole, "invariant.load", 0, NULL);
    for (const Member *member = run; member < run + count; member++) {
        Type bits = integer_type(8 * size_of(member->access));
        unsigned shift = 8 * (member->bytes.start - run->bytes.start);
        if (stores) {
            Value data = operand(member->access, 0);
            if (LLVMIsConstant(data)) /* or an undefined part would make all of it so */
                data = LLVMBuildFreeze(ir.builder, data, "");
            whole = binary(
                LLVMOr, whole,
                binary_with(LLVMShl, resize(cast(LLVMBitCast, data, bits), type, false), shift));
        } else {
            Value part = resize(binary_with(LLVMLShr, whole, shift), bits, false);
            LLVMReplaceAllUsesWith(member->access,
                                   cast(LLVMBitCast, part, type_of(member->access)));
        }
        PUSH(m->merged, member->access);
        report_rewrite(stores ? "merge-stores" : "merge-loads");
    }
    if (stores)
        store(whole, address, alignment_of_run(run, count));
}

static int by_offset(const void *a, const void *b)
{
    const Member *x = a, *y = b;
    return x->bytes.start != y->bytes.start ? (x->bytes.start > y->bytes.start ? 1 : -1)
                                            : (int)(x->position - y->position);
}

/* Loads may leave gaps: what lies between two valid addresses is valid. */
static void close_group(Merger *m, Group *group)
{
    qsort(group->members, group->count, sizeof *group->members, by_offset);
    for (Member *run = group->members, *end = run + group->count; run < end;) {
        unsigned best = 1, best_bytes = 0, apart = 0, saved = 0;
        int64_t last = run->bytes.start;
        for (Member *next = run; next < end && next->bytes.end - run->bytes.start <= MAX_BYTES;
             next++) {
            if (is_store(run->access) && next->bytes.start != last)
                break;
            last = MAX(last, next->bytes.end);
            apart += message_count(size_of(next->access), LLVMGetAlignment(next->access));
            unsigned count = next - run + 1, bytes = last - run->bytes.start;
            unsigned together = message_count(bytes, alignment_of_run(run, count));
            if (apart > together + saved) {
                saved = apart - together;
                best = count;
                best_bytes = bytes;
            }
        }
        if (best > 1)
            merge_run(m, run, best, best_bytes);
        run += best;
    }
    group->count = 0;
}

static bool is_own_object(Value root)
{
    return LLVMIsAGlobalVariable(root) || (LLVMIsAArgument(root) && space_of(root) == SPACE_LOCAL);
}

static bool is_restricted(Value access)
{
    unsigned space = space_of(pointer_of(access));
    return space >= SPACE_SURFACE &&
           parameter_attribute(function_of(access), space - SPACE_SURFACE, "noalias");
}

static bool reads_constants(Value access)
{
    return !is_store(access) &&
           (is_invariant_load(access) || space_of(pointer_of(access)) == SPACE_CONSTANT);
}

/* Of an access from another base. */
static bool may_overlap(const Group *group, Value access, const Linear *address)
{
    Value own = group->members->access, a = pointer_of(own), b = pointer_of(access);
    bool are_surfaces =
        MIN(space_of(a), space_of(b)) >= SPACE_SURFACE && space_of(a) != space_of(b);
    return may_share_memory(a, b) && !reads_constants(own) && !reads_constants(access) &&
           !(are_surfaces && (is_restricted(own) || is_restricted(access))) &&
           !(group->base.root != address->root && is_own_object(group->base.root) &&
             is_own_object(address->root));
}

static bool overlap(Range a, Range b)
{
    return a.start < b.end && b.start < a.end;
}

static bool has_stores(const Group *group)
{
    return group->count && is_store(group->members->access);
}

static void note_store(Merger *m, Group *group, Range bytes)
{
    if (group->written_count == MAX_MEMBERS)
        close_group(m, group);
    else
        group->written[group->written_count++] = bytes;
}

/* Whether the group's accesses cannot move past this one, from the same base, or to its place. */
static bool conflicts(const Group *group, const Member *member)
{
    for (unsigned i = 0;
         (has_stores(group) || !is_store(member->access)) && i < group->written_count; i++)
        if (overlap(group->written[i], member->bytes))
            return true;
    return group->count == MAX_MEMBERS;
}

/* Stores from the same base that are still open may yet move down past these loads. */
static void open_group(Merger *m, Group *group, const Linear *base)
{
    close_group(m, group);
    group->base = *base;
    group->written_count = 0;
    for (const Group *other = m->groups; other < m->groups + MAX_GROUPS; other++)
        if (has_stores(other) && have_same_base(&other->base, base))
            memcpy(group->written, other->written,
                   (group->written_count = other->written_count) * sizeof(Range));
}

/* Nothing has touched the bytes of an open store since. */
static bool take_from_store(Merger *m, const Member *reader, const Linear *address)
{
    for (const Group *group = m->groups; group < m->groups + MAX_GROUPS; group++) {
        if (!has_stores(group) || !have_same_base(&group->base, address))
            continue;
        for (const Member *member = group->members; member < group->members + group->count;
             member++)
            if (member->bytes.start == reader->bytes.start &&
                accessed_type(member->access) == type_of(reader->access)) {
                LLVMReplaceAllUsesWith(reader->access, operand(member->access, 0));
                PUSH(m->merged, reader->access);
                report_rewrite("merge-loads");
                return true;
            }
    }
    return false;
}

static void visit_access(Merger *m, Value access, unsigned position)
{
    Linear address = linear_address(pointer_of(access));
    Member member = {access, {address.offset, address.offset + size_of(access)}, position};
    Group *own = NULL, *oldest = m->groups;
    if (!is_store(access) && can_merge(access) && take_from_store(m, &member, &address))
        return;
    for (Group *group = m->groups; group < m->groups + MAX_GROUPS; group++) {
        bool is_near = group->count && have_same_base(&group->base, &address);
        if (group->count && (position - group->members->position > MAX_DISTANCE ||
                             (is_near ? conflicts(group, &member)
                                      : (has_stores(group) || is_store(access)) &&
                                            may_overlap(group, access, &address))))
            close_group(m, group);
        if (is_near && group->count && is_store(access))
            note_store(m, group, member.bytes);
        if (is_near && group->count && has_stores(group) == is_store(access))
            own = group;
        if (oldest->count &&
            (!group->count || group->members->position < oldest->members->position))
            oldest = group;
    }
    if (!can_merge(access))
        return;
    if (!own) {
        open_group(m, own = oldest, &address);
        if (is_store(access))
            note_store(m, own, member.bytes);
    }
    own->members[own->count++] = member;
}

static bool orders_memory(Value instruction)
{
    GenOp op = gen_op_of(instruction);
    return op ? gen_operations[op].kind >= GEN_KIND_READ
              : LLVMIsATerminatorInst(instruction) || LLVMIsACallInst(instruction) ||
                    LLVMIsAFenceInst(instruction) || address_index(instruction) >= 0;
}

void merge_accesses(Value kernel)
{
    static Merger m;
    unsigned position = 0;
    FOR_CODE (instruction, kernel) {
        LLVMOpcode opcode = opcode_of(instruction);
        position++;
        if ((opcode == LLVMLoad || opcode == LLVMStore) && !LLVMGetVolatile(instruction) &&
            !is_atomic_access(instruction))
            visit_access(&m, instruction, position);
        else if (orders_memory(instruction))
            for (Group *group = m.groups; group < m.groups + MAX_GROUPS; group++)
                close_group(&m, group);
    }
    erase_all(m.merged);
    m.merged = (Values){0};
}
