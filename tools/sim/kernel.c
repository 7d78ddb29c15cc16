#include "tools/sim/kernel.h"

#include "tools/sim/bits.h"
#include "tools/sim/decode.h"
#include "tools/sim/rules.h"

#include <stdio.h>

enum { COMPACTED_BIT = 29 };

/* A launch gives no length, so take all up to the first zero opcode or unmapped page. */
static Bytes read_code(Pages *pages, uint64_t address)
{
    Bytes code = {0};
    uint8_t bytes[2 * CODE_UNIT];
    while (virtual_read(pages, address + code.count, bytes, CODE_UNIT) && bytes[0]) {
        size_t size = load_dword(bytes) >> COMPACTED_BIT & 1 ? CODE_UNIT : 2 * CODE_UNIT;
        if (!virtual_read(pages, address + code.count, bytes, size))
            break;
        bytes_append(&code, bytes, size);
    }
    return code;
}

static bool falls_through(const KernelView *view, int32_t offset)
{
    Opcode opcode = kv_get_opcode(view, offset);
    if (opcode == OP_JMPI || opcode == OP_RET)
        return kv_get_predicate(view, offset);
    return !kv_has_inst_opt(view, offset, IGA_END_OF_THREAD);
}

/* FNV-1a of the code, less whatever lies in memory behind the last instruction that can run. */
static uint64_t hash_code(const Kernel *kernel)
{
    int32_t end = 0;
    for (int32_t furthest = 0, size;
         end <= furthest && (size = kv_get_inst_size(kernel->view, end)); end += size) {
        int32_t targets[3] = {0};
        kv_get_inst_targets(kernel->view, end, targets);
        targets[2] = falls_through(kernel->view, end) ? end + size : 0;
        for (size_t i = 0; i < COUNT_OF(targets); i++)
            furthest = MAX(furthest, targets[i]);
    }
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t i = 0; i < MIN((size_t)end, kernel->code.count); i++)
        hash = (hash ^ kernel->code.items[i]) * 0x100000001b3;
    return hash;
}

static void kernel_release(Kernel *kernel)
{
    kv_delete(kernel->view);
    free(kernel->code.items);
    free((void *)kernel->decoded);
    arena_release(&kernel->arena);
}

void kernel_cache_release(KernelCache *cache)
{
    for (size_t i = 0; i < COUNT_OF(cache->kernels); i++)
        kernel_release(&cache->kernels[i]);
}

/* The runtime starts each kernel on a page, and may enter it behind its prologue. */
static Bytes read_kernel(Pages *pages, uint64_t address, uint32_t *entry)
{
    *entry = address % PAGE_BYTES;
    Bytes code = read_code(pages, address - *entry);
    if (code.count > *entry)
        return code;
    free(code.items);
    *entry = 0;
    return read_code(pages, address);
}

Kernel *kernel_load(KernelCache *cache, const Model *model, Pages *pages, uint64_t address,
                    uint32_t *entry)
{
    Bytes code = read_kernel(pages, address, entry);
    for (Kernel *known = cache->kernels; known < cache->kernels + COUNT_OF(cache->kernels); known++)
        if (code.count && known->code.count == code.count &&
            !memcmp(known->code.items, code.items, code.count)) {
            free(code.items);
            return known;
        }

    Kernel *kernel = &cache->kernels[cache->next++ % COUNT_OF(cache->kernels)];
    kernel_release(kernel);
    *kernel = (Kernel){
        .code = code,
        /* Bytes that do not decode are a fault only if they run. */
        .view = kv_create(model->iga_platform, code.items, code.count, NULL, NULL, 0, 0),
        .decoded = NEW_ARRAY(const Instruction *, code.count / CODE_UNIT + 1),
    };
    kernel->hash = hash_code(kernel);
    return kernel;
}

const char *kernel_decode(Kernel *kernel, const Model *model, uint32_t offset)
{
    if (offset >= kernel->code.count || !kv_get_inst_size(kernel->view, offset))
        return "unknown instruction: no instruction starts here";
    Instruction *instruction = ARENA_ARRAY(&kernel->arena, Instruction, 1);
    const char *broken = decode_instruction(kernel->view, offset, model, instruction);
    if (!broken)
        broken = broken_rule(model, instruction);
    for (uint32_t size = CODE_UNIT; size <= MIN(2 * CODE_UNIT, offset); size += CODE_UNIT) {
        const Instruction *before = kernel->decoded[(offset - size) / CODE_UNIT];
        if (before && before->size == size && before->is_atomic)
            instruction->follows = before;
    }
    if (!broken && instruction->follows && instruction->kind != KIND_MATRIX)
        broken = "scoreboard rule: a dpas must follow an Atomic one";
    if (!broken)
        kernel->decoded[offset / CODE_UNIT] = instruction;
    return broken;
}

static const char *name_label(int32_t offset, void *name)
{
    sprintf(name, "%#x", offset);
    return name;
}

void kernel_describe(const Kernel *kernel, uint32_t offset, char *text, size_t size)
{
    char label[16];
    kv_get_inst_syntax(kernel->view, offset, text, size, 0, name_label, label);
    char *to = text;
    for (const char *from = text; *from && *from != '/' && *from != '\n'; from++)
        if (*from != ' ' || (to > text && to[-1] != ' '))
            *to++ = *from;
    if (to > text && to[-1] == ' ')
        to--;
    *to = '\0';
}
