/* To llvm-spirv 15 an image, a sampler or an event is a pointer to a named struct, and today's LLVM
 * reads that as a plain pointer. clang gives these handles types of their own, as the builtin
 * library expects. Kernel arguments and builtins tell which values are handles; the rest follows
 * along the data flow. A function stands for its result, and an alloca for its content. */
#include "lib/ir/build.h"
#include "lib/ir/metadata.h"
#include "lib/spirv.h"
#include "tools/link/link.h"

#include <string.h>

static Map types;
static Values handles;

static Type named_type(const char *name)
{
    return LLVMTargetExtTypeInContext(ir.context, name, NULL, 0, NULL, 0);
}

/* `shape` is like "image2d_array_t", and `use` like "write_only" or "wo". The type's parameters are
 * those of OpTypeImage. */
static Type image_type(const char *shape, const char *use)
{
    SpvAccessQualifier access = *use == 'w'        ? SpvAccessQualifierWriteOnly
                                : strchr(use, 'w') ? SpvAccessQualifierReadWrite
                                                   : SpvAccessQualifierReadOnly;
    SpvDim dimension =
        strstr(shape, "buffer") ? SpvDimBuffer : (SpvDim)(shape[strlen("image")] - '1');
    unsigned parameters[] = {dimension,
                             !!strstr(shape, "depth"),
                             !!strstr(shape, "array"),
                             !!strstr(shape, "msaa"),
                             0,
                             SpvImageFormatUnknown,
                             access};
    return LLVMTargetExtTypeInContext(ir.context, "spirv.Image", &ir.none, 1, parameters,
                                      COUNT_OF(parameters));
}

static Type content_type(Value value)
{
    return LLVMIsAFunction(value)     ? LLVMGetReturnType(LLVMGlobalGetValueType(value))
           : LLVMIsAAllocaInst(value) ? LLVMGetAllocatedType(value)
                                      : type_of(value);
}

static void mark(Value value, Type type)
{
    bool has_own_type = value && (!LLVMIsConstant(value) || LLVMIsAFunction(value));
    if (has_own_type && LLVMGetTypeKind(content_type(value)) == LLVMPointerTypeKind &&
        !map_get(&types, value)) {
        map_set(&types, value, type);
        PUSH(handles, value);
    }
}

static Value parameter(Value function, unsigned index)
{
    return function && index < LLVMCountParams(function) ? LLVMGetParam(function, index) : NULL;
}

static void mark_kernel(Value kernel)
{
    for (unsigned i = 0; i < LLVMCountParams(kernel); i++) {
        char *name = metadata_text(kernel, "kernel_arg_base_type", i);
        char *use = metadata_text(kernel, "kernel_arg_access_qual", i);
        if (name && !strcmp(name, "sampler_t"))
            mark(parameter(kernel, i), named_type("spirv.Sampler"));
        else if (name && use && !strncmp(name, "image", 5) && strcmp(use, "none") != 0)
            mark(parameter(kernel, i), image_type(name, use));
        free(name);
        free(use);
    }
}

/* In every builtin an image comes first, a sampler second, and an event last. */
static void mark_builtin(Value function)
{
    const char *name = name_of(function), *image = strstr(name, "ocl_image");
    int length = image && image >= name + 2 ? strtol(image - 2, NULL, 10) : 0;
    if (length > (int)strlen("ocl_image") && length <= (int)strlen(image)) {
        char *shape = format_text("%.*s", length, image);
        mark(parameter(function, 0), image_type(shape + strlen("ocl_"), shape + length - 2));
        free(shape);
    }
    if (image && strstr(name, "ocl_sampler"))
        mark(parameter(function, 1), named_type("spirv.Sampler"));
    if (!strcmp(name, "__translate_sampler_initializer"))
        mark(function, named_type("spirv.Sampler"));
    if (strstr(name, "async_work_group_") && strstr(name, "ocl_event")) {
        mark(function, named_type("spirv.Event"));
        mark(parameter(function, LLVMCountParams(function) - 1), named_type("spirv.Event"));
    }
}

static void erase_pointer_casts(void)
{
    FOR_FUNCTIONS (function, ir.module)
        FOR_CODE (cast, function)
            if (LLVMIsABitCastInst(cast) && type_of(cast) == type_of(operand(cast, 0)))
                replace(cast, operand(cast, 0));
}

/* Where operand `index` of an instruction flows to, or NULL. */
static Value destination(Value user, unsigned index)
{
    if (LLVMIsAAllocaInst(operand(user, index)))
        return LLVMIsALoadInst(user);
    switch (LLVMGetInstructionOpcode(user)) {
    case LLVMPHI: return user;
    case LLVMSelect: return index ? user : NULL;
    case LLVMRet: return function_of(user);
    case LLVMStore: return index ? NULL : LLVMIsAAllocaInst(operand(user, 1));
    case LLVMCall:
        return index == LLVMGetNumArgOperands(user) ? user : parameter(callee_of(user), index);
    default: return NULL;
    }
}

#define FOR_OPERANDS(index, user)                                                                  \
    for (unsigned(index) = 0; (index) < (unsigned)LLVMGetNumOperands(user); (index)++)

/* Gives both ends of each flow in this instruction the type that one of them has. */
static void spread_through(Value user)
{
    FOR_OPERANDS (i, user) {
        Value from = operand(user, i), to = destination(user, i);
        if (to && map_get(&types, from))
            mark(to, map_get(&types, from));
        else if (to && map_get(&types, to))
            mark(from, map_get(&types, to));
    }
}

static void spread_from(Value handle)
{
    if (LLVMIsAInstruction(handle))
        spread_through(handle);
    FOR_USERS (user, handle)
        if (LLVMIsAInstruction(user))
            spread_through(user);
    if (LLVMIsAArgument(handle))
        FOR_USERS (call, LLVMGetParamParent(handle))
            if (LLVMIsACallInst(call))
                spread_through(call);
    if (LLVMIsAFunction(handle))
        FOR_BLOCKS (block, handle)
            spread_through(LLVMGetBasicBlockTerminator(block));
}

/* A null event, for instance. */
static void retype_constants(void)
{
    FOR_FUNCTIONS (function, ir.module)
        FOR_CODE (user, function)
            FOR_OPERANDS (i, user) {
                Value from = operand(user, i), to = destination(user, i);
                if (to && map_get(&types, to) && (LLVMIsNull(from) || LLVMIsUndef(from)))
                    LLVMSetOperand(user, i, LLVMConstNull(map_get(&types, to)));
            }
}

/* The C API cannot change a type, so each handle is built anew. The module is ill-typed until the
 * last one is. A call waits for its function. */
static void retype_instruction(Value old, Type type)
{
    build_before(old);
    if (LLVMIsAAllocaInst(old)) {
        replace(old, LLVMBuildAlloca(ir.builder, type, ""));
    } else if (LLVMIsALoadInst(old)) {
        replace(old, load(type, operand(old, 0), LLVMGetAlignment(old)));
    } else if (LLVMIsASelectInst(old)) {
        /* It takes its type from its first choice, which may not have its own yet. */
        Value stand_in = LLVMBuildFreeze(ir.builder, LLVMGetPoison(type), "");
        Value select = LLVMBuildSelect(ir.builder, operand(old, 0), stand_in, operand(old, 2), "");
        replace(stand_in, operand(old, 1));
        replace(old, select);
    } else if (LLVMIsAPHINode(old)) {
        Value phi = LLVMBuildPhi(ir.builder, type, "");
        FOR_OPERANDS (i, old)
            LLVMAddIncoming(phi, &(Value){operand(old, i)},
                            &(BasicBlock){LLVMGetIncomingBlock(old, i)}, 1);
        replace(old, phi);
    } else if (!LLVMIsACallInst(old)) {
        fail_at(old, "an image, a sampler or an event is used as a pointer");
    }
}

static void copy_attributes(Value to, Value from, LLVMAttributeIndex index)
{
    unsigned count = LLVMGetAttributeCountAtIndex(from, index);
    LLVMAttributeRef *attributes = NEW_ARRAY(LLVMAttributeRef, count);
    LLVMGetAttributesAtIndex(from, index, attributes);
    for (unsigned i = 0; i < count; i++)
        LLVMAddAttributeAtIndex(to, index, attributes[i]);
    free(attributes);
}

static void move_function(Value new, Value old)
{
    LLVMSetLinkage(new, LLVMGetLinkage(old));
    LLVMSetFunctionCallConv(new, LLVMGetFunctionCallConv(old));
    copy_attributes(new, old, LLVMAttributeFunctionIndex);
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(old, &count);
    for (size_t i = 0; i < count; i++)
        LLVMGlobalSetMetadata(new, LLVMValueMetadataEntriesGetKind(entries, i),
                              LLVMValueMetadataEntriesGetMetadata(entries, i));
    LLVMDisposeValueMetadataEntries(entries);
    FOR_BLOCKS (block, old) {
        LLVMRemoveBasicBlockFromParent(block);
        LLVMAppendExistingBasicBlock(new, block);
    }
    for (unsigned i = 0; i < LLVMCountParams(old); i++) {
        if (type_of(parameter(old, i)) == type_of(parameter(new, i)))
            copy_attributes(new, old, i + 1);
        LLVMReplaceAllUsesWith(parameter(old, i), parameter(new, i));
    }
    Values arguments = {0};
    FOR_USERS (call, old) {
        if (callee_of(call) != old)
            continue;
        arguments.count = 0;
        for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
            PUSH(arguments, operand(call, i));
        build_before(call);
        Value new_call = LLVMBuildCall2(ir.builder, LLVMGlobalGetValueType(new), new,
                                        arguments.items, arguments.count, "");
        LLVMSetInstructionCallConv(new_call, LLVMGetFunctionCallConv(new));
        replace(call, new_call);
    }
    free(arguments.items);
    char *name = format_text("%s", name_of(old));
    LLVMReplaceAllUsesWith(old, new);
    LLVMDeleteFunction(old);
    LLVMSetValueName2(new, name, strlen(name));
    free(name);
}

static Type right_type(Value value)
{
    return map_get(&types, value) ? map_get(&types, value) : content_type(value);
}

static Type right_signature(Value function)
{
    unsigned count = LLVMCountParams(function);
    Type *parameters = NEW_ARRAY(Type, count);
    for (unsigned i = 0; i < count; i++)
        parameters[i] = right_type(parameter(function, i));
    Type signature = LLVMFunctionType(right_type(function), parameters, count,
                                      LLVMIsFunctionVarArg(LLVMGlobalGetValueType(function)));
    free(parameters);
    return signature;
}

typedef struct {
    Value old;
    Type type;
} Change;

static void retype_handles(void)
{
    /* The map is read before anything in it is freed, whose address could be used again. */
    LIST(Change) functions = {0}, instructions = {0};
    FOR_FUNCTIONS (function, ir.module)
        PUSH(functions, (Change){function, right_signature(function)});
    FOR_EACH (handle, handles)
        if (LLVMIsAInstruction(*handle))
            PUSH(instructions, (Change){*handle, right_type(*handle)});
    retype_constants();
    FOR_EACH (instruction, instructions)
        retype_instruction(instruction->old, instruction->type);
    /* The order of the functions is that of the kernels in the binary. */
    FOR_EACH (function, functions)
        if (function->type != LLVMGlobalGetValueType(function->old) || is_kernel(function->old))
            move_function(LLVMAddFunction(ir.module, "", function->type), function->old);
    free(functions.items);
    free(instructions.items);
}

void restore_handle_types(void)
{
    FOR_FUNCTIONS (function, ir.module)
        if (is_kernel(function))
            mark_kernel(function);
        else if (LLVMIsDeclaration(function))
            mark_builtin(function);
    if (!handles.count)
        return;
    erase_pointer_casts();
    for (size_t i = 0; i < handles.count; i++)
        spread_from(handles.items[i]);
    retype_handles();
    map_release(&types);
    handles.count = 0;
}
