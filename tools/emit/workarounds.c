/* Hardware workarounds that add instructions. docs/workarounds.md lists them all. */
#include "tools/emit/native.h"

static bool needs(unsigned workaround)
{
    return ir.device->workarounds & workaround;
}

/* Wa_1807084924: writes must have reached memory before the thread ends. Wa_22013689345: so must
 * atomics. And local memory may go to the next work-group while a write to it is under way. */
void fence_before_end(Code *code)
{
    const Kernel *kernel = code->kernel;
    if ((needs(WA_FENCE_WRITES_AT_END) && kernel->written_memory & ~MEMORY_LOCAL) ||
        (needs(WA_FENCE_ATOMICS_AT_END) && kernel->has_global_atomics))
        add_fence(code, &(Inst){.is_scalar = true, .access.detail = FENCE_GLOBAL}, false);
    if (needs(WA_FENCE_LOCAL_AT_END) && kernel->written_memory & MEMORY_LOCAL)
        add_fence(code, &(Inst){.is_scalar = true, .access.detail = FENCE_LOCAL}, false);
}

/* Points a0.0 at the first active lane's dword in `dwords`. A fused thread may have no such lane.
 */
static void point_at_first_lane(Code *code, const Inst *inst, unsigned dwords, unsigned spare)
{
    Region lane = scalar_region(spare, TYPE_UD), none = {0};
    add_live_lanes(code, inst);
    Region live = flag_region(code->kernel, LAST(code->natives).flag);
    add_native(code, unmasked(OP_OR, 1, lane, live,
                              immediate_region(1U << (code->kernel->simd - 1), TYPE_UD)));
    add_native(code, unmasked(OP_FBL, 1, lane, lane, none));
    add_native(code, unmasked(OP_SHL, 1, lane, lane, immediate_region(2, TYPE_UD)));
    add_native(code, unmasked(OP_ADD, 1, architecture_region(ARF_ADDRESS, 0, TYPE_UW),
                              scalar_region(spare, TYPE_UW), immediate_region(dwords, TYPE_UW)));
}

/* Wa_14010595310: the lanes of a load or store with 64-bit addresses must agree in the high dword.
 * Those that agree with the first one go, and the rest go round again. */
void add_address_loop(Code *code, const Inst *inst)
{
    unsigned simd = code->kernel->simd, lanes = MIN(simd, HALF_LANES);
    uint32_t start = code->label_count++, end = code->label_count++, after = code->label_count++;
    bool was_partial = code->is_partial;
    code->is_partial = true;
    add_label(code, start);
    unsigned highs = take_staging(code, INDIRECT_BYTES / GRF_BYTES + 1);
    Inst plain = {.flag = inst->flag};
    gather_lanes(code, inst->sources[1], highs);
    point_at_first_lane(code, &plain, highs, highs + INDIRECT_BYTES);
    for (unsigned lane = 0; lane < simd; lane += lanes) {
        Native compare = piece_of(code, &plain, OP_CMP, lane, lanes);
        compare.condition = COND_EQ;
        compare.result = as_result((Region){0}, 1);
        compare.sources[0] = operand_region(code->kernel, inst->sources[1], lane, lanes);
        compare.sources[1] = (Region){highs, REGION_INDIRECT, .width = 1};
        add_native(code, compare);
    }
    add_messages(code, inst);

    Native again = piece_of(code, inst, OP_GOTO, 0, simd);
    again.predicate = PREDICATE_CLEAR;
    again.jumps_back = true;
    again.label = start;
    again.resume = end;
    add_native(code, again);
    add_label(code, end);
    add_native(code, (Native){.op = OP_JOIN, .lanes = simd, .resume = after});
    add_label(code, after);
    code->is_partial = was_partial;
}

/* A three-source instruction that changes nothing, but replaces the sources which the ALU keeps to
 * save reading them again. */
static void add_idle_csel(Code *code, unsigned byte, DataType type)
{
    Region same = {byte, REGION_GRF, type, .vertical = 4, .width = 4, .horizontal = 1};
    Native csel = unmasked(OP_CSEL, 4, same, same, same);
    csel.sources[2] = same;
    csel.condition = COND_EQ;
    add_native(code, csel);
}

static bool changes_mask(const Native *native)
{
    return native->op == OP_GOTO || native->op == OP_CALL || native->op == OP_RET ||
           (native->op == OP_SEND && native->predicate && native->result.file);
}

/* Wa_16012061344: a change of mask can leave those kept sources stale. */
static void refresh_kept_sources(Code *code, const Native *next)
{
    if (needs(WA_READ_SUPPRESSION) && changes_mask(next))
        add_idle_csel(code, GRF_BYTES, TYPE_W);
}

/* Wa_22012856258: dpas keeps its matrix B in the same way, until that is written. */
static void refresh_kept_matrix(Code *code, const Native *next, bool *may_be_stale)
{
    *may_be_stale |= changes_mask(next) || next->op == OP_JOIN || next->op == OP_LABEL;
    if (next->op != OP_DPAS || !*may_be_stale)
        return;
    Region first = packed_region(next->sources[1].value, TYPE_UD, ROW_LANES);
    add_native(code, unmasked(OP_MOV, ROW_LANES, first, first, (Region){0}))->ignores_mask = false;
    *may_be_stale = false;
}

/* Wa_14016880151: with 256 registers, both pipes' kept sources can outlive the thread. */
static void drop_kept_sources(Code *code, const Native *next)
{
    if (code->kernel->grf_count == MAX_GRFS && next->ends_thread) {
        add_idle_csel(code, GRF_BYTES, TYPE_W);
        add_idle_csel(code, GRF_BYTES + 16, TYPE_F);
    }
}

/* Wa_14010017096: the next thread must find the accumulator clear. */
static void clear_accumulator(Code *code, const Native *next)
{
    if (needs(WA_CLEAR_ACCUMULATOR) && next->ends_thread)
        add_native(code, unmasked(OP_MOV, 16, architecture_region(ARF_ACCUMULATOR, 0, TYPE_F),
                                  immediate_region(0, TYPE_F), (Region){0}));
}

/* WaClearArfDependenciesBeforeEot: a flag's write must not be pending when the thread ends, and
 * reading it waits for that. `written` has a bit for f0 and f1. */
static void read_written_flags(Code *code, const Native *next, unsigned written)
{
    for (unsigned flag = 0; needs(WA_READ_FLAGS_AT_END) && next->ends_thread && flag < 2; flag++)
        if (written >> flag & 1)
            add_native(code,
                       unmasked(OP_MOV, 1, (Region){.type = TYPE_UD},
                                architecture_region(ARF_FLAG + flag, 0, TYPE_UD), (Region){0}));
}

/* WaResetN0BeforeGatewayMessage: a stale notification would end the barrier's wait early. */
static void reset_notification(Code *code, const Native *next)
{
    if (needs(WA_RESET_NOTIFICATION) && next->op == OP_SEND && next->message.unit == UNIT_GATEWAY)
        add_native(code, unmasked(OP_MOV, 1, architecture_region(ARF_NOTIFICATION, 0, TYPE_UD),
                                  immediate_region(0, TYPE_UD), (Region){0}))
            ->switches_thread = true;
}

/* Wa_16013338947: the thread's end must not be the last instruction. */
static void follow_end_of_thread(Code *code, const Native *last)
{
    if (needs(WA_NOP_AFTER_END) && last->ends_thread)
        add_native(code, (Native){.op = OP_NOP, .lanes = 1});
}

/* WaThreadSwitchAfterCall: what follows a call, and its target, must let other threads run. */
void switch_thread_for_call(Code *code)
{
    if (needs(WA_SWITCH_AT_CALL))
        add_native(code, unmasked(OP_MOV, 1, (Region){.type = TYPE_UD},
                                  immediate_region(0, TYPE_UD), (Region){0}))
            ->switches_thread = true;
}

/* Gen9's pow must not be followed by an instruction that writes two registers. */
static void follow_power(Code *code, const Native *last)
{
    if (last->op == OP_MATH && last->function == MATH_POW)
        add_native(code, (Native){.op = OP_NOP, .lanes = 1});
}

void apply_workarounds(Code *code)
{
    Natives plain = code->natives;
    unsigned used_flags = code->kernel->levels ? UINT32_MAX : 0; /* subroutines follow the end */
    bool matrix_may_be_stale = false;
    code->natives = (Natives){0};
    RESERVE(code->natives, plain.count + plain.count / 8);
    FOR_EACH (native, plain) {
        code->is_partial = native->is_partial;
        if (native->predicate || native->condition)
            used_flags |= 1 << native->flag / 2;
        refresh_kept_sources(code, native);
        refresh_kept_matrix(code, native, &matrix_may_be_stale);
        drop_kept_sources(code, native);
        clear_accumulator(code, native);
        read_written_flags(code, native, used_flags);
        reset_notification(code, native);
        add_native(code, *native);
        follow_power(code, native);
        follow_end_of_thread(code, native);
    }
    free(plain.items);
}
