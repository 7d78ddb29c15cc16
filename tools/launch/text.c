/* Words and numbers. */
#include "tools/launch/launch.h"

#include <string.h>

char *after(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) ? NULL : (char *)text + strlen(prefix);
}

char *cut(char *text, char separator)
{
    char *rest = strchr(text, separator);
    if (rest)
        *rest++ = '\0';
    return rest;
}

Words split(const char *text, const char *separators)
{
    Words words = {0};
    for (text += strspn(text, separators); *text; text += strspn(text, separators)) {
        size_t length = strcspn(text, separators);
        PUSH(words, format_text("%.*s", (int)length, text));
        text += length;
    }
    return words;
}

static void check_number(const char *text, const char *end)
{
    if (end == text || *end)
        fail_usage("'%s' is not a number", text);
}

uint64_t parse_integer(const char *text)
{
    char *end;
    uint64_t number = strtoull(text, &end, 0);
    check_number(text, end);
    return number;
}

double parse_real(const char *text)
{
    char *end;
    double number = strtod(text, &end);
    check_number(text, end);
    return number;
}

const char *parameter(const Words *parameters, size_t i, const char *otherwise)
{
    return i < parameters->count ? parameters->items[i] : otherwise;
}
