/* Each rule returns what replaces the value, or NULL. The builder stands before the value. */
#pragma once

#include "lib/ir/build.h"
#include "lib/ir/gen.h"
#include "lib/ir/report.h"
#include "lib/ir/stage.h"
#include "lib/ir/uniform.h"

/* main.c */

/* NULL if the rewrite is turned off; what was built for it then dies. */
Value matched(const char *id, Value replacement);
bool is_precise(void);
bool is_varying(Value value);        /* in the last sweep and the census only */
Value keep_varying(Value new_value); /* for a rule of the last sweep that makes several values */

/* Folding work from another block could move it into a loop. */
static inline bool can_fold(Value value, Value user)
{
    return LLVMIsAInstruction(value) && has_one_use(value) &&
           LLVMGetInstructionParent(value) == LLVMGetInstructionParent(user);
}

static inline bool has_constant(Value value, LLVMOpcode opcode, uint64_t *number)
{
    return opcode_of(value) == opcode && get_constant(operand(value, 1), number);
}

static inline bool has_flags(Value value, LLVMFastMathFlags flags)
{
    return LLVMCanValueUseFastMathFlags(value) && (LLVMGetFastMathFlags(value) & flags) == flags;
}

static inline Value modify(Value value, unsigned modifiers)
{
    return modifiers ? gen_like(GEN_MODIFY, VALUES(value, word(modifiers))) : value;
}

/* bits.c: bounds on the bits that an i32 needs, when read as unsigned and as signed. */
unsigned significant_bits(Value value);
unsigned signed_bits(Value value);

/* bfn.c */
Value match_bfn(Value value);

/* integers.c */
Value match_average(Value shift);
Value match_logic(Value value);
Value match_shift(Value value);
Value match_multiply(Value value);
Value match_integer_add(Value value);
Value match_wide_product(Value value);
Value match_carry(Value value);
Value match_address(Value access);

/* halves.c */
Value match_half_arithmetic(Value rounding);

/* reals.c */
Value match_fraction(Value difference);
Value match_interpolation(Value sum);
Value match_conditional_add(Value sum);
Value match_power(Value exponential);
Value match_reciprocal(Value value);
Value match_canonicalize(Value value);
Value match_real_add(Value value);
Value match_sign(Value value);

/* saturation.c */
Value match_real_clamp(Value value);
Value match_integer_clamp(Value value);

/* choices.c */
Value match_extreme(Value select);
Value match_boolean_real(Value value);
Value match_test(Value comparison);
Value match_chain(Value value);
Value match_choice(Value select);

/* lanes.c */
Value match_width(Value value, unsigned required);
Value match_shuffle(Value shuffle);
Value match_uniform_shuffle(Value shuffle);
Value match_dot_product(Value value);
Value match_matrix_row(Value last);
Value match_dot_sum(Value sum);

/* census.c */
void count_forms(Value kernel);
