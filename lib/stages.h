/* The stages, in pipeline order. */
#pragma once

#include "lib/rewrites.h"

typedef enum {
    STAGE_PREP,
    STAGE_S2S,
    STAGE_PRINTF,
    STAGE_INTRIN,
    STAGE_LOWER,
    STAGE_MATCH,
    STAGE_EMIT,
    STAGE_COUNT
} StageId;

typedef struct {
    const char *name, *summary;
    unsigned needs; /* a bit for each stage that must have run before */
    const Rewrite *rewrites;
} Stage;

extern const Stage stages[STAGE_COUNT];

/* The stage's row for that id, or NULL. */
const Rewrite *find_rewrite(StageId stage, const char *id);

/* Takes "ID,..." apart, and returns the ids with spaces between them. One that no stage has as
 * optional is a usage error. */
char *parse_disabled(const char *list);

/* The executable of a stage or of another subcommand. */
char *tool_path(const char *name);
