/* The reports as plain text: tables for people, and single values for scripts. */
#include "lib/stages.h"
#include "tools/genpipe/reports.h"

#include <ctype.h>
#include <string.h>

/* A name is the user's, and must neither break a line nor steer the terminal. */
static void write_name(FILE *file, const char *name)
{
    for (; *name; name++)
        fputc(iscntrl((unsigned char)*name) ? '?' : *name, file);
}

static void write_figures(FILE *file, const KernelReport *kernel)
{
    for (int row = 0; row < 2 && kernel->figures.count; row++) {
        FOR_EACH (figure, kernel->figures)
            fprintf(file, "  %*s", (int)MAX(strlen(figure->name), strlen(figure->value)),
                    row ? figure->value : figure->name);
        fputs(row && kernel->tallies.count ? "\n\n" : "\n", file);
    }
}

static void write_tallies(FILE *file, const KernelReport *kernel)
{
    int width = strlen("rewrite");
    FOR_EACH (tally, kernel->tallies)
        width = MAX(width, (int)strlen(tally->id));
    if (kernel->tallies.count)
        fprintf(file, "  %-6s  %-*s  %6s  %6s\n", "stage", width, "rewrite", "done", "missed");
    FOR_EACH (tally, kernel->tallies)
        fprintf(file, "  %-6s  %-*s  %6lu  %6lu\n", tally->stage, width, tally->id, tally->done,
                tally->missed);
}

void write_summary(FILE *file, const Reports *reports)
{
    FOR_EACH (kernel, reports->kernels) {
        fprintf(file, "%s%s ", kernel > reports->kernels.items ? "\n" : "",
                kernel->is_subroutine ? "subroutine" : "kernel");
        write_name(file, kernel->name);
        fprintf(file, ", for %s\n", reports->device);
        write_figures(file, kernel);
        write_tallies(file, kernel);
    }
}

static bool is_rewrite(const char *name)
{
    for (StageId stage = 0; stage < STAGE_COUNT; stage++)
        if (find_rewrite(stage, name))
            return true;
    return false;
}

/* A rewrite that never fired counts 0, but a misspelt one must not. */
void write_values(FILE *file, const Reports *reports, const char *name)
{
    FOR_EACH (kernel, reports->kernels) {
        bool is_known = is_rewrite(name);
        unsigned long value = 0;
        FOR_EACH (figure, kernel->figures)
            if (!strcmp(figure->name, name))
                value = strtoul(figure->value, NULL, 10), is_known = true;
        FOR_EACH (tally, kernel->tallies)
            if (!strcmp(tally->id, name))
                value += tally->done, is_known = true;
        if (!is_known && kernel->is_subroutine)
            continue;
        if (!is_known)
            fail("'%s' is neither a rewrite nor a figure of these reports", name);
        fprintf(file, "%lu ", value);
        write_name(file, kernel->name);
        fputc('\n', file);
    }
}
