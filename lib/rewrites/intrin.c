#include "lib/rewrites.h"

const Rewrite intrin_rewrites[] = {
    {"memcpy", ALWAYS, "a copy of constant length becomes chunks"},
    {"memcpy-i16", ALWAYS, "for 16-bit data, chunks of words"},
    {"memmove", ALWAYS, "a move becomes chunks too, in the direction that is safe"},
    {"memset", ALWAYS, "so does a fill"},
    {"memcpy-loop", ALWAYS, "a copy of variable length becomes a loop"},
    {"memmove-loop", ALWAYS, "so does a move"},
    {"memset-loop", ALWAYS, "so does a fill"},
    {"memmove-disjoint", ALWAYS, "a move between address spaces is a copy"},
    {"expect", ALWAYS, "expect is its first operand"},
    {"funnel-shift", ALWAYS, "a funnel shift becomes shifts"},
    {"rotate-kept", ALWAYS, "a rotation is left for the device's instruction"},
    {0},
};
