/* The llvm.genx intrinsics. Each file that lowers some has a table of them. */
#pragma once

#include "lib/ir/kernel.h"
#include "tools/lower/explicit/rows.h"

/* Its name is a pattern as in the shell, without "llvm.genx." and types. `operands` has a letter
 * for each: i, f, p for integers, reals and booleans, = for the first's type, # for a constant, and
 * . for anything. Those that access memory have more letters, which messages.c explains. */
typedef struct Genx {
    const char *name, *operands;
    void (*lower)(void); /* NULL if it works lane by lane */
    BuildRow *build;
    int detail;
    const char *text, *id;
} Genx;

#define GENX(pattern, letters, ...) {.name = pattern, .operands = letters, __VA_ARGS__}

/* Each ends with an empty row. */
extern const Genx selection_intrinsics[], thread_intrinsics[], arithmetic_intrinsics[],
    message_intrinsics[], image_intrinsics[], matrix_intrinsics[];

/* The call that is being lowered. */
typedef struct {
    const Genx *rule;
    char name[64];
} Intrinsic;

extern Intrinsic genx;

/* genx.c */

bool is_genx_call(Value value, const char *pattern);
void identify(Value call, Intrinsic *intrinsic);
bool lower_genx_call(Value instruction); /* false if it is none */
uint64_t fixed_operand(unsigned index);  /* of the current call */
void define_integer(Value integer);      /* resized to the current call's result */

/* Fails at the current instruction, and names the intrinsic that it calls. */
_Noreturn void refuse(const char *format, ...) PRINTF_LIKE(1);

/* walk.c */
void lower_to_rows(Value kernel);
bool is_deferred(Value value); /* a gather that has been left for its reader */

/* memory.c */

enum { OWORD_BYTES = 16 };

/* What each lane reads, writes or updates: `datum` at each displacement from its address. The data
 * lie channel after channel, in elements at least as large as the datum. */
enum { MAX_CHANNELS = 8 };
typedef struct {
    unsigned space;
    Value base; /* a pointer, or an integer */
    unsigned scale;
    Vector offsets, predicate;
    Type datum;
    unsigned alignment, channels, displacements[MAX_CHANNELS];
} Scattered;

/* The pointer for one of its offsets, or for a row of them. */
Value address_at(const Scattered *access, Value offset);

enum { COMPARE_EXCHANGE = -1, COMPARE_EXCHANGE_REALS = -2 };
typedef struct {
    const char *name;
    unsigned lsc_code, sources;
    int operation; /* an LLVMAtomicRMWBinOp, or one of the two above */
} AtomicKind;

const AtomicKind *find_atomic(const char *name, unsigned lsc_code);

/* Fills the lanes of `result` that are on. */
void gather(const Scattered *access, Vector result);
void scatter(const Scattered *access, Vector data);
void update(const Scattered *access, const AtomicKind *kind, Vector x, Vector expected,
            Vector result);

Vector read_contiguous(Value pointer, Type element, unsigned count, unsigned alignment);
void write_contiguous(Value pointer, Vector data, unsigned alignment);

/* The row's lanes that are on. */
Value lanes_on(Vector predicate, unsigned row);

/* messages.c */

/* A table for the result, which starts as the pass-through operand if that can show. */
Vector result_over(Value old, Vector predicate);
void report_split(unsigned lanes);

/* A gather that only a select reads is left for that to lower, under its condition. */
Vector lower_merged_message(Value call, Vector predicate, Vector old);
