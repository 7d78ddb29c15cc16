/* The rules that expand LLVM's intrinsics. Each works on scalars and vectors of any width. */
#pragma once

#include "tools/lower/lower.h"

typedef struct Rule Rule;

/* A call, with its first operands and the first one's type. */
typedef struct {
    Value call;
    union {
        struct {
            Value x, y, z;
        };
        Value operands[3];
    };
    unsigned count;
    Type type;
    unsigned width;
    const Rule *rule;
} Call;

struct Rule {
    const char *name;
    Value (*expand)(const Call *c);
    const char *id; /* in the report, or NULL */
    GenOp op;
    bool is_signed;
    bool takes_halves;   /* as they are; other rules get floats, and their result is rounded */
    int detail;          /* an LLVMOpcode, an LLVMIntPredicate or a number, as `expand` takes it */
    double factor;       /* between this function and the Gen operation */
    const char *library; /* a function of the builtin library, or another intrinsic */
};

#define RULE(intrinsic, function, ...) {.name = intrinsic, .expand = function, __VA_ARGS__}
#define SIGNED .is_signed = true
#define HALVES .takes_halves = true

/* Ends with an empty row. */
extern const Rule real_rules[];

/* The rule's Gen operation. */
Value native(const Call *c);
