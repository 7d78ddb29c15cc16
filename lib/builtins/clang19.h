/* What clang 19 lacks of the later ones. The Makefile puts it before every file of the library. */
#pragma once

#define __builtin_elementwise_minimumnum __builtin_elementwise_min
#define __builtin_elementwise_maximumnum __builtin_elementwise_max
#define __builtin_elementwise_fshr(high, low, count)                                               \
    ((high) << 1 << (~(count) & (8 * sizeof(low) - 1)) | (low) >> ((count) & (8 * sizeof(low) - 1)))

#pragma clang diagnostic ignored "-Watomic-alignment" /* they are instructions all the same */
