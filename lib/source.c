#include "lib/source.h"

#include "lib/file.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_SOURCE_BYTES = 64 << 20 };

typedef struct {
    char *path;
    Bytes text;
    Lines lines;
} Source;

static void read_lines(Source *source)
{
    struct stat status;
    if (!strcmp(source->path, "-") || stat(source->path, &status) || !S_ISREG(status.st_mode) ||
        !status.st_size || status.st_size > MAX_SOURCE_BYTES || access(source->path, R_OK))
        return;
    source->text = read_file(source->path);
    const uint8_t *next = source->text.items, *end = next + source->text.count;
    if (end - next >= 3 && !memcmp(next, "\xEF\xBB\xBF", 3))
        next += 3;
    while (next < end) {
        Span line = {next, 0};
        for (; next < end && *next != '\n' && *next != '\r'; next++)
            line.size++;
        PUSH(source->lines, line);
        next += end - next >= 2 && !memcmp(next, "\r\n", 2) ? 2 : next < end;
    }
}

const Lines *source_lines(const char *path)
{
    static LIST(Source *) sources;
    FOR_EACH (source, sources)
        if (!strcmp((*source)->path, path))
            return &(*source)->lines;
    Source *source = NEW_ARRAY(Source, 1);
    source->path = format_text("%s", path);
    read_lines(source);
    PUSH(sources, source);
    return &source->lines;
}
