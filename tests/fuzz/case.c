/* A case's frame: its features, its variables and memory, and the stores that show their values. */
#include "tests/fuzz/fuzz.h"

enum { SEEDS_PER_PROGRAM = 100, BUDGET = 110 };

const char *device_of(uint64_t seed)
{
    return (const char *[]){"tgllp", "skl", "dg2"}[seed / SEEDS_PER_PROGRAM % 3];
}

bool has_sub_groups(uint64_t seed)
{
    return seed / SEEDS_PER_PROGRAM % 32 == 3;
}

/* The runtime sends the simulator all the scratch space that a program's hungriest kernel could
 * use, so the hungry ones are kept together. */
static bool may_be_hungry(void)
{
    return g.current->seed / SEEDS_PER_PROGRAM % 16 == 4;
}

/* A few features at a time reach further into each than all at once would. */
static unsigned choose_features(uint64_t seed)
{
    static const struct {
        unsigned features, percent;
    } odds[] = {{REALS, 35},
                {VECTORS, 35},
                {GLOBAL, 30},
                {GLOBAL | PRIVATE, 20},
                {GLOBAL | LOCAL, 10},
                {STRUCTS, 12},
                {GLOBAL | ATOMICS, 12},
                {GLOBAL | PRIVATE | CALLS, 8},
                {LOOPS, 70},
                {GOTOS, 35},
                {COSTLY, 20},
                {GLOBAL | LOCAL | BARRIERS, 7}};
    unsigned features = IN_KERNEL | WHOLE;
    for (size_t i = 0; i < COUNT_OF(odds); i++)
        features |= chance(odds[i].percent) ? odds[i].features : 0;
    if (device_of(seed)[0] == 's')
        features |= DOUBLES;
    if (features & BARRIERS) /* PoCL crashes on barriers beside an irreducible cycle */
        features &= ~GOTOS;
    if (has_sub_groups(seed)) /* IGC is their judge, and gets more than this wrong too often */
        return (features & (IN_KERNEL | WHOLE | GLOBAL | LOOPS)) | SUB_GROUPS;
    return features | BY_POCL;
}

/* Returns the kernel's attribute. Most shapes leave some lanes of a thread idle. */
static const char *choose_shape(Case *c)
{
    static const unsigned shapes[][3] = {{40, 1, 1}, {36, 1, 1}, {20, 1, 2}, {5, 7, 1}, {8, 4, 1},
                                         {12, 1, 3}, {64, 1, 1}, {3, 2, 2},  {16, 1, 2}};
    const unsigned *shape = shapes[below(COUNT_OF(shapes))];
    c->width = shape[0], c->height = shape[1], c->groups = shape[2];
    if (g.features & SUB_GROUPS) {
        /* IGC has no block reads for 32 lanes. */
        unsigned lanes = 8U << below(g.features & GLOBAL ? 2 : 3);
        c->width = 2 * lanes, c->height = 1, c->groups = lanes == 8 ? 2 : 1;
        return format_text("SUB_GROUPS_OF(%u) ", lanes);
    }
    return chance(20) ? format_text("GROUPS_OF(%u, %u) ", c->width, c->height) : "";
}

static void add_fixed(const char *name, Type type, bool is_uniform)
{
    PUSH(g.variables, (Variable){name, type, .is_uniform = is_uniform, .is_fixed = true});
}

static void begin_function(void)
{
    g.variables.count = g.pointers.count = g.counters = 0;
    add_fixed("gid", word_type, false);
    add_fixed("u0", word_type, true);
    PUSH(g.pointers, (Pointer){"global const", "in", INPUT_BYTES, true});
    if (g.features & GLOBAL) {
        PUSH(g.pointers, (Pointer){"global", "g0", 64, false});
        PUSH(g.pointers, (Pointer){"global", "g1", 64, false});
    }
    if (g.features & PRIVATE)
        PUSH(g.pointers, (Pointer){"private", "p0", 32, false});
}

/* The first ones have a type of the palette each. */
static const char *declare_variables(unsigned count)
{
    const char *text = "";
    for (unsigned i = 0; i < count; i++) {
        Type type = g.palette.items[i < g.palette.count ? i : below(g.palette.count)];
        g.is_uniform = i >= g.palette.count && chance(30);
        const char *offset = g.is_uniform ? "0" : "gid";
        const char *first =
            format_text(type.lanes == 1 ? "((global const $E *)in)[%s + %u]"
                                        : "vload$LANES(0, (global const $E *)in + %s + %u)",
                        offset, below(48));
        first = fill(type.kind == REAL ? format_text("QUIET(%s)", first) : first, type);
        text = format_text("%s%s v%u = %s;\n", text, type_name(type), i, first);
        PUSH(g.variables, (Variable){format_text("v%u", i), type, .is_uniform = g.is_uniform});
    }
    g.is_uniform = false;
    return text;
}

static const char *declare_counters(void)
{
    const char *text = "int fuel = 5;\nuint sum = 1";
    for (unsigned i = 0; i < g.counters; i++)
        text = format_text("%s, i%u = 0", text, i);
    return joined(text, ";\n");
}

static const char *write_helper(void)
{
    unsigned features = g.features;
    g.features &= ~(IN_KERNEL | CALLS | STRUCTS | LOCAL | ATOMICS);
    g.leaving = "return $a;";
    g.budget = BUDGET / 3;
    begin_function();
    PUSH(g.variables, (Variable){.name = "given", g.helper});
    const char *head = fill(chance(70) ? "static NOINLINE $T $helper(HELPER_PARAMETERS, $T given)"
                                       : "static $T $helper(HELPER_PARAMETERS, $T given)",
                            g.helper);
    const char *variables = declare_variables(g.palette.count);
    const char *body = fill("$last AT(global, uint, g0, 60) += sum;\n$return", g.helper);
    g.features = features;
    return format_text("%s\n{\n%s%s%s\n}\n", head, declare_counters(), variables, body);
}

typedef LIST(Variable) Fields;

/* Returns the struct's definition. `shown` gets each field of each of its objects. */
static const char *define_struct(Fields *shown)
{
    static const char *const objects[] = {"r.", "s[0].", "s[1].", "s[$w & 1].", "sp->"};
    const char *text = "typedef struct {\n";
    for (unsigned i = 0, count = 2 + below(2); i < count; i++) {
        Type type = usual_type();
        if (type.kind == REAL || bytes_of(type) > 8)
            type = (Type){SIGNED, 8U << below(2), 1};
        bool is_array = chance(30);
        text = format_text("%s%s f%u%s;\n", text, type_name(type), i, is_array ? "[2]" : "");
        for (size_t object = 0; object < COUNT_OF(objects); object++) {
            const char *name = format_text("%sf%u", objects[object], i);
            PUSH(g.variables, (Variable){.name = joined(name, is_array ? "[gid & 1]" : ""), type});
            if (object < 3)
                PUSH(*shown, LAST(g.variables));
        }
    }
    return format_text("%s} Struct%u;\n", text, g.current->index);
}

static const char *declare_memory(void)
{
    const char *text = "";
    PUSH(g.pointers, (Pointer){"constant", chance(50) ? "table" : "digits", 64, true});
    if (g.features & GLOBAL) {
        PUSH(g.pointers, (Pointer){"global", "gp", 64, false});
        text = "GLOBAL_MEMORY;\n";
    }
    if (g.features & PRIVATE) {
        PUSH(g.pointers, (Pointer){"private", "p1", 32, false});
        PUSH(g.pointers, (Pointer){"private", "pp", 32, false});
        text = joined(text, fill(may_be_hungry() ? "PRIVATE_MEMORY(`1 9 66`);\n"
                                                 : "PRIVATE_MEMORY(`1 1 2`);\n",
                                 word_type));
    }
    if (g.features & LOCAL) {
        PUSH(g.pointers, (Pointer){"local", "l0", LOCAL_ITEM_BYTES, false});
        PUSH(g.pointers, LAST(g.pointers));
        text = joined(text, "LOCAL_MEMORY;\n");
    }
    if (g.features & STRUCTS)
        text = format_text("%sSTRUCTS(Struct%u);\n", text, g.current->index);
    if (g.features & BARRIERS)
        text = joined(text, "local uint tally;\n");
    if (g.features & SUB_GROUPS)
        text = joined(text,
                      "uint lane = get_sub_group_local_id(), lanes = get_max_sub_group_size();\n");
    return text;
}

/* `out` starts as zeroes. Once it is full, values are added to those in it. */
static const char *show(const Fields *shown)
{
    const char *text = "";
    unsigned offset = 0;
    FOR_EACH (v, *shown) {
        Type type = {UNSIGNED, v->type.bits, v->type.lanes == 3 ? 4 : v->type.lanes};
        const char *value = format_text(v->type.kind == REAL ? "WITHOUT_NAN(%s)%s" : "%s%s",
                                        v->name, v->type.lanes == 3 ? ".s0120" : "");
        offset = round_up(offset, bytes_of(type));
        text = joined(text, removable(format_text("SHOW($T, %u) %s as_$T(%s);", offset % ITEM_BYTES,
                                                  offset < ITEM_BYTES ? "=" : "+=", value),
                                      type));
        offset += bytes_of(type);
    }
    return text;
}

static const char *write_kernel(const char *attribute)
{
    const Type eight_words = {UNSIGNED, 32, 8};
    Fields shown = {0};
    g.leaving = "SHOW(uint, 0) = sum + $w; return;";
    begin_function();
    add_fixed("group", word_type, true);
    add_fixed("u1", (Type){SIGNED, 8, 1}, true);
    add_fixed("u2.wide", (Type){UNSIGNED, 64, 1}, true);
    add_fixed("u2.pair", (Type){SIGNED, 16, 2}, true);
    const char *memory = declare_memory();
    size_t first = g.variables.count;
    /* A few cases have more values than there are registers at any width. */
    unsigned count = g.palette.count + (may_be_hungry() && chance(25) ? 30 + below(100)
                                        : chance(20)                  ? 12
                                                                      : 2 + below(4));
    const char *variables = declare_variables(g.features & VECTORS ? MIN(count, 40) : count);
    PUSH(shown, (Variable){.name = "sum", word_type});
    for (size_t i = first; i < g.variables.count; i++)
        PUSH(shown, g.variables.items[i]);
    const char *definition = g.features & STRUCTS ? define_struct(&shown) : "";
    for (size_t i = 0; i < 3; i++)
        if (g.features & (i < 2 ? PRIVATE : LOCAL))
            PUSH(shown, (Variable){.name = (const char *[]){"AT(private, uint8, p0, 0)",
                                                            "AT(private, uint8, p1, 0)",
                                                            "AT(local, uint8, l0, 0)"}[i],
                                   eight_words});
    g.budget = BUDGET / 2 + (int)below(BUDGET);
    const char *body = fill(g.current->needs_own_kernel ? "$together$last" : "$last", word_type);
    const char *stores = show(&shown);
    return format_text("%s%s%s(%u)\n{\nIDS(%s);\n%s%s%s%s%s}\n", definition, attribute,
                       g.current->needs_own_kernel ? "KERNEL" : "CASE", g.current->index,
                       g.current->needs_own_kernel ? "OWN_IDS" : "GIVEN_IDS", declare_counters(),
                       memory, variables, body, stores);
}

const char *write_case(Case *current)
{
    g = (Generator){.current = current};
    seed_random(g.random, current->seed);
    g.features = choose_features(current->seed);
    current->needs_own_kernel = g.features & (BARRIERS | SUB_GROUPS);
    const char *attribute = choose_shape(current);
    PUSH(g.palette, word_type);
    for (unsigned count = 1 + below(3); count--;)
        PUSH(g.palette, random_type(KINDS));
    g.helper = usual_type();
    g.moved = (Type){UNSIGNED, 8U << below(4), 0};
    g.moved.lanes = 2 + below(3);
    g.moved.bits = g.features & BY_POCL ? g.moved.bits : 32;
    const char *helper = g.features & CALLS ? write_helper() : "";
    return joined(helper, write_kernel(attribute));
}
