/* Legal IR already spells some of the hardware's forms, and emit takes those as they stand. They
 * are counted here, so that the report accounts for every instruction. */
#include "tools/match/match.h"

/* Those that a rule has counted. */
static bool is_pattern(GenOp op)
{
    static const GenOp patterns[] = {GEN_MAD,      GEN_ADD3,   GEN_BFN,        GEN_SATURATE,
                                     GEN_MODIFY,   GEN_FIELD,  GEN_AVG,        GEN_UAVG,
                                     GEN_FRC,      GEN_LRP,    GEN_POW,        GEN_MUL_WIDE,
                                     GEN_ADD_WIDE, GEN_NARROW, GEN_PREDICATED, GEN_TEST,
                                     GEN_BOTH,     GEN_EITHER, GEN_BROADCAST,  GEN_SHUFFLE_REGION};
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        if (patterns[i] == op)
            return true;
    return false;
}

static const char *form_of_call(GenOp op)
{
    switch (op) {
    case GEN_SMIN:
    case GEN_SMAX:
    case GEN_UMIN:
    case GEN_UMAX: return "min-max";
    case GEN_ROL:
    case GEN_ROR: return "rotate";
    case GEN_SADD_SAT:
    case GEN_UADD_SAT: return "sat-int";
    default: return gen_operations[op].kind == GEN_KIND_HIDDEN || is_pattern(op) ? NULL : "single";
    }
}

static const char *form_of(Value value)
{
    switch (opcode_of(value)) {
    case LLVMPHI:
    case LLVMFreeze: return NULL;
    case LLVMCall: return form_of_call(gen_op_of(value));
    case LLVMBitCast: return "bitcast-src";
    case LLVMExtractValue: return "struct-extract";
    case LLVMSExt: return "cmp-sext";
    case LLVMSelect:
        return !is_varying(value) && has_one_use(operand(value, 0)) ? "uniform-bool" : "select";
    default: return "single";
    }
}

void count_forms(Value kernel)
{
    FOR_CODE (instruction, kernel) {
        const char *id = form_of(instruction);
        if (id && reports_lines)
            build_before(instruction);
        if (id)
            report_rewrite(id);
    }
}
