#include "lib/rewrites.h"

const Rewrite printf_rewrites[] = {
    {"call", ALWAYS, "a call reserves a record and fills it"},
    {"overflow", ALWAYS, "a call returns -1 if the buffer is full"},
    {"to-buffer", ALWAYS, "a call writes its record to the caller's own buffer"},
    {"format", ALWAYS, "a format becomes an address on the host"},
    {"arg-scalar", ALWAYS, "a number gets a tag"},
    {"arg-vector", ALWAYS, "a vector gets a tag and a count"},
    {"arg-string", ALWAYS, "a string becomes an address on the host"},
    {"arg-pointer", ALWAYS, "a pointer gets a tag"},
    {"arg-half", ALWAYS, "a half is printed as a float"},
    {"arg-demote", ALWAYS, "so is a double, on a device without them"},
    {"excess-args", ALWAYS, "arguments beyond the conversions are dropped"},
    {0},
};
