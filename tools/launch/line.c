/* Launch lines, and the names that they define. */
#include "tools/launch/launch.h"

#include <string.h>

typedef struct {
    const char *name, *text;
} Macro;

static LIST(Value *) named_values;
static LIST(Macro) macros;

static Value *find_named(const char *name)
{
    for (size_t i = named_values.count; i--;)
        if (!strcmp(named_values.items[i]->name, name))
            return named_values.items[i];
    return NULL;
}

static Argument parse_argument(char *word, size_t index)
{
    if (!strcmp(word, "null"))
        return (Argument){0};
    if (after(word, "local[") && cut(word, ']'))
        return (Argument){.local_bytes = parse_integer(after(word, "local["))};

    if (after(word, "sampler("))
        return (Argument){.sampler = parse_sampler(word)};

    char *name = format_text("%s", word), *origin = cut(name, '+');
    if (!strchr(word, '=') && find_named(name))
        return (Argument){.value = find_named(name), .origin = origin ? parse_integer(origin) : 0};

    char *definition = cut(word, '=');
    name = definition ? word : format_text("arg%zu", index);
    uint64_t state = seed_of(name);
    char *text = definition ? definition : word;
    Value *value =
        after(text, "image") ? parse_image(name, text, &state) : parse_value(name, text, &state);
    if (definition)
        PUSH(named_values, value);
    return (Argument){.value = value};
}

static cl_uint parse_sizes(const char *text, size_t sizes[DIMENSIONS])
{
    Words words = split(text, ",");
    if (words.count > DIMENSIONS)
        fail_usage("'%s' has too many dimensions", text);
    for (size_t i = 0; i < words.count; i++)
        sizes[i] = parse_integer(words.items[i]);
    return words.count;
}

static Argument *last_with_value(Launch *launch, const char *word)
{
    if (!launch->arguments.count || !LAST(launch->arguments).value)
        fail_usage("'%s' must follow a value or a buffer", word);
    return &LAST(launch->arguments);
}

static void parse_word(Launch *launch, char *word)
{
    char *setting = word + strcspn(word, "=") + 1;
    if (after(word, "global="))
        launch->dimensions = parse_sizes(setting, launch->global);
    else if (after(word, "local="))
        parse_sizes(setting, launch->local);
    else if (after(word, "offset="))
        parse_sizes(setting, launch->offset);
    else if (after(word, "changes="))
        launch->changes = setting;
    else if (after(word, "ulp=") || after(word, "rel=") || after(word, "abs="))
        PUSH(launch->tolerances, word);
    else if (after(word, "@"))
        set_field(last_with_value(launch, word)->value, after(word, "@"));
    else if (after(word, "=="))
        last_with_value(launch, word)->expected = after(word, "==");
    else
        PUSH(launch->arguments, parse_argument(word, launch->arguments.count));
}

static const char *macro_text(const char *name)
{
    for (size_t i = macros.count; i--;)
        if (!strcmp(macros.items[i].name, name))
            return macros.items[i].text;
    fail_usage("$%s is not defined", name);
}

void parse_words(Launch *launch, const char *text, size_t depth)
{
    if (depth > macros.count)
        fail_usage("a definition uses itself");
    Words words = split(text, " \t\n");
    FOR_EACH (word, words) {
        if (**word == '$')
            parse_words(launch, macro_text(*word + 1), depth + 1);
        else
            parse_word(launch, *word);
    }
}

void define_macro(const char *name, const char *text)
{
    PUSH(macros, (Macro){name, text});
}
