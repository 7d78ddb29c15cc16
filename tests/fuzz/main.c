/* The commands that scripts/fuzz is made of. */
#include "tests/fuzz/fuzz.h"

#include <stdio.h>
#include <string.h>

static const char usage[] =
    "usage: fuzz source CASE...    write a program, to follow prelude.cl\n"
    "       fuzz parts CASE        list what can be removed, longest first\n"
    "       fuzz target CASE       name its device, and what gives the right answer\n"
    "       fuzz inputs SOURCE     write the data that its cases start from\n"
    "       fuzz run SOURCE PROGRAM...    print a digest of each case's memory afterwards\n"
    "       fuzz dump SOURCE PROGRAM...   print all its words\n"
    "A PROGRAM is SOURCE, to be built with FUZZ_OPTIONS, or a binary of it.\n"
    "A CASE is a seed, then -PART for each part that is removed.";

static Case parse_case(const char *text, unsigned index)
{
    char *end;
    Case c = {.seed = strtoull(text, &end, 10), .index = index};
    while (end != text && *end == '-')
        PUSH(c.removed, strtoul(end + 1, &end, 10));
    if (end == text || *end)
        fail_usage("'%s' is not a case", text);
    return c;
}

static void write_program(char **cases)
{
    const char *calls = "";
    for (unsigned i = 0; cases[i]; i++) {
        Case c = parse_case(cases[i], i);
        const char *text = write_case(&c);
        printf("\n// case %s: %u groups of %u by %u\n%s", cases[i], c.groups, c.width, c.height,
               text);
        if (!c.needs_own_kernel)
            calls = format_text("%sCALL(%u);\n", calls, i);
    }
    printf("\n#ifdef ONE_KERNEL\nkernel void any_case(PARAMETERS)\n{\nuint4 ids = "
           "OWN_IDS;\n%s}\n#endif\n",
           calls);
}

static int longest_first(const void *left, const void *right)
{
    const Part *a = left, *b = right;
    return a->length != b->length ? (a->length < b->length ? 1 : -1) : (int)(a->id - b->id);
}

static void list_parts(Case c)
{
    write_case(&c);
    if (c.parts.count)
        qsort(c.parts.items, c.parts.count, sizeof *c.parts.items, longest_first);
    FOR_EACH (part, c.parts)
        printf("%u\n", part->id);
}

int main(int argc, char **argv)
{
    tool_name = "fuzz";
    const char *command = argc > 2 ? argv[1] : "";
    if (!strcmp(command, "source")) {
        write_program(argv + 2);
    } else if (!strcmp(command, "parts")) {
        list_parts(parse_case(argv[2], 0));
    } else if (!strcmp(command, "target")) {
        uint64_t seed = parse_case(argv[2], 0).seed;
        printf("%s %s\n", device_of(seed), has_sub_groups(seed) ? "igc" : "pocl");
    } else if (!strcmp(command, "inputs")) {
        write_inputs(argv[2]);
    } else if (!strcmp(command, "run") || !strcmp(command, "dump")) {
        run_cases(argv[2], argv + 3, *command == 'd');
    } else {
        fail_usage("%s", usage);
    }
    if (fflush(stdout))
        fail_system("cannot write stdout");
}
