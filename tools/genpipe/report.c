#include "lib/file.h"
#include "lib/stream.h"
#include "tools/genpipe/commands.h"

#include <string.h>

int report_command(int argc, char **argv)
{
    const char *path = argc > 1 ? argv[1] : "-";
    if (!strcmp(path, "--help")) {
        puts("usage: genpipe report [FILE]\nprint the YAML reports of a stream or a zebin");
        return EXIT_SUCCESS;
    }
    if (argc > 2 || (path[0] == '-' && path[1]))
        fail_usage("usage: genpipe report [FILE]");
    Bytes input = read_file(path);
    Span reports = stream_split(&input).reports;
    if (reports.size < 4 || memcmp(reports.data, "---\n", 4) != 0)
        fail("the input holds no report");
    write_file("-", reports.data, reports.size);
    free(input.items);
    return EXIT_SUCCESS;
}
