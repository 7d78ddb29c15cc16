/* cc -MD: the rule that tells make what an output was made from. */
#include "tools/genpipe/depend.h"

#include "lib/file.h"

#include <string.h>

/* Where clang leaves its rule, so that the file is replaced only after a success. */
static char *from_clang;

char *dependency_path(const char *output)
{
    const char *dot = strrchr(output, '.');
    int length = dot && !strchr(dot, '/') ? (size_t)(dot - output) : strlen(output);
    return format_text("%.*s.d", length, output);
}

/* With -MP, a header that is deleted does not stop make. */
void ask_for_dependencies(Command *clang, const char *output)
{
    from_clang = share_bytes(&(Bytes){0});
    ADD_WORDS(clang, "-MMD", "-MP", "-MQ", output, "-MF", from_clang);
}

static void append_for_make(Bytes *rule, const char *path, const char *after)
{
    for (; *path; path++) {
        if (strchr(" #$", *path))
            PUSH(*rule, *path == '$' ? '$' : '\\');
        PUSH(*rule, *path);
    }
    bytes_append(rule, after, strlen(after));
}

void write_dependencies(const char *path, const char *output, const char *input)
{
    Bytes rule = from_clang ? read_file(from_clang) : (Bytes){0};
    if (!from_clang) {
        append_for_make(&rule, output, ": ");
        append_for_make(&rule, strcmp(input, "-") ? input : "", "\n");
    }
    write_file(path, rule.items, rule.count);
    free(rule.items);
}
