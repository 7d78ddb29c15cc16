#include "lib/rewrites.h"

const Rewrite s2s_rewrites[] = {
    {"load", OPTIONAL, "a load goes through its argument's surface"},
    {"store", OPTIONAL, "the same for a store"},
    {"block-read", OPTIONAL, "the same for a sub-group's block read"},
    {"block-write", OPTIONAL, "the same for its block write"},
    {"atomic", OPTIONAL, "the same for a 32-bit atomic"},
    {"no-gep", OPTIONAL, "the same for an access at the argument itself"},
    {"offset", ALWAYS, "an address is computed in 32 bits"},
    {"buffer-offset", OPTIONAL, "a sum starts from the runtime's hidden offset"},
    {"buffer-offset-elided", OPTIONAL, "it starts from 0, as no index is negative"},
    {"assume-positive", ALWAYS, "it starts from 0, on the word of --assume-positive"},
    {"invariant", OPTIONAL, "a load is marked that no store can affect"},
    {"surface-space", ALWAYS, "a surface gets an address space"},
    {"non-arg-load", OPTIONAL, "the kernel loads through a pointer of unknown origin"},
    {"non-arg-store", OPTIONAL, "it stores through one"},
    {"non-arg-atomic", OPTIONAL, "it has an atomic on one"},
    {"kept", ALWAYS, "an access keeps its 64-bit address"},
    {0},
};
