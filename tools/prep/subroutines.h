#pragma once

/* Fails on recursion, and where even then a kernel would be too large to compile. */
void keep_subroutines(void);
