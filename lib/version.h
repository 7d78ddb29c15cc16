#pragma once

#include "lib/fail.h"

#include <stdio.h>

#define GENPIPE_VERSION "0.2.0"

static inline _Noreturn void print_version(void)
{
    puts("genpipe " GENPIPE_VERSION);
    finish_printing();
}
