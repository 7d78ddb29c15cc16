#include "lib/stages.h"

#include "lib/process.h"

enum {
    PREPARED = 1 << STAGE_PREP,
    EXPANDED = PREPARED | 1 << STAGE_PRINTF | 1 << STAGE_INTRIN,
    LOWERED = EXPANDED | 1 << STAGE_LOWER,
};

const Stage stages[STAGE_COUNT] = {
    [STAGE_PREP] = {"prep", "link builtins, inline everything into the kernels, simplify", 0},
    [STAGE_S2S] = {"s2s", "turn 64-bit addresses into a surface and an offset", PREPARED},
    [STAGE_PRINTF] = {"printf", "turn printf calls into writes to the runtime's buffer", PREPARED},
    [STAGE_INTRIN] = {"intrin", "expand memcpy, memmove, memset and funnel shifts", PREPARED},
    [STAGE_LOWER] = {"lower", "make every type and operation legal for the device", EXPANDED},
    [STAGE_MATCH] = {"match", "select Gen operations and modifiers", LOWERED},
    [STAGE_EMIT] = {"emit", "allocate registers and write the zebin", LOWERED},
};

char *tool_path(const char *name)
{
    char *relative = format_text("libexec/genpipe/%s", name);
    char *path = installed_path(relative);
    free(relative);
    return path;
}
