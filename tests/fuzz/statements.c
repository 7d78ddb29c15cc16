/* The holes that stand for statements, and for what those write. */
#include "tests/fuzz/fuzz.h"

#include <string.h>

enum { MAX_NESTING = 4 };

static const char *variable(Type type)
{
    Variable v = *find_variable(type, true, true);
    for (int tries = 0; tries < 3 && v.is_uniform != g.is_uniform; tries++)
        v = *find_variable(type, true, true);
    return fill(v.name, type);
}

static const char *pointer(Type unused)
{
    (void)unused;
    return find_pointer(true, false)->name;
}

static const char *place(Type type)
{
    return place_at(find_pointer(true, false), type, true);
}

static const char *shared_place(Type type)
{
    return place_at(find_pointer(true, true), type, false);
}

static const char *counter(Type unused)
{
    (void)unused;
    const char *name = format_text("i%u", g.counters++);
    PUSH(g.variables, (Variable){name, word_type, .is_uniform = true, .is_fixed = true});
    return name;
}

static const char *label(Type unused)
{
    (void)unused;
    return format_text("label%u", g.first_label + below(g.labels - g.first_label));
}

static const char *sequence(const Form *forms, unsigned length, unsigned on, unsigned off)
{
    unsigned features = g.features;
    bool was_uniform = g.is_uniform;
    const char *text = "";
    int saved = g.nesting++ ? MAX(g.budget, 0) / 2 : 0; /* for what follows */
    g.budget -= saved;
    for (unsigned i = 0; i < length && (i < 1U + !!(on & BREAKS) || g.budget > 0); i++) {
        g.features = (features | on) & ~off & ~NESTS;
        g.features |= g.nesting <= MAX_NESTING && g.budget > 0 ? NESTS : 0;
        g.is_uniform = chance(15);
        if (forms == statements && g.placed_labels < g.labels && chance(g.nesting > 1 ? 35 : 15))
            text = format_text("%slabel%u:;\n", text, g.placed_labels++);
        Type type = usual_type();
        text = joined(text, removable(choose_form(forms, type), type));
    }
    g.nesting--;
    g.budget += saved;
    g.features = features;
    g.is_uniform = was_uniform;
    return text;
}

static const char *block(Type unused)
{
    (void)unused;
    return sequence(statements, 1 + below(3), 0, 0);
}

static const char *unbroken_block(Type unused)
{
    (void)unused;
    return sequence(statements, 1 + below(2), 0, BREAKS);
}

static const char *loop_body(Type unused)
{
    (void)unused;
    return sequence(statements, 2 + below(3), BREAKS, 0);
}

/* Statements that no jump enters or leaves, but a return. */
static const char *region_of(unsigned length)
{
    g.first_label = g.placed_labels = g.labels;
    g.labels += g.features & GOTOS ? 1 + below(3) : 0;
    const char *text = sequence(statements, length, 0, 0);
    for (unsigned i = g.first_label; i < g.labels; i++) {
        const char *line = format_text("label%u:;\n", i);
        text = strstr(text, line) ? text : joined(text, line);
    }
    return text;
}

static const char *short_region(Type unused)
{
    (void)unused;
    return region_of(1 + below(3));
}

static const char *last_region(Type unused)
{
    (void)unused;
    g.features |= RETURNS;
    return region_of(40);
}

static const char *together(Type unused)
{
    (void)unused;
    return sequence(collectives, g.nesting ? 2 + below(2) : 6, 0, 0);
}

static const char *quads(Type unused)
{
    (void)unused;
    return sequence(collectives, 1 + below(3), 0, WHOLE);
}

static const char *across(Type type)
{
    return fill(choose_form(sub_group_operations, type), type);
}

static const char *leaving(Type unused)
{
    (void)unused;
    return fill(g.leaving, g.helper);
}

const Hole statement_holes[] = {
    {"variable", variable},
    {"pointer", pointer},
    {"place", place},
    {"shared", shared_place},
    {"counter", counter},
    {"label", label},
    {"block", block},
    {"body", loop_body},
    {"unbroken", unbroken_block},
    {"region", short_region},
    {"last", last_region},
    {"together", together},
    {"quads", quads},
    {"across", across},
    {"return", leaving},
    {0},
};
