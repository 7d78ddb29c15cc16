#include "lib/rewrites.h"

const Rewrite s2s_rewrites[] = {
    {"load", OPTIONAL, "a load goes through its argument's surface"},
    {"store", OPTIONAL, "the same for a store"},
    {"atomic", OPTIONAL, "the same for a 32-bit atomic"},
    {"offset", ALWAYS, "an address is computed in 32 bits"},
    {"buffer-offset", ALWAYS, "a sum starts from the runtime's hidden offset"},
    {"surface-space", ALWAYS, "a surface gets an address space"},
    {"kept", ALWAYS, "an access keeps its 64-bit address"},
    {0},
};
