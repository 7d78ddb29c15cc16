#include "lib/rewrites.h"

const Rewrite match_rewrites[] = {
    {"mad", OPTIONAL, "a pattern becomes a Gen operation"},
    {"mad-int", OPTIONAL, "a pattern becomes a Gen operation"},
    {"add3", OPTIONAL, "a pattern becomes a Gen operation"},
    {"bfn", OPTIONAL, "a pattern becomes a Gen operation"},
    {"src-mod", OPTIONAL, "a pattern becomes a Gen operation"},
    {"not-mod", OPTIONAL, "a pattern becomes a Gen operation"},
    {"narrow-operand", OPTIONAL, "a pattern becomes a Gen operation"},
    {"shift-count", OPTIONAL, "a pattern becomes a Gen operation"},
    {"sat-float", OPTIONAL, "a pattern becomes a Gen operation"},
    {"rsqrt", OPTIONAL, "a pattern becomes a Gen operation"},
    {"mem-address", OPTIONAL, "a pattern becomes a Gen operation"},
    {0},
};
