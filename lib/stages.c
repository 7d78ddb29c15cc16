#include "lib/stages.h"

#include "lib/memory.h"
#include "lib/process.h"

#include <string.h>

enum {
    PREPARED = 1 << STAGE_PREP,
    EXPANDED = PREPARED | 1 << STAGE_PRINTF | 1 << STAGE_INTRIN,
    LOWERED = EXPANDED | 1 << STAGE_LOWER,
};

const Stage stages[STAGE_COUNT] = {
    [STAGE_PREP] = {"prep", "link builtins, inline everything into the kernels, simplify", 0,
                    (const Rewrite[]){{0}}},
    [STAGE_S2S] = {"s2s", "turn 64-bit addresses into a surface and an offset", PREPARED,
                   s2s_rewrites},
    [STAGE_PRINTF] = {"printf", "turn printf calls into writes to the runtime's buffer", PREPARED,
                      printf_rewrites},
    [STAGE_INTRIN] = {"intrin", "expand memcpy, memmove, memset and funnel shifts", PREPARED,
                      intrin_rewrites},
    [STAGE_LOWER] = {"lower", "make every type and operation legal for the device", EXPANDED,
                     lower_rewrites},
    [STAGE_MATCH] = {"match", "select Gen operations and modifiers", LOWERED, match_rewrites},
    [STAGE_EMIT] = {"emit", "allocate registers and write the zebin", LOWERED, emit_rewrites},
};

const Rewrite *find_rewrite(StageId stage, const char *id)
{
    for (const Rewrite *rewrite = stages[stage].rewrites; rewrite->id; rewrite++)
        if (!strcmp(rewrite->id, id))
            return rewrite;
    return NULL;
}

static bool is_optional(const char *id)
{
    for (StageId stage = 0; stage < STAGE_COUNT; stage++) {
        const Rewrite *rewrite = find_rewrite(stage, id);
        if (rewrite && rewrite->need == OPTIONAL)
            return true;
    }
    return false;
}

char *parse_disabled(const char *list)
{
    char *ids = format_text("%s", list);
    for (char *rest = ids, *id; (id = strsep(&rest, ","));) {
        if (!is_optional(id))
            fail_usage("'%s' is not an optional rewrite; each stage's --help lists its own", id);
        if (rest)
            rest[-1] = ' ';
    }
    return ids;
}

char *tool_path(const char *name)
{
    char *relative = format_text("libexec/genpipe/%s", name);
    char *path = installed_path(relative);
    free(relative);
    return path;
}
