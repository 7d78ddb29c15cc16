#include "lib/build_options.h"

#include "lib/memory.h"

#include <string.h>

enum {
    PREPROCESSOR = OPTION_FOR_CLANG | OPTION_HAS_VALUE,
    UNSAFE_MATH = OPTION_FOR_CLANG | OPTION_CONTRACTS | OPTION_UNSIGNED_ZEROS | OPTION_UNSAFE,
};

static const BuildOption options[] = {
    {"-D", PREPROCESSOR},
    {"-U", PREPROCESSOR},
    {"-I", PREPROCESSOR},
    {"-w", OPTION_FOR_CLANG},
    {"-Werror", OPTION_FOR_CLANG},
    {"-cl-std=CL1.0", OPTION_FOR_CLANG},
    {"-cl-std=CL1.1", OPTION_FOR_CLANG},
    {"-cl-std=CL1.2", OPTION_FOR_CLANG},
    {"-cl-std=CL2.0", OPTION_FOR_CLANG},
    {"-cl-std=CL3.0", OPTION_FOR_CLANG},
    {"-cl-single-precision-constant", OPTION_FOR_CLANG},
    {"-cl-fp32-correctly-rounded-divide-sqrt", OPTION_FOR_CLANG | OPTION_EXACT},
    {"-cl-denorms-are-zero", OPTION_FLUSHES},
    {"-cl-mad-enable", OPTION_FOR_CLANG | OPTION_CONTRACTS},
    {"-cl-no-signed-zeros", OPTION_FOR_CLANG | OPTION_UNSIGNED_ZEROS},
    {"-cl-unsafe-math-optimizations", UNSAFE_MATH},
    {"-cl-finite-math-only", OPTION_FOR_CLANG | OPTION_FINITE},
    {"-cl-fast-relaxed-math", UNSAFE_MATH | OPTION_FINITE},
    {"-cl-uniform-work-group-size", OPTION_FOR_CLANG | OPTION_UNIFORM_GROUPS},
    {"-cl-intel-greater-than-4GB-buffer-required", OPTION_LARGE_BUFFERS},
    {"-g", OPTION_LINES},
    /* These only allow something, or ask for what is done anyway. */
    {"-cl-kernel-arg-info", 0},
    {"-cl-opt-disable", 0},
    {"-cl-strict-aliasing", 0},
    {"-cl-no-subgroup-ifp", 0},
};

const BuildOption *find_build_option(const char *word)
{
    for (const BuildOption *option = options; option < options + COUNT_OF(options); option++)
        if (!strncmp(word, option->name, strlen(option->name)) &&
            (option->effects & OPTION_HAS_VALUE || !word[strlen(option->name)]))
            return option;
    return NULL;
}
