/* What every stage does around its own work: options, input, missing earlier stages, output. */
#pragma once

#include "lib/ir/ir.h"
#include "lib/stages.h"

typedef struct {
    const char *name;
    char letter;           /* or 0 */
    const char *parameter; /* what --help calls its argument; NULL if it has none */
    const char *help;
    const char **value; /* receives the argument, or "" if it has none */
} StageOption;

/* Reads the module into `ir`, through the sibling stages that it still needs. If this stage has
 * nothing left to do, passes the input on and exits. `options` ends with an empty row, or is NULL.
 * prep gets a lazy module. */
void stage_begin(StageId id, int argc, char **argv, const StageOption *options);

/* Before stage_begin: the stage changes only calls to the functions that pass this test. If the
 * module declares none, its kernels may come without their code, and go on as they came. */
void stage_concerns_only(bool (*test)(Value function));

/* Writes the stream. */
int stage_end(void);

/* Writes `binary`, followed by the reports. */
int stage_end_with_binary(Bytes binary);

/* Writes `text` alone. */
void stage_end_with_text(const char *text, size_t size);

/* Whether --disable has named this rewrite. */
bool is_disabled(const char *id);

/* Whether GENPIPE_CHECK asks for the self-checks that cost time. */
bool extra_checks(void);
