#include "lib/ir/kernel.h"
#include "tools/emit/payload.h"
#include "tools/emit/zebin.h"

#include <string.h>

static const char *const space_names[] = {[SPACE_PRIVATE] = "private",
                                          [SPACE_GLOBAL] = "global",
                                          [SPACE_CONSTANT] = "constant",
                                          [SPACE_LOCAL] = "local"};

static void write_sizes(Yaml *yaml, const char *key, Value kernel, const char *name)
{
    uint64_t sizes[3];
    if (kernel_numbers(kernel, name, sizes) != 3)
        return;
    yaml_begin_list(yaml, key, YAML_FLOW);
    for (int i = 0; i < 3; i++)
        yaml_number(yaml, NULL, sizes[i]);
    yaml_end_list(yaml);
}

static void write_type_hint(Yaml *yaml, Value hint, bool is_signed)
{
    static const char *const integers[] = {"char", "short", "int", "long"};
    static const char *const reals[] = {"", "half", "float", "double"};
    Type type = type_of(hint);
    bool is_integer = LLVMGetTypeKind(scalar_type(type)) == LLVMIntegerTypeKind;
    unsigned row = __builtin_ctz(MAX(bit_width(type), 8) / 8) % COUNT_OF(integers);
    char *name = format_text("%s%s%.0u", is_integer && !is_signed ? "u" : "",
                             is_integer ? integers[row] : reals[row],
                             lane_count(type) > 1 ? lane_count(type) : 0);
    yaml_text(yaml, "vec_type_hint", name);
    free(name);
}

static void write_attributes(Yaml *yaml, Value kernel)
{
    static const char *const sizes[] = {"reqd_work_group_size", "work_group_size_hint"};
    Value hint = metadata_operand(kernel, "vec_type_hint", 0);
    Value is_signed = metadata_operand(kernel, "vec_type_hint", 1);
    uint64_t lanes[3];
    bool has_lanes = kernel_numbers(kernel, "intel_reqd_sub_group_size", lanes);
    if (!is_signed && !has_lanes && !metadata_operand(kernel, sizes[0], 2) &&
        !metadata_operand(kernel, sizes[1], 2))
        return;
    yaml_begin_map(yaml, "user_attributes", YAML_BLOCK);
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        write_sizes(yaml, sizes[i], kernel, sizes[i]);
    if (has_lanes)
        yaml_number(yaml, "intel_reqd_sub_group_size", lanes[0]);
    if (hint && is_signed)
        write_type_hint(yaml, hint, is_constant(is_signed, 1));
    yaml_end_map(yaml);
}

static void write_environment(Yaml *yaml, const Kernel *kernel)
{
    yaml_begin_map(yaml, "execution_env", YAML_BLOCK);
    yaml_number(yaml, "simd_size", kernel->is_explicit ? 1 : kernel->simd);
    yaml_number(yaml, "grf_count", kernel->grf_count);
    if (ir.device->loads_own_payload) {
        yaml_number(yaml, "inline_data_payload_size", kernel->payload_bytes ? GRF_BYTES : 0);
        yaml_number(yaml, "offset_to_skip_per_thread_data_load", kernel->second_entry);
    }
    yaml_number(yaml, "barrier_count", kernel->has_barrier);
    yaml_number(yaml, "slm_size", kernel->local_bytes);
    yaml_boolean(yaml, "has_global_atomics", kernel->has_global_atomics);
    if (kernel->has_image_fence)
        yaml_boolean(yaml, "has_fence_for_image_access", true);
    if (kernel->has_dpas)
        yaml_boolean(yaml, "has_dpas", true);
    if (kernel->required_simd && !kernel->is_explicit)
        yaml_number(yaml, "required_sub_group_size", kernel->required_simd);
    yaml_boolean(yaml, "subgroup_independent_forward_progress", true);
    write_sizes(yaml, "required_work_group_size", kernel->function, "reqd_work_group_size");
    yaml_end_map(yaml);
}

static void begin_argument(Yaml *yaml, const char *type, uint32_t offset, uint32_t size)
{
    yaml_begin_map(yaml, NULL, YAML_BLOCK);
    yaml_text(yaml, "arg_type", type);
    yaml_number(yaml, "offset", offset);
    yaml_number(yaml, "size", size);
}

static const char *access_type(char letter)
{
    return letter == READS_AND_WRITES ? "readwrite"
           : letter == ONLY_WRITES    ? "writeonly"
                                      : "readonly";
}

/* On Xe-LP the runtime lets L1 cache a buffer that is only read, and no store invalidates that. So
 * it is not told if the same buffer may come as an argument that is written. */
static char buffer_access(Value kernel, unsigned index)
{
    const char *letters = get_text_attribute(kernel, ACCESS_ATTRIBUTE);
    if (index >= strlen(letters) || is_explicit(kernel))
        return READS_AND_WRITES;
    bool is_alone = LLVMGetEnumAttributeAtIndex(kernel, index + 1, attribute_kind("noalias")) ||
                    (!strchr(letters, ONLY_WRITES) && !strchr(letters, READS_AND_WRITES));
    return letters[index] == ONLY_READS && !is_alone ? READS_AND_WRITES : letters[index];
}

/* Leaves the entry open. */
static void begin_object(Yaml *yaml, Value kernel, unsigned index)
{
    const ObjectKind *kind = object_kind(kernel, index);
    begin_argument(yaml, "arg_bypointer", 0, 0);
    yaml_number(yaml, "arg_index", index);
    yaml_text(yaml, "addrmode", "stateful");
    yaml_text(yaml, "addrspace", kind->axes ? "image" : "sampler");
    yaml_text(yaml, "access_type", access_type(object_access(kernel, index)));
    yaml_text(yaml, kind->axes ? "image_type" : "sampler_type", kind->runtime_name);
}

static void write_pointer(Yaml *yaml, Value kernel, const PayloadEntry *entry, const char *mode)
{
    unsigned space = space_of(LLVMGetParam(kernel, entry->index));
    if (space == SPACE_PRIVATE || space > SPACE_LOCAL)
        fail_at(kernel, "argument %u must point to global, constant or local memory", entry->index);
    begin_argument(yaml, "arg_bypointer", entry->offset, entry->size);
    yaml_number(yaml, "arg_index", entry->index);
    yaml_text(yaml, "addrmode", space == SPACE_LOCAL ? "slm" : mode);
    yaml_text(yaml, "addrspace", space_names[space]);
    yaml_text(
        yaml, "access_type",
        access_type(space == SPACE_CONSTANT ? ONLY_READS : buffer_access(kernel, entry->index)));
    if (space == SPACE_LOCAL) {
        LLVMAttributeRef align = parameter_attribute(kernel, entry->index, "align");
        uint64_t alignment = align ? LLVMGetEnumAttributeValue(align) : LARGEST_ALIGNMENT;
        if (alignment > LARGEST_ALIGNMENT)
            fail_at(kernel, "argument %u: the runtime aligns local memory to at most %d bytes",
                    entry->index, LARGEST_ALIGNMENT);
        yaml_number(yaml, "slm_alignment", MAX(alignment, 16));
    }
    yaml_end_map(yaml);
}

static void write_entry(Yaml *yaml, Value kernel, const PayloadEntry *entry)
{
    static const char *const facts[IMAGE_FACTS] = {"image_width",
                                                   "image_height",
                                                   "image_depth",
                                                   "image_array_size",
                                                   "image_channel_data_type",
                                                   "image_channel_order",
                                                   "sampler_snap_wa",
                                                   "sampler_normalized",
                                                   "sampler_address"};
    bool is_own = entry->kind == GEN_ARGUMENT, is_fact = entry->kind == GEN_IMAGE_INFO;
    if (is_own && is_pointer_argument(kernel, entry->index)) {
        write_pointer(yaml, kernel, entry, "stateless");
        return;
    }
    begin_argument(yaml,
                   is_own    ? "arg_byvalue"
                   : is_fact ? facts[entry->source_offset]
                             : hidden_arguments[entry->kind].name,
                   entry->offset, entry->size);
    if (is_own || is_fact || entry->kind == GEN_BUFFER_OFFSET)
        yaml_number(yaml, "arg_index", entry->index);
    if (is_own)
        yaml_number(yaml, "source_offset", entry->source_offset);
    yaml_end_map(yaml);
}

static void write_stateful_arguments(Yaml *yaml, const Kernel *kernel)
{
    FOR_EACH (argument, kernel->surfaces)
        if (object_kind(kernel->function, *argument)) {
            begin_object(yaml, kernel->function, *argument);
            yaml_end_map(yaml);
        } else {
            write_pointer(yaml, kernel->function, &(PayloadEntry){.index = *argument}, "stateful");
        }
    FOR_EACH (handle, kernel->samplers)
        if (!(*handle & INLINE_SAMPLER)) {
            begin_object(yaml, kernel->function, *handle);
            yaml_number(yaml, "sampler_index", handle - kernel->samplers.items);
            yaml_end_map(yaml);
        }
}

/* They follow the arguments' samplers. */
static void write_inline_samplers(Yaml *yaml, const Kernel *kernel)
{
    enum { NORMALIZED = 1, ADDRESSING = 0xE, LINEAR = 0x20 };
    static const char *const modes[] = {"none", "clamp_edge", "clamp_border", "repeat", "mirror"};
    if (!kernel->samplers.count || !(LAST(kernel->samplers) & INLINE_SAMPLER))
        return;
    yaml_begin_list(yaml, "inline_samplers", YAML_BLOCK);
    FOR_EACH (handle, kernel->samplers) {
        unsigned mode = (*handle & ADDRESSING) / 2;
        if (!(*handle & INLINE_SAMPLER))
            continue;
        if (mode >= COUNT_OF(modes))
            fail_at(kernel->function, "a sampler has no valid addressing mode");
        yaml_begin_map(yaml, NULL, YAML_BLOCK);
        yaml_number(yaml, "sampler_index", handle - kernel->samplers.items);
        yaml_text(yaml, "addrmode", modes[mode]);
        yaml_text(yaml, "filtermode", *handle & LINEAR ? "linear" : "nearest");
        yaml_boolean(yaml, "normalized", *handle & NORMALIZED);
        yaml_end_map(yaml);
    }
    yaml_end_list(yaml);
}

/* The runtime's parser takes no empty list. */
static void write_arguments(Yaml *yaml, const Kernel *kernel)
{
    if (kernel->payload.count || LLVMCountParams(kernel->function)) {
        yaml_begin_list(yaml, "payload_arguments", YAML_BLOCK);
        write_stateful_arguments(yaml, kernel);
        FOR_EACH (entry, kernel->payload)
            write_entry(yaml, kernel->function, entry);
        yaml_end_list(yaml);
    }
    yaml_begin_list(yaml, "per_thread_payload_arguments", YAML_BLOCK);
    if (kernel->is_explicit)
        begin_argument(yaml, "packed_local_ids", 0, 3 * sizeof(uint16_t));
    else
        begin_argument(yaml, "local_id", 0, payload_start(kernel, kernel->simd) - GRF_BYTES);
    yaml_end_map(yaml);
    yaml_end_list(yaml);
    if (!kernel->surfaces.count)
        return;
    yaml_begin_list(yaml, "binding_table_indices", YAML_BLOCK);
    FOR_EACH (argument, kernel->surfaces) {
        yaml_begin_map(yaml, NULL, YAML_BLOCK);
        yaml_number(yaml, "bti_value", argument - kernel->surfaces.items);
        yaml_number(yaml, "arg_index", *argument);
        yaml_end_map(yaml);
    }
    yaml_end_list(yaml);
}

/* Without these, the runtime makes all shared memory resident for a kernel that may follow
 * pointers. */
static void write_indirect_accesses(Yaml *yaml, const Kernel *kernel)
{
    static const struct {
        const char *key, *attribute;
    } kinds[] = {
        {"has_non_kernel_arg_load", "gen.non-arg-load"},
        {"has_non_kernel_arg_store", "gen.non-arg-store"},
        {"has_non_kernel_arg_atomic", "gen.non-arg-atomic"},
    };
    yaml_begin_list(yaml, "experimental_properties", YAML_BLOCK);
    yaml_begin_map(yaml, NULL, YAML_BLOCK);
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        yaml_number(yaml, kinds[i].key,
                    kernel->levels || kernel->is_explicit ||
                        strcmp(get_text_attribute(kernel->function, kinds[i].attribute), "0") != 0);
    yaml_end_map(yaml);
    yaml_end_list(yaml);
}

static bool has_kernels(void)
{
    return kernel_from(LLVMGetFirstFunction(ir.module));
}

static Bytes document;

Yaml *begin_ze_info(void)
{
    Yaml *yaml = yaml_open(&document);
    yaml_begin_map(yaml, NULL, YAML_BLOCK);
    yaml_text(yaml, "version", ZE_INFO_VERSION);
    if (has_kernels())
        yaml_begin_list(yaml, "kernels", YAML_BLOCK);
    return yaml;
}

void describe_kernel(Yaml *yaml, const Kernel *kernel)
{
    yaml_begin_map(yaml, NULL, YAML_BLOCK);
    yaml_text(yaml, "name", name_of(kernel->function));
    write_attributes(yaml, kernel->function);
    write_environment(yaml, kernel);
    write_arguments(yaml, kernel);
    write_inline_samplers(yaml, kernel);
    write_indirect_accesses(yaml, kernel);
    if (scratch_bytes(kernel)) {
        yaml_begin_list(yaml, "per_thread_memory_buffers", YAML_BLOCK);
        yaml_begin_map(yaml, NULL, YAML_BLOCK);
        yaml_text(yaml, "type", "scratch");
        yaml_text(yaml, "usage", "single_space");
        yaml_number(yaml, "size", scratch_bytes(kernel));
        yaml_end_map(yaml);
        yaml_end_list(yaml);
    }
    yaml_end_map(yaml);
}

/* What clGetKernelArgInfo answers. */
static void write_argument_info(Yaml *yaml, Value kernel, unsigned index)
{
    static const struct {
        const char *key, *metadata;
    } texts[] = {
        {"name", "kernel_arg_name"},
        {"access_qualifier", "kernel_arg_access_qual"},
        {"type_name", "kernel_arg_type"},
        {"type_qualifiers", "kernel_arg_type_qual"},
    };
    bool is_pointer = is_pointer_argument(kernel, index);
    const ObjectKind *object = object_kind(kernel, index);
    yaml_begin_map(yaml, NULL, YAML_BLOCK);
    yaml_number(yaml, "index", index);
    yaml_text(yaml, "address_qualifier",
              space_names[is_pointer               ? space_of(LLVMGetParam(kernel, index))
                          : object && object->axes ? SPACE_GLOBAL
                                                   : SPACE_PRIVATE]);
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        char *text = metadata_text(kernel, texts[i].metadata, index);
        if (text)
            yaml_text(yaml, texts[i].key, text);
        free(text);
    }
    yaml_end_map(yaml);
}

/* The runtime stops reading at kernels_misc_info, so that comes last. */
static void write_misc_info(Yaml *yaml)
{
    yaml_begin_list(yaml, "kernels_misc_info", YAML_BLOCK);
    FOR_KERNELS (kernel) {
        if (is_subroutine(kernel))
            continue;
        yaml_begin_map(yaml, NULL, YAML_BLOCK);
        yaml_text(yaml, "name", name_of(kernel));
        yaml_begin_list(yaml, "args_info", YAML_BLOCK);
        for (unsigned i = 0; i < LLVMCountParams(kernel); i++)
            write_argument_info(yaml, kernel, i);
        yaml_end_list(yaml);
        yaml_end_map(yaml);
    }
    yaml_end_list(yaml);
}

/* libyaml starts a list's items in the column of its key, and the runtime needs them further in. */
static Bytes indent_lists(const char *line)
{
    Bytes indented = {0};
    LIST(size_t) columns = {0};
    for (size_t length; *line; line += length) {
        size_t column = strspn(line, " ");
        bool is_item = !strncmp(line + column, "- ", 2);
        while (columns.count && LAST(columns) >= column)
            columns.count--;
        if (is_item)
            PUSH(columns, column);
        for (size_t i = 0; i < columns.count; i++)
            bytes_append(&indented, "  ", 2);
        length = strcspn(line, "\n") + 1;
        bytes_append(&indented, line, length);
    }
    free(columns.items);
    return indented;
}

Bytes end_ze_info(Yaml *yaml)
{
    if (has_kernels()) {
        yaml_end_list(yaml);
        write_misc_info(yaml);
    }
    yaml_end_map(yaml);
    yaml_close(yaml);
    PUSH(document, '\0');
    return indent_lists((char *)document.items);
}
