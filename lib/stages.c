#include "lib/stages.h"

#include "lib/device.h"
#include "lib/process.h"

#include <string.h>

enum {
    PREPARED = 1 << STAGE_PREP,
    EXPANDED = PREPARED | 1 << STAGE_PRINTF | 1 << STAGE_INTRIN,
    LOWERED = EXPANDED | 1 << STAGE_LOWER,
};

const Stage stages[STAGE_COUNT] = {
    [STAGE_PREP] = {"prep", "link builtins, inline everything into the kernels, simplify", 0, ""},
    [STAGE_S2S] = {"s2s", "turn 64-bit addresses into a surface and an offset", PREPARED,
                   "load store atomic"},
    [STAGE_PRINTF] = {"printf", "turn printf calls into writes to the runtime's buffer", PREPARED,
                      ""},
    [STAGE_INTRIN] = {"intrin", "expand memcpy, memmove, memset and funnel shifts", PREPARED, ""},
    [STAGE_LOWER] = {"lower", "make every type and operation legal for the device", EXPANDED,
                     "divide-constant"},
    [STAGE_MATCH] = {"match", "select Gen operations and modifiers", LOWERED,
                     "mad mad-int add3 bfn src-mod not-mod narrow-operand shift-count sat-float "
                     "rsqrt mem-address"},
    [STAGE_EMIT] = {"emit", "allocate registers and write the zebin", LOWERED, ""},
};

char *parse_disabled(const char *list)
{
    char *ids = format_text("%s", list);
    for (char *rest = ids, *id; (id = strsep(&rest, ","));) {
        int stage = 0;
        while (stage < STAGE_COUNT && (strchr(id, ' ') || !has_word(stages[stage].optional, id)))
            stage++;
        if (stage == STAGE_COUNT)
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
