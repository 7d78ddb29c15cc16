/* The generator of kernels with defined behaviour, and their client. See docs/fuzzing.md. */
#pragma once

#include "lib/memory.h"

/* Each work-item owns this much of `memory` and of `out`; a case has one more for its totals. */
enum { ITEM_BYTES = 128, LOCAL_ITEM_BYTES = 32, MAX_ITEMS = 64, INPUT_BYTES = 1024 };

/* A form says in these terms where it applies. Naming none of a group allows all of it. */
enum {
    SIGNED = 1 << 0,
    UNSIGNED = 1 << 1,
    REAL = 1 << 2,
    B8 = 8,
    B16 = 16,
    B32 = 32,
    B64 = 64,
    SCALAR = 1 << 7,
    SHORT = 1 << 8, /* two or four lanes */
    THREE = 1 << 9,
    LONG = 1 << 10,

    INTEGER = SIGNED | UNSIGNED,
    KINDS = INTEGER | REAL,
    SIZES = B8 | B16 | B32 | B64,
    VECTOR = SHORT | THREE | LONG,
    EVEN = SHORT | LONG,
    SHAPES = SCALAR | VECTOR,
};

/* And it needs all of these that it names. Each case turns on a random few. */
enum {
    REALS = 1 << 11,
    VECTORS = 1 << 12,
    GLOBAL = 1 << 13,
    PRIVATE = 1 << 14,
    LOCAL = 1 << 15,
    STRUCTS = 1 << 16,
    ATOMICS = 1 << 17,
    CALLS = 1 << 18,
    LOOPS = 1 << 19,
    GOTOS = 1 << 20,
    COSTLY = 1 << 21, /* operations that become much code */
    BARRIERS = 1 << 22,
    SUB_GROUPS = 1 << 23,
    DOUBLES = 1 << 24,
    BY_POCL = 1 << 25, /* not for IGC, which crashes on it or gets it wrong */

    /* These depend on the place. */
    NESTS = 1 << 26,
    BREAKS = 1 << 27,
    RETURNS = 1 << 28,
    IN_KERNEL = 1 << 29,
    WHOLE = 1 << 30, /* all of the group is here, or with SUB_GROUPS all of the sub-group */
};

typedef struct {
    unsigned kind, bits, lanes;
} Type;

/* OpenCL C with holes. `$name` is filled by the hole of that name, and `$name1` to `$name9` keep
 * their text throughout the form. Of the words between two backquotes, one is taken. */
typedef struct {
    unsigned weight, needs;
    const char *text;
} Form;

/* forms.c; each ends with a weight of 0. */
extern const Form expressions[], conditions[], statements[], collectives[], sub_group_operations[];

typedef struct {
    const char *name; /* a form, as it may have an index */
    Type type;
    bool is_uniform; /* its values come from what all work-items share */
    bool is_fixed;
} Variable;

typedef struct {
    const char *space, *name;
    unsigned bytes;
    bool is_fixed;
} Pointer;

/* What can be shrunk away: a statement or an expression. */
typedef struct {
    unsigned id;
    size_t length;
} Part;

typedef struct {
    uint64_t seed;
    unsigned index; /* in its program */
    LIST(unsigned) removed;
    LIST(Part) parts; /* those that are left */
    unsigned width, height, groups;
    bool needs_own_kernel;
} Case;

/* The state of the function that is being written. */
typedef struct {
    Case *current;
    unsigned short random[3];
    unsigned features, parts;
    int budget, depth, nesting;
    bool is_uniform;
    LIST(Type) palette;
    LIST(Variable) variables;
    LIST(Pointer) pointers;
    unsigned counters, first_label, labels, placed_labels;
    Type moved; /* vloadn and vstoren have no may_alias, so those that write keep to one element */
    Type helper;
    const char *leaving; /* the form of a return */
} Generator;

extern Generator g;

/* choose.c */
void seed_random(unsigned short random[3], uint64_t seed);
uint64_t edge_integer(unsigned short random[3], unsigned bits);
double edge_real(unsigned short random[3]);
unsigned below(unsigned limit);
bool chance(unsigned percent);
/* For one weighted choice in a single pass: whether this candidate replaces the earlier ones. */
bool takes_over(unsigned *total, unsigned weight);
Type random_type(unsigned kinds);
const char *choose_form(const Form *forms, Type type);
const char *type_name(Type type);

static inline unsigned bytes_of(Type type)
{
    return type.bits / 8 * (type.lanes == 3 ? 4 : type.lanes);
}

static inline Type with_kind(Type type, unsigned kind)
{
    return (Type){kind, type.bits, type.lanes};
}

static inline Type with_lanes(Type type, unsigned lanes)
{
    return (Type){type.kind, type.bits, lanes};
}

static inline Type usual_type(void)
{
    return g.palette.items[below(g.palette.count)];
}

static const Type word_type = {UNSIGNED, 32, 1};

typedef struct {
    const char *name;
    const char *(*fill)(Type);
} Hole;

/* values.c and statements.c; each ends with a hole that has no name. */
extern const Hole value_holes[], statement_holes[];
const Variable *find_variable(Type type, bool is_written, bool is_exact);
const Pointer *find_pointer(bool is_written, bool is_shared);
const char *place_at(const Pointer *pointer, Type type, bool may_be_loose);

/* holes.c */
const char *end_part(unsigned id, size_t earlier_parts, const char *text, const char *stub);
const char *fill(const char *form, Type type);
const char *removable(const char *form, Type type);
const char *joined(const char *first, const char *second);

/* case.c: the text of a case, with what it declares. */
const char *write_case(Case *current);
const char *device_of(uint64_t seed);
bool has_sub_groups(uint64_t seed);

/* run.c */
void write_inputs(const char *source);
void run_cases(const char *source, char **programs, bool prints_words);
