/* Explicit-SIMD kernels. Each gets a wrapper with OpenCL's kind of arguments, so that the later
 * stages and the runtime need know only one kind. */
#include "lib/ir/access.h"
#include "lib/ir/build.h"
#include "lib/ir/kernel.h"
#include "tools/prep/prep.h"

#include <string.h>

#define KERNELS_METADATA "genx.kernels"

enum { ENTRY_FUNCTION, ENTRY_NAME, ENTRY_KINDS, ENTRY_LOCAL_BYTES, ENTRY_DESCRIPTIONS = 6 };
enum { KIND_GENERAL, KIND_SAMPLER, KIND_SURFACE };

typedef struct {
    Type type;
    const char *object, *access; /* as OpenCL C names them */
} Argument;

static Value node_operand(Value node, unsigned index)
{
    return node && LLVMIsAMDNode(node) && (int)index < LLVMGetNumOperands(node)
               ? operand(node, index)
               : NULL;
}

static uint64_t number_of(Value value)
{
    uint64_t number;
    return value && get_constant(value, &number) ? number : 0;
}

static char *parameter_text(Value function, unsigned index, const char *name)
{
    LLVMAttributeRef attribute =
        LLVMGetStringAttributeAtIndex(function, index + 1, name, strlen(name));
    unsigned length = 0;
    const char *text = attribute ? LLVMGetStringAttributeValue(attribute, &length) : "";
    return format_text("%.*s", (int)length, text);
}

static const char *first_word(const char *description, const char *const *words)
{
    while (words[1] && !has_word(description, *words))
        words++;
    return *words;
}

static Argument describe(Type type, unsigned kind, const char *description)
{
    static const char *const accesses[] = {"read_only", "write_only", "read_write", NULL};
    static const char *const images[] = {"image1d_t",
                                         "image1d_array_t",
                                         "image1d_buffer_t",
                                         "image2d_array_t",
                                         "image3d_t",
                                         "image2d_media_block_t",
                                         NULL};
    Argument argument = {type, "", first_word(description, accesses)};
    if (kind == KIND_SAMPLER || (kind == KIND_SURFACE && strstr(description, "image"))) {
        argument.object = kind == KIND_SAMPLER ? "sampler_t" : first_word(description, images);
        argument.type = LLVMTargetExtTypeInContext(ir.context, "spirv.Image", NULL, 0, NULL, 0);
    } else if (kind == KIND_SURFACE || has_word(description, "svmptr_t")) {
        argument.type = pointer_type(SPACE_GLOBAL);
    } else if (LLVMGetTypeKind(type) == LLVMPointerTypeKind &&
               !is_buffer_space(LLVMGetPointerAddressSpace(type))) {
        argument.type = ir.i64;
    }
    return argument;
}

static Value converted(Value value, Type type)
{
    bool is_pointer = kind_of(value) == LLVMPointerTypeKind;
    if (LLVMGetTypeKind(type) == LLVMPointerTypeKind)
        return is_pointer ? in_space(value, LLVMGetPointerAddressSpace(type))
                          : cast(LLVMIntToPtr, value, type);
    return is_pointer ? cast(LLVMPtrToInt, value, type) : resize(value, type, false);
}

static void set_texts(Value kernel, const char *name, unsigned count, LLVMMetadataRef *texts)
{
    LLVMGlobalSetMetadata(kernel, metadata_kind(name),
                          LLVMMDNodeInContext2(ir.context, texts, count));
}

static void pass_by_value(Value kernel, Value body, unsigned index)
{
    static const char *const names[] = {"byval", "align"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        LLVMAttributeRef attribute = parameter_attribute(body, index, names[i]);
        if (attribute)
            LLVMAddAttributeAtIndex(kernel, index + 1, attribute);
    }
}

/* These attributes hold the bits of the control register. */
static void check_float_control(Value function)
{
    enum { ALTERNATIVE_MODE = 0x1, ROUNDING = 0x30 };
    uint64_t bits = get_number_attribute(function, "CMFloatControl") |
                    get_number_attribute(function, "VCFloatControl");
    if (bits & (ALTERNATIVE_MODE | ROUNDING))
        fail_at(function, "only IEEE arithmetic that rounds to nearest is supported");
}

/* `entry` is its node in the list of kernels, or NULL if attributes describe it. */
static void wrap_kernel(Value body, Value entry)
{
    unsigned count = LLVMCountParams(body);
    Type *types = NEW_ARRAY(Type, count), signature = LLVMGlobalGetValueType(body);
    Value *operands = NEW_ARRAY(Value, count);
    LLVMMetadataRef *objects = NEW_ARRAY(LLVMMetadataRef, 2 * count), *accesses = objects + count;
    char *name = entry ? text_from_metadata(node_operand(entry, ENTRY_NAME))
                       : format_text("%s", name_of(body));
    for (unsigned i = 0; i < count; i++) {
        char *kind_text = parameter_text(body, i, "VCArgumentKind");
        char *description =
            entry ? text_from_metadata(node_operand(node_operand(entry, ENTRY_DESCRIPTIONS), i))
                  : parameter_text(body, i, "VCArgumentDesc");
        uint64_t kind = entry ? number_of(node_operand(node_operand(entry, ENTRY_KINDS), i))
                              : strtoul(kind_text, NULL, 10);
        Value own = LLVMGetParam(body, i);
        Argument argument = by_value_type(body, i) ? (Argument){type_of(own), "", "none"}
                                                   : describe(type_of(own), kind, description);
        if (kind > (by_value_type(body, i) ? KIND_GENERAL : KIND_SURFACE) ||
            (argument.type != type_of(own) && kind_of(own) != LLVMIntegerTypeKind &&
             kind_of(own) != LLVMPointerTypeKind))
            fail("%s: argument %u is of a kind that is not supported", name, i);
        types[i] = argument.type;
        operands[i] = kind == KIND_GENERAL ? NULL : word(SPACE_SURFACE + i);
        objects[i] = text_to_metadata(argument.object);
        accesses[i] = text_to_metadata(argument.access);
        free(kind_text);
        free(description);
    }
    char *body_name = format_text("%s.body", name_of(body));
    LLVMSetValueName2(body, body_name, strlen(body_name));
    LLVMSetFunctionCallConv(body, LLVMSPIRFUNCCallConv);
    LLVMSetDLLStorageClass(body, LLVMDefaultStorageClass);
    if (!*name || LLVMGetNamedFunction(ir.module, name))
        fail("the name of the kernel '%s' is empty or taken", name);

    Value kernel = LLVMAddFunction(ir.module, name, LLVMFunctionType(ir.none, types, count, false));
    LLVMSetFunctionCallConv(kernel, LLVMSPIRKERNELCallConv);
    set_number_attribute(kernel, EXPLICIT_ATTRIBUTE, 1);
    set_number_attribute(kernel, LOCAL_BYTES_ATTRIBUTE,
                         entry ? number_of(node_operand(entry, ENTRY_LOCAL_BYTES))
                               : get_number_attribute(body, "VCSLMSize"));
    set_texts(kernel, "kernel_arg_base_type", count, objects);
    set_texts(kernel, "kernel_arg_access_qual", count, accesses);
    LLVMPositionBuilderAtEnd(ir.builder, LLVMAppendBasicBlockInContext(ir.context, kernel, ""));
    for (unsigned i = 0; i < count; i++) {
        if (by_value_type(body, i))
            pass_by_value(kernel, body, i);
        Value value = operands[i] ? operands[i] : LLVMGetParam(kernel, i);
        Type type = type_of(LLVMGetParam(body, i));
        operands[i] = type_of(value) == type ? value : converted(value, type);
    }
    LLVMBuildCall2(ir.builder, signature, body, operands, count, "");
    LLVMBuildRetVoid(ir.builder);
    free(types);
    free(operands);
    free(objects);
    free(name);
    free(body_name);
}

void share_thread_ids(Value kernel)
{
    Map firsts = {0};
    FOR_CODE (call, kernel) {
        const char *name = callee_of(call) ? explicit_name(callee_of(call)) : NULL;
        if (!name || LLVMGetNumArgOperands(call) ||
            (strncmp(name, "local.", 6) != 0 && strncmp(name, "group.", 6) != 0))
            continue;
        Value first = map_get(&firsts, callee_of(call));
        if (!first) {
            build_at_entry(kernel);
            first = LLVMBuildCall2(ir.builder, LLVMGetCalledFunctionType(call), callee_of(call),
                                   NULL, 0, "");
            map_set(&firsts, callee_of(call), first);
        }
        replace(call, type_of(first) == type_of(call) ? first : LLVMGetPoison(type_of(call)));
    }
    map_release(&firsts);
}

bool import_explicit_kernels(void)
{
    unsigned count = LLVMGetNamedMetadataNumOperands(ir.module, KERNELS_METADATA);
    Value *entries = NEW_ARRAY(Value, count);
    FOR_FUNCTIONS (function, ir.module)
        check_float_control(function);
    LLVMGetNamedMetadataOperands(ir.module, KERNELS_METADATA, entries);
    for (unsigned i = 0; i < count; i++) {
        Value body = node_operand(entries[i], ENTRY_FUNCTION);
        if (!body || !LLVMIsAFunction(body) || LLVMIsDeclaration(body))
            fail("entry %u of !" KERNELS_METADATA " names no function with a body", i);
        wrap_kernel(body, entries[i]);
    }
    free(entries);
    bool is_for_genx = !strncmp(LLVMGetTarget(ir.module), EXPLICIT_TARGET, strlen(EXPLICIT_TARGET)),
         found = false;
    FOR_KERNELS (kernel)
        if (!is_explicit(kernel) &&
            (is_for_genx || LLVMGetStringAttributeAtIndex(kernel, LLVMAttributeFunctionIndex,
                                                          "VCFunction", strlen("VCFunction"))))
            wrap_kernel(kernel, NULL);
    FOR_KERNELS (kernel)
        found |= is_explicit(kernel);
    if (is_for_genx)
        LLVMSetTarget(ir.module, "spir64");
    return found;
}
