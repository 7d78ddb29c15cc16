#pragma once

#include <stdbool.h>

/* Fails on recursion, and where even then a kernel would be too large to compile. */
void keep_subroutines(bool keeps_any);
