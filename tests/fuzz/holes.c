/* Fills the holes of forms. A part that is shrunk away is still generated, and then dropped, so
 * that the rest of its case stays as it was. */
#include "tests/fuzz/fuzz.h"

#include <ctype.h>
#include <string.h>

const char *joined(const char *first, const char *second)
{
    return format_text("%s%s", first, second);
}

const char *end_part(unsigned id, size_t earlier_parts, const char *text, const char *stub)
{
    FOR_EACH (removed, g.current->removed)
        if (*removed == id) {
            g.current->parts.count = earlier_parts;
            return stub;
        }
    if (strlen(text) > strlen(stub))
        PUSH(g.current->parts, (Part){id, strlen(text)});
    return text;
}

const char *removable(const char *form, Type type)
{
    unsigned id = ++g.parts;
    size_t earlier = g.current->parts.count;
    return end_part(id, earlier, joined(fill(form, type), "\n"), "");
}

/* Holes that need no function: a name or a number of the type, or another form. */
static const char *plain_hole(const char *name, Type type)
{
    Type work = {UNSIGNED, type.lanes == 1 ? MAX(type.bits, 32) : type.bits, type.lanes};
    const struct {
        const char *name;
        Type type;
        const char *form; /* or NULL for the type's name */
    } holes[] = {
        {"T", type, NULL},
        {"U", with_kind(type, UNSIGNED), NULL},
        {"S", with_kind(type, SIGNED), NULL},
        {"E", with_lanes(type, 1), NULL},
        {"W", work, NULL}, /* which no promotion makes signed */
        {"QUAD", with_lanes(type, 4), NULL},
        {"MOVED", with_lanes(g.moved, 1), NULL},
        {"HELPER", g.helper, NULL},
        {"quad", with_lanes(type, 4), "$a"},
        {"moved", g.moved, "$LANES"},
        {"stored", g.moved, g.features & BY_POCL ? "$a" : "($T)($elements)"},
        {"argument", g.helper, "$a"},
        {"result", g.helper, "$variable"},
        {"compare", type, "`< <= > >= < > == !=`"},
        {"rounding", type, "`_rte _rtz _rtp _rtn`"},
    };
    for (size_t i = 0; i < COUNT_OF(holes); i++)
        if (!strcmp(name, holes[i].name))
            return holes[i].form ? fill(holes[i].form, holes[i].type) : type_name(holes[i].type);
    const struct {
        const char *name, *prefix;
        unsigned number;
    } numbers[] = {{"BITS", "", type.bits},
                   {"BYTES", "", bytes_of(type)},
                   {"LANES", "", type.lanes},
                   {"helper", "helper", g.current->index}};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (!strcmp(name, numbers[i].name))
            return format_text("%s%u", numbers[i].prefix, numbers[i].number);
    fail_internal("no hole is called $%s", name);
}

static const char *fill_hole(const char *name, Type type)
{
    const Hole *const tables[] = {value_holes, statement_holes};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const Hole *hole = tables[i]; hole->name; hole++)
            if (!strcmp(name, hole->name))
                return hole->fill(type);
    return plain_hole(name, type);
}

/* The form with one word in place of each list of them. */
static const char *choose_words(const char *form)
{
    for (const char *open; (open = strchr(form, '`'));) {
        const char *chosen = open + 1, *at = open;
        for (unsigned seen = 1; at == open || *at != '`'; at += 1 + strcspn(at + 1, " `"), seen++)
            chosen = below(seen) ? chosen : at + 1;
        form = format_text("%.*s\v%.*s\v%s", (int)(open - form), form, (int)strcspn(chosen, " `"),
                           chosen, at + 1);
    }
    return form;
}

const char *fill(const char *form, Type type)
{
    enum { MAX_KEPT = 8 };
    struct {
        const char *name, *text;
    } kept[MAX_KEPT];
    size_t kept_count = 0;
    Bytes text = {0};
    for (const char *at = choose_words(form); *at;) {
        if (*at != '$') { /* a \v ends a hole's name, and is not written */
            bytes_append(&text, at, *at != '\v');
            at++;
            continue;
        }
        const char *start = ++at;
        while (isalpha(*at))
            at++;
        const char *name = format_text("%.*s", (int)(at - start), start), *filling = NULL;
        const char *key = isdigit(*at) ? format_text("%s%c", name, *at++) : NULL;
        for (size_t i = 0; key && i < kept_count; i++)
            filling = strcmp(kept[i].name, key) ? filling : kept[i].text;
        if (!filling) {
            filling = fill_hole(name, type);
            if (key)
                kept[kept_count++] = (__typeof__(*kept)){key, filling};
        }
        bytes_append(&text, filling, strlen(filling));
    }
    PUSH(text, '\0');
    return (const char *)text.items;
}
