/* Proofs that an index is not negative, from a bound on its bits and from the flags that prep's
 * passes have left. Those flags also carry what the kernel assumes. */
#include "lib/ir/build.h"
#include "lib/ir/gen.h"
#include "tools/s2s/s2s.h"

enum { MAX_VISITS = 64 };

typedef struct {
    Value phis[MAX_VISITS]; /* taken not to be negative, while that is proven by induction */
    unsigned phi_count, visits;
} Proof;

static unsigned bits_of(Proof *proof, Value value);

static unsigned bits_of_phi(Proof *proof, Value phi, unsigned width)
{
    for (unsigned i = 0; i < proof->phi_count; i++)
        if (proof->phis[i] == phi)
            return width - 1;
    unsigned bits = 0;
    proof->phis[proof->phi_count++] = phi;
    for (unsigned i = 0; i < LLVMCountIncoming(phi) && bits < width; i++) {
        unsigned incoming = bits_of(proof, LLVMGetIncomingValue(phi, i));
        bits = MAX(bits, incoming);
    }
    proof->phi_count--;
    return bits;
}

static unsigned bits_of_call(Proof *proof, Value call, unsigned width)
{
    GenOp op = gen_op_of(call);
    if (op == GEN_LOCAL_ID || op == GEN_LOCAL_SIZE || op == GEN_ENQUEUED_LOCAL_SIZE)
        return WORK_GROUP_BITS;
    bool is_maximum = calls_intrinsic(call, "smax");
    bool takes_less = calls_intrinsic(call, "umin");
    if (!is_maximum && !takes_less && !calls_intrinsic(call, "smin"))
        return width;
    unsigned x = bits_of(proof, operand(call, 0)), y = bits_of(proof, operand(call, 1));
    if (is_maximum && MIN(x, y) < width)
        return MIN(MAX(x, y), width - 1);
    return takes_less ? MIN(x, y) : MAX(x, y);
}

static unsigned bits_of_operation(Proof *proof, Value value, LLVMOpcode opcode, unsigned width)
{
    uint64_t count = 0;
    bool has_count = get_constant(operand(value, 1), &count) && count < width;
    unsigned x = bits_of(proof, operand(value, 0));
    if (opcode == LLVMLShr || opcode == LLVMAShr)
        return has_count && (opcode == LLVMLShr || x < width) ? x - MIN(x, count) : x;
    if (opcode == LLVMUDiv)
        return x;
    unsigned y = opcode == LLVMShl ? 0 : bits_of(proof, operand(value, 1)), bits;
    switch (opcode) {
    case LLVMAnd:
    case LLVMURem: return MIN(x, y);
    case LLVMOr:
    case LLVMXor:
    case LLVMSDiv:
    case LLVMSRem: return MAX(x, y);
    case LLVMAdd: bits = MAX(x, y) + 1; break;
    case LLVMMul: bits = x + y; break;
    case LLVMShl: bits = has_count ? x + count : width; break;
    default: return width;
    }
    return MIN(bits, width - (MAX(x, y) < width && LLVMGetNSW(value)));
}

/* The value, read as unsigned, has at most so many bits. With fewer than all it is not negative. */
static unsigned bits_of(Proof *proof, Value value)
{
    unsigned width = bit_width(type_of(value)), x, y;
    uint64_t number;
    if (get_constant(value, &number))
        return number ? 64 - __builtin_clzll(number) : 0;
    if (!LLVMIsAInstruction(value) || proof->visits++ >= MAX_VISITS)
        return width;
    switch (opcode_of(value)) {
    case LLVMPHI: return bits_of_phi(proof, value, width);
    case LLVMCall: return bits_of_call(proof, value, width);
    case LLVMZExt: return bits_of(proof, operand(value, 0));
    case LLVMTrunc: x = bits_of(proof, operand(value, 0)); return MIN(x, width);
    case LLVMSExt:
        x = bits_of(proof, operand(value, 0));
        return x < bit_width(type_of(operand(value, 0))) ? x : width;
    case LLVMSelect:
        x = bits_of(proof, operand(value, 1));
        y = bits_of(proof, operand(value, 2));
        return MAX(x, y);
    default:
        return LLVMIsABinaryOperator(value)
                   ? bits_of_operation(proof, value, opcode_of(value), width)
                   : width;
    }
}

bool moves_forward(Value element_pointer)
{
    LLVMGEPNoWrapFlags flags = LLVMGEPGetNoWrapFlags(element_pointer);
    bool cannot_wrap = flags & LLVMGEPFlagNUSW;
    if (cannot_wrap && flags & LLVMGEPFlagNUW)
        return true;
    for (int i = 1; i < LLVMGetNumOperands(element_pointer); i++) {
        Value index = operand(element_pointer, i);
        unsigned bits = bits_of(&(Proof){0}, index);
        /* Without the flag, a large index may turn negative when it is scaled. */
        if (bits >= bit_width(type_of(index)) || (!cannot_wrap && bits > 32))
            return false;
    }
    return true;
}
