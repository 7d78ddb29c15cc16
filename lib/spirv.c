#include "lib/spirv.h"

#include <string.h>

enum { FIRST_VERSION = 0x10000, MINOR_SHIFT = 8, LARGEST_BOUND = 0x3FFFFF };

#define DAMAGED "the SPIR-V is truncated or damaged"

bool is_spirv(Span bytes)
{
    return bytes.size >= sizeof(uint32_t) && !memcmp(bytes.data, &SpvMagicNumber, sizeof(uint32_t));
}

const char *spirv_fault(Span module)
{
    const uint32_t *words = (const uint32_t *)module.data, *model = NULL;
    size_t count = module.size / sizeof *words;
    if (!is_spirv(module))
        return "the input is not SPIR-V";
    if (module.size % sizeof *words || count < SPIRV_HEADER_WORDS ||
        words[SPIRV_BOUND_WORD] > LARGEST_BOUND)
        return DAMAGED;
    if (words[1] - FIRST_VERSION > SPIRV_LAST_MINOR << MINOR_SHIFT)
        return "only the versions 1.0 to 1.4 of SPIR-V are supported";

    bool is_in_function = false;
    FOR_SPIRV (instruction, module) {
        SpvOp opcode = spirv_opcode(instruction);
        if (!spirv_length(instruction) || spirv_length(instruction) > words + count - instruction)
            return DAMAGED;
        if (opcode == SpvOpMemoryModel && spirv_length(instruction) == 3)
            model = instruction;
        if (opcode == SpvOpFunction || opcode == SpvOpFunctionEnd) {
            if (is_in_function == (opcode == SpvOpFunction))
                return DAMAGED;
            is_in_function = !is_in_function;
        }
    }
    if (!model || is_in_function)
        return DAMAGED;
    if (model[1] != SpvAddressingModelPhysical64 || model[2] != SpvMemoryModelOpenCL)
        return "the SPIR-V is not for a 64-bit OpenCL device";
    return NULL;
}
