/* clGetKernelArgInfo. A zebin describes its kernels' arguments in .ze_info, under
 * kernels_misc_info, but Intel's runtime (22.43) never reads that part, and crashes when asked. So
 * we answer. */
#include "tools/layer/layer.h"

#include <string.h>
#include <yaml.h>

typedef struct {
    const char *word;
    cl_uint value;
} Qualifier;

/* The last row of each table is the value when no word appears. */
static const Qualifier address_qualifiers[] = {
    {"global", CL_KERNEL_ARG_ADDRESS_GLOBAL},
    {"local", CL_KERNEL_ARG_ADDRESS_LOCAL},
    {"constant", CL_KERNEL_ARG_ADDRESS_CONSTANT},
    {NULL, CL_KERNEL_ARG_ADDRESS_PRIVATE},
};

static const Qualifier access_qualifiers[] = {
    {"read_only", CL_KERNEL_ARG_ACCESS_READ_ONLY},
    {"write_only", CL_KERNEL_ARG_ACCESS_WRITE_ONLY},
    {"read_write", CL_KERNEL_ARG_ACCESS_READ_WRITE},
    {NULL, CL_KERNEL_ARG_ACCESS_NONE},
};

static const Qualifier type_qualifiers[] = {
    {"const", CL_KERNEL_ARG_TYPE_CONST},       {"restrict", CL_KERNEL_ARG_TYPE_RESTRICT},
    {"volatile", CL_KERNEL_ARG_TYPE_VOLATILE}, {"pipe", CL_KERNEL_ARG_TYPE_PIPE},
    {NULL, CL_KERNEL_ARG_TYPE_NONE},
};

static cl_uint decode_qualifiers(const Qualifier *table, const char *text)
{
    cl_uint value = 0;
    for (; table->word; table++)
        if (strstr(text, table->word))
            value |= table->value;
    return value ? value : table->value;
}

/* The lookups pass a missing node on as NULL. */

static const char *text_of(const yaml_node_t *node)
{
    return node && node->type == YAML_SCALAR_NODE ? (const char *)node->data.scalar.value : "";
}

static yaml_node_t *member(yaml_document_t *document, const yaml_node_t *map, const char *key)
{
    if (!map || map->type != YAML_MAPPING_NODE)
        return NULL;
    for (yaml_node_pair_t *pair = map->data.mapping.pairs.start; pair < map->data.mapping.pairs.top;
         pair++)
        if (!strcmp(text_of(yaml_document_get_node(document, pair->key)), key))
            return yaml_document_get_node(document, pair->value);
    return NULL;
}

/* The element of `list` whose `key` is `value`. */
static yaml_node_t *element(yaml_document_t *document, const yaml_node_t *list, const char *key,
                            const char *value)
{
    if (!list || list->type != YAML_SEQUENCE_NODE)
        return NULL;
    for (yaml_node_item_t *item = list->data.sequence.items.start;
         item < list->data.sequence.items.top; item++) {
        yaml_node_t *node = yaml_document_get_node(document, *item);
        if (!strcmp(text_of(member(document, node, key)), value))
            return node;
    }
    return NULL;
}

typedef struct {
    const char *kernel;
    cl_uint index;
    cl_kernel_arg_info name;
    Reply reply;
} Question;

static yaml_node_t *find_argument(yaml_document_t *document, const Question *question)
{
    char index[sizeof "4294967295"];
    snprintf(index, sizeof index, "%u", question->index);
    yaml_node_t *kernels =
        member(document, yaml_document_get_root_node(document), "kernels_misc_info");
    yaml_node_t *kernel = element(document, kernels, "name", question->kernel);
    return element(document, member(document, kernel, "args_info"), "index", index);
}

/* The type's size follows its name: "float*;8". */
static cl_int reply_type_name(Reply reply, const char *text)
{
    char *name = strndup(text, strcspn(text, ";"));
    cl_int status = name ? reply_text(reply, name) : CL_OUT_OF_HOST_MEMORY;
    free(name);
    return status;
}

static cl_int answer_from_document(yaml_document_t *document, const Question *question)
{
    const yaml_node_t *argument = find_argument(document, question);
    if (!argument)
        return CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
#define FIELD(key) text_of(member(document, argument, key))
    Reply reply = question->reply;
    switch (question->name) {
    case CL_KERNEL_ARG_NAME:
        return *FIELD("name") ? reply_text(reply, FIELD("name")) : CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
    case CL_KERNEL_ARG_TYPE_NAME: return reply_type_name(reply, FIELD("type_name"));
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
        return reply_uint(reply, decode_qualifiers(address_qualifiers, FIELD("address_qualifier")));
    case CL_KERNEL_ARG_ACCESS_QUALIFIER:
        return reply_uint(reply, decode_qualifiers(access_qualifiers, FIELD("access_qualifier")));
    case CL_KERNEL_ARG_TYPE_QUALIFIER: {
        cl_bitfield bits = decode_qualifiers(type_qualifiers, FIELD("type_qualifiers"));
        return reply_bytes(reply, &bits, sizeof bits);
    }
    default: return CL_INVALID_VALUE;
    }
}

/* Applications ask about every argument of every kernel, so the last text stays parsed. The lock
 * guards it. Gives NULL if it is not YAML. */
static yaml_document_t *parse(Blob text)
{
    static Blob parsed;
    static yaml_document_t document;
    if (parsed.data && parsed.size == text.size && !memcmp(parsed.data, text.data, text.size))
        return &document;
    if (parsed.data)
        yaml_document_delete(&document);
    free(parsed.data);
    parsed = (Blob){0};

    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser))
        return NULL;
    Blob copy = copy_blob(text.data, text.size);
    yaml_parser_set_input_string(&parser, text.data, strnlen((char *)text.data, text.size));
    if (copy.data && yaml_parser_load(&parser, &document))
        parsed = copy;
    else
        free(copy.data);
    yaml_parser_delete(&parser);
    return parsed.data ? &document : NULL;
}

static cl_int answer_from_binary(Blob binary, const Question *question)
{
    Blob text = zebin_metadata(binary);
    lock_programs();
    yaml_document_t *document = text.size ? parse(text) : NULL;
    cl_int status =
        document ? answer_from_document(document, question) : CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
    unlock_programs();
    return status;
}

/* Any device's binary will do: a kernel has the same signature on all. */
static cl_int answer_from_program(cl_program program, const Question *question)
{
    cl_uint count;
    cl_int status =
        runtime->clGetProgramInfo(program, CL_PROGRAM_NUM_DEVICES, sizeof count, &count, NULL);
    if (status)
        return status;
    size_t sizes[count];
    status = runtime->clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, NULL);
    if (status)
        return status;
    unsigned char *binaries[count];
    memset(binaries, 0, sizeof binaries);
    binaries[0] = malloc(sizes[0] + 1);
    if (!binaries[0])
        return CL_OUT_OF_HOST_MEMORY;
    status =
        runtime->clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binaries, binaries, NULL);
    if (!status)
        status = answer_from_binary((Blob){binaries[0], sizes[0]}, question);
    free(binaries[0]);
    return status;
}

static cl_int CL_API_CALL get_argument_info(cl_kernel kernel, cl_uint index,
                                            cl_kernel_arg_info name, size_t room, void *value,
                                            size_t *size)
{
    cl_uint count;
    cl_program program;
    size_t name_size;
    if (runtime->clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL) ||
        runtime->clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof program, &program, NULL) ||
        runtime->clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, 0, NULL, &name_size))
        return CL_INVALID_KERNEL;
    if (index >= count)
        return CL_INVALID_ARG_INDEX;
    char *function = malloc(name_size);
    if (!function)
        return CL_OUT_OF_HOST_MEMORY;
    cl_int status =
        runtime->clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, name_size, function, NULL);
    if (!status)
        status =
            answer_from_program(program, &(Question){function, index, name, {room, value, size}});
    free(function);
    return status;
}

void install_arguments(cl_icd_dispatch *table)
{
    table->clGetKernelArgInfo = get_argument_info;
}
