/* The stages, in pipeline order. */
#pragma once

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
    unsigned needs;       /* a bit for each stage that must have run before */
    const char *optional; /* the ids of the rewrites that --disable can turn off */
} Stage;

extern const Stage stages[STAGE_COUNT];

/* Takes "ID,..." apart, and returns the ids with spaces between them. One that no stage has as
 * optional is a usage error. */
char *parse_disabled(const char *list);

/* The executable of a stage or of another subcommand. */
char *tool_path(const char *name);
