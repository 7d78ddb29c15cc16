/* OpenCL's build options, which cc, link and the layer each take their share of. */
#pragma once

typedef enum {
    OPTION_FOR_CLANG = 1 << 0,
    OPTION_HAS_VALUE = 1 << 1, /* in the same word or in the next */
    OPTION_LARGE_BUFFERS = 1 << 2,
    OPTION_LINES = 1 << 3,

    /* What an option does to code that is already IR. */
    OPTION_FLUSHES = 1 << 4,
    OPTION_CONTRACTS = 1 << 5,
    OPTION_UNSIGNED_ZEROS = 1 << 6,
    OPTION_FINITE = 1 << 7,
    OPTION_UNSAFE = 1 << 8,
    OPTION_EXACT = 1 << 9, /* division and square root */
    OPTION_UNIFORM_GROUPS = 1 << 10,
    OPTION_CHANGES_IR = ~(OPTION_FLUSHES - 1),
} OptionEffect;

typedef struct {
    const char *name;
    int effects;
} BuildOption;

/* The option that a word is, or starts with its value; else NULL. */
const BuildOption *find_build_option(const char *word);
