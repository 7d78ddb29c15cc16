/* An address as a pointer, plus multiples of integers, plus a constant. Two that differ only in the
 * constant are that far apart. */
#pragma once

#include "tools/lower/lower.h"

enum { MAX_TERMS = 6 };

typedef struct {
    Value value;
    uint64_t factor;
    LLVMOpcode extension; /* by which the value reaches the address's width, or 0 */
} Term;

typedef struct {
    Value root;
    Term terms[MAX_TERMS];
    unsigned count;
    int64_t offset;
} Linear;

Linear linear_address(Value pointer);
bool have_same_base(const Linear *a, const Linear *b);
