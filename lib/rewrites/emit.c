#include "lib/rewrites.h"

const Rewrite emit_rewrites[] = {
    {"const-pool", ALWAYS, "a constant that cannot be an immediate is loaded once"},
    {0},
};
