/* What flows between stages: a payload (bitcode or a zebin), then the YAML reports so far. */
#pragma once

#include "lib/memory.h"

enum { WRAPPER_MAGIC = 0x0B17C0DE };

typedef struct {
    const uint8_t *data;
    size_t size;
} Span;

typedef struct {
    enum { STREAM_BITCODE, STREAM_ZEBIN } kind;
    Span payload, reports;
} Stream;

/* Bare or wrapped. */
bool is_bitcode(const Bytes *input);

/* Takes bare bitcode, a stream or a zebin apart, and fails on anything else. */
Stream stream_split(const Bytes *input);

/* Fails unless they are YAML to which another document can be added. */
void check_reports(Span reports);

/* Wraps the bitcode so that LLVM's tools read the result as it is. */
Bytes stream_join(Span bitcode, const Bytes *reports);
