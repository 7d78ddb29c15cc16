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
    unsigned needs; /* a bit for each stage that must have run before */
} Stage;

extern const Stage stages[STAGE_COUNT];

/* The executable of a stage or of another subcommand. */
char *tool_path(const char *name);
