/* The words of a SPIR-V module. The layer uses this too, so nothing here exits. */
#pragma once

#include "lib/stream.h"

#include <spirv/unified1/spirv.h>

enum {
    SPIRV_HEADER_WORDS = 5,
    SPIRV_BOUND_WORD = 3, /* of the header: all ids are below it */
    SPIRV_LAST_MINOR = 4, /* llvm-spirv 15 reads versions 1.0 to 1.4 */
};

static inline SpvOp spirv_opcode(const uint32_t *instruction)
{
    return *instruction & SpvOpCodeMask;
}

static inline uint32_t spirv_length(const uint32_t *instruction)
{
    return *instruction >> SpvWordCountShift;
}

static inline uint32_t spirv_first_word(SpvOp opcode, uint32_t length)
{
    return length << SpvWordCountShift | opcode;
}

/* Walks a module in which spirv_fault has found nothing. */
#define FOR_SPIRV(instruction, module)                                                             \
    for (uint32_t *(instruction) = (uint32_t *)(module).data + SPIRV_HEADER_WORDS;                 \
         (const uint8_t *)(instruction) < (module).data + (module).size;                           \
         (instruction) += spirv_length(instruction))

bool is_spirv(Span bytes);

/* Why these bytes, aligned to a word, are not a whole module for a 64-bit OpenCL device; or NULL.
 * This checks the outline only, not what the instructions mean. */
const char *spirv_fault(Span module);
