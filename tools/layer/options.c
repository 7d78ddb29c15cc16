/* Build option strings. White space separates words, and double quotes keep it inside one. A
 * backslash escapes only those two, since -DTAB='\t' must reach the compiler as it is. */
#include "tools/layer/layer.h"

#include <ctype.h>
#include <string.h>

static bool is_space(char character)
{
    return isspace((unsigned char)character);
}

/* Copies one word to `*output` and returns the text after it. */
static const char *copy_word(const char *text, char **output)
{
    for (bool is_quoted = false; *text && (is_quoted || !is_space(*text)); text++) {
        if (*text == '"')
            is_quoted = !is_quoted;
        else if (*text == '\\' && (text[1] == '"' || is_space(text[1])))
            *(*output)++ = *++text;
        else
            *(*output)++ = *text;
    }
    *(*output)++ = '\0';
    return text;
}

char **split_options(const char *options, size_t *count)
{
    size_t size = strlen(options) + 1, slots = size / 2 + 1;
    char **words = calloc(1, slots * sizeof *words + size);
    if (!words)
        return NULL;
    char *output = (char *)(words + slots);
    *count = 0;
    while (*options) {
        char *word = output;
        options = is_space(*options) ? options + 1 : copy_word(options, &output);
        if (output - word > 1)
            words[(*count)++] = word;
    }
    return words;
}
