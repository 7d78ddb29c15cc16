/* genpipe report: what the stages did, as their YAML or in another form. */
#include "lib/file.h"
#include "lib/version.h"
#include "tools/genpipe/commands.h"
#include "tools/genpipe/reports.h"

#include <getopt.h>
#include <string.h>

static const char usage[] =
    "usage: genpipe report [OPTION...] [FILE]\n"
    "print the YAML reports of a stream or a zebin\n\n"
    "      --summary        print a table for each kernel instead\n"
    "      --html           write one web page instead; best after cc -g\n"
    "      --get NAME       print a figure, or a rewrite's count, by kernel\n"
    "  -o, --output OUTPUT  where to write, instead of stdout\n"
    "      --help           print this text\n"
    "      --version        print the version";

enum { SUMMARY = 's', HTML = 'H', GET = 'g' };

typedef struct {
    int form; /* 0 for YAML */
    const char *name, *input, *output;
} Request;

static Request parse_request(int argc, char **argv)
{
    static const struct option options[] = {
        {"summary", no_argument, NULL, SUMMARY},
        {"html", no_argument, NULL, HTML},
        {"get", required_argument, NULL, GET},
        {"output", required_argument, NULL, 'o'},
        {"help", no_argument, NULL, 'h'},
        {"version", no_argument, NULL, 'v'},
        {0},
    };
    Request request = {.input = "-", .output = "-"};
    for (int option; (option = getopt_long(argc, argv, ":o:", options, NULL)) != -1;)
        switch (option) {
        case 'h': puts(usage); finish_printing();
        case 'v': print_version();
        case 'o': request.output = optarg; break;
        case ':': fail_usage("option '%s' needs a value", argv[optind - 1]);
        case '?': fail_usage("unknown option; try 'genpipe report --help'");
        default:
            if (request.form)
                fail_usage("give only one of --summary, --html and --get");
            request.form = option;
            request.name = optarg;
        }
    if (optind + 1 < argc)
        fail_usage("usage: genpipe report [OPTION...] [FILE]");
    if (optind < argc)
        request.input = argv[optind];
    return request;
}

static void write_form(const Request *request, const Reports *reports)
{
    char *text;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    if (!file)
        fail_system("cannot hold the report");
    if (request->form == SUMMARY)
        write_summary(file, reports);
    else if (request->form == GET)
        write_values(file, reports, request->name);
    else
        write_html(file, reports, input_name ? input_name : "genpipe report");
    if (fclose(file))
        fail_system("cannot hold the report");
    write_file(request->output, text, size);
    free(text);
}

int report_command(int argc, char **argv)
{
    Request request = parse_request(argc, argv);
    refuse_overwriting(request.input, request.output);
    Bytes input = read_file(request.input);
    input_name = input_label(request.input);
    Span reports = stream_split(&input).reports;
    if (reports.size < 4 || memcmp(reports.data, "---\n", 4) != 0)
        fail("the input holds no report");
    check_reports(reports);
    if (request.form)
        write_form(&request, read_reports(reports));
    else
        write_file(request.output, reports.data, reports.size);
    free(input.items);
    return EXIT_SUCCESS;
}
