/* A kernel's assembly, with source lines and register pressure as comments. docs/reports.md gives
 * the form, which `genpipe report --html` reads back. */
#include "lib/source.h"
#include "tools/emit/native.h"

#include <ctype.h>
#include <string.h>

enum { MAX_QUOTED = 200 };

static unsigned in_grfs(const Kernel *kernel, unsigned vectors)
{
    return vectors * 4 * kernel->simd / GRF_BYTES;
}

/* Nothing in it may end the comment. */
static void write_comment_text(FILE *file, const char *text, size_t size)
{
    for (size_t i = 0; i < size; i++)
        fputc(iscntrl((unsigned char)text[i]) ? ' ' : text[i], file);
}

static void write_source_line(FILE *file, const char *path, unsigned number)
{
    fputs("// ", file);
    write_comment_text(file, path, strlen(path));
    fprintf(file, ":%u:", number);
    const Lines *lines = source_lines(path);
    Span line = number <= lines->count ? lines->items[number - 1] : (Span){0};
    while (line.size && isspace(*line.data))
        line.data++, line.size--;
    if (line.size > MAX_QUOTED) /* but not within a UTF-8 character */
        for (line.size = MAX_QUOTED; line.size && line.data[line.size] >> 6 == 2;)
            line.size--;
    while (line.size && isspace(line.data[line.size - 1]))
        line.size--;
    fputs(line.size ? " " : "", file);
    write_comment_text(file, (const char *)line.data, line.size);
    fputc('\n', file);
}

char *make_listing(const Code *code, unsigned kernel_number)
{
    const Kernel *kernel = code->kernel;
    char *text;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    if (!file)
        fail_system("cannot hold the assembly");
    fprintf(file, "// kernel %s\n// room for %u registers\n", name_of(kernel->function),
            in_grfs(kernel, total(kernel->vector_registers)));
    const char *last_path = NULL;
    unsigned last_line = 0, live = 0;
    FOR_EACH (native, code->natives) {
        /* What allocation and the later passes have added counts with what stands before it. */
        Value origin = native->inst ? native->inst->origin : NULL;
        unsigned length, line = origin ? LLVMGetDebugLocLine(origin) : 0;
        const char *path = line ? LLVMGetDebugLocFilename(origin, &length) : NULL;
        if (path && (line != last_line || path != last_path)) {
            char *name = format_text("%.*s", (int)length, last_path = path);
            write_source_line(file, name, last_line = line);
            free(name);
        }
        if (origin)
            live = native->inst->live;
        if (native->op != OP_LABEL)
            fprintf(file, "/* %3u */ ", in_grfs(kernel, live));
        write_native(file, native, kernel_number);
    }
    if (fclose(file))
        fail_system("cannot hold the assembly");
    return text;
}
