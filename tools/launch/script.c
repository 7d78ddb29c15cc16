/* Scripts: finds the lines that have a keyword among any other text, and runs them. */
#include "tools/launch/launch.h"

#include "lib/file.h"

#include <elf.h>
#include <string.h>

enum { DEEPEST_INCLUDE = 64 };

/* Without the blanks around it, or a comment's mark. */
static char *trim(char *line)
{
    for (char *end = line + strlen(line); end > line && end[-1] == ' ';)
        *--end = '\0';
    line += strspn(line, " ");
    line += after(line, "//") ? 2 : 0;
    return line + strspn(line, " ");
}

/* Those that are not empty. A device binary has none. */
static Lines read_lines(const char *path)
{
    Lines lines = {0};
    Bytes file = read_file(path);
    for (size_t i = 0; i < file.count; i++)
        if (!file.items[i] || file.items[i] == '\t') /* PoCL splits options only at spaces */
            file.items[i] = ' ';
    PUSH(file, '\0');
    char *text = (char *)file.items;
    if (after(text, ELFMAG))
        return lines;
    if (after(text, "\xFF\xFE") || after(text, "\xFE\xFF"))
        fail("%s is in UTF-16; save it as UTF-8", path);
    text += after(text, "\xEF\xBB\xBF") ? 3 : 0;
    for (size_t number = 1; *text; number++) {
        char *line = text, *end = line + strcspn(line, "\r\n");
        text = end + (after(end, "\r\n") ? 2 : *end != '\0');
        *end = '\0';
        if (line[strspn(line, " ")])
            PUSH(lines, (Line){trim(line), format_text("%s:%zu", path, number)});
    }
    return lines;
}

static char *beside(const char *path, const char *name)
{
    const char *slash = strrchr(path, '/');
    return format_text("%.*s%s", slash ? (int)(slash + 1 - path) : 0, path,
                       name + strspn(name, " "));
}

static void include(Script *script, const char *path, bool skip_launches, int depth)
{
    if (depth > DEEPEST_INCLUDE)
        fail("a script includes itself");
    Lines lines = read_lines(path);
    for (size_t i = 0; i < lines.count; i++) {
        char *line = lines.items[i].text;
        const char *place = input_name = lines.items[i].place;
        while (*line && line[strlen(line) - 1] == '\\' && i + 1 < lines.count)
            line = format_text("%.*s %s", (int)strlen(line) - 1, line, lines.items[++i].text);
        if (after(line, "options:"))
            script->options = format_text("%s %s", after(line, "options:"), script->options);
        else if (after(line, "include:"))
            include(script, beside(path, after(line, "include:")), skip_launches, depth + 1);
        else if (after(line, "define:") || after(line, "data:") ||
                 (after(line, "launch:") && !skip_launches))
            PUSH(script->lines, (Line){line, place});
    }
    input_name = NULL;
    free(lines.items);
}

void read_script(Script *script, const char *path, bool skip_launches)
{
    include(script, path, skip_launches, 0);
}

/* Returns whether the line launched a kernel. */
static bool run_line(char *line, const char *only)
{
    char *text = cut(line, ':');
    Launch launch = {.dimensions = 1, .global = {1}};
    if (!strcmp(line, "data")) {
        parse_words(&launch, text, 0);
        return false;
    }
    text += strspn(text, " \t\n");
    char *name = format_text("%.*s", (int)strcspn(text, " \t\n"), text);
    text += strlen(name);
    if (!strcmp(line, "define")) {
        define_macro(name, text);
        return false;
    }
    launch.kernel = name;
    parse_words(&launch, text, 0);
    if (only && strcmp(only, name) != 0)
        return false;
    run_launch(&launch);
    return true;
}

bool run_script(const Script *script, const char *only)
{
    bool launched = false;
    FOR_EACH (line, script->lines) {
        input_name = line->place;
        launched |= run_line(line->text, only);
    }
    input_name = NULL;
    return launched;
}
