/* The runtime prints on the host, and follows each format and each %s as a host pointer. */
#pragma once

#include "lib/ir/ir.h"

#define REAL_CONVERSIONS "aAeEfFgG"

/* The letter of the format's next conversion, which is passed, or 0 at its end. */
char next_conversion(const char **format);
unsigned conversion_count(const char *format);

Value without_casts(Value pointer);

/* The text that `pointer` is known to point at, or NULL. */
const char *known_string(Value pointer);

/* The host address, as an i64, of a copy of `text`. */
Value host_text(const char *text, bool is_format);

/* The same for the string literal that `pointer` points into when the kernel runs. A pointer to
 * anything else gives an empty string. */
Value host_string(Value pointer, bool is_format);

/* How many conversions that string has, as an i32, and the most that it can have. */
Value count_conversions(Value pointer, unsigned *most);
