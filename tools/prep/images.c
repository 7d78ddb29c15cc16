/* Images and samplers become handles: an argument's index, or a sampler's own flags. Front ends
 * differ in the types that they give them, so the builtin library takes the handles instead. */
#include "lib/ir/build.h"
#include "lib/ir/gen.h"
#include "lib/ir/kernel.h"
#include "tools/prep/prep.h"

#include <string.h>

enum { MAX_IMAGE_OPERANDS = 9 };

static const char handle_prefix[] = "genpipe.handle",
                  sampler_maker[] = "__translate_sampler_initializer";

static bool has_images;

static bool is_opaque(Type type)
{
    return LLVMGetTypeKind(type) == LLVMTargetExtTypeKind ||
           LLVMGetTypeKind(type) == LLVMPointerTypeKind;
}

static Value ask_for_handle(Value object)
{
    static Map functions;
    Type type = type_of(object);
    Value function = map_get(&functions, type);
    if (!function)
        map_set(&functions, type,
                function = LLVMAddFunction(ir.module, handle_prefix,
                                           LLVMFunctionType(ir.i32, &type, 1, false)));
    return LLVMBuildCall2(ir.builder, LLVMGlobalGetValueType(function), function, &object, 1, "");
}

static void take_handles(Value builtin)
{
    Type old = LLVMGlobalGetValueType(builtin), types[MAX_IMAGE_OPERANDS];
    unsigned count = LLVMCountParamTypes(old);
    if (count > MAX_IMAGE_OPERANDS)
        return;
    LLVMGetParamTypes(old, types);
    for (unsigned i = 0; i < count; i++)
        types[i] = is_opaque(types[i]) ? ir.i32 : types[i];
    Type signature = LLVMFunctionType(LLVMGetReturnType(old), types, count, false);
    Value function = redeclare(builtin, signature), operands[MAX_IMAGE_OPERANDS];
    while (LLVMGetFirstUse(builtin)) {
        Value call = LLVMGetUser(LLVMGetFirstUse(builtin));
        if (callee_of(call) != builtin || LLVMGetCalledFunctionType(call) != old)
            fail("the image function %s is used other than in a plain call", name_of(function));
        build_before(call);
        for (unsigned i = 0; i < count; i++)
            operands[i] = is_opaque(type_of(operand(call, i))) ? ask_for_handle(operand(call, i))
                                                               : operand(call, i);
        replace(call, LLVMBuildCall2(ir.builder, signature, function, operands, count, ""));
    }
}

void pass_images_by_handle(void)
{
    Values builtins = {0};
    FOR_FUNCTIONS (function, ir.module) {
        has_images |= !strcmp(name_of(function), sampler_maker);
        if (LLVMIsDeclaration(function) && !strncmp(name_of(function), "_Z", 2) &&
            strstr(name_of(function), "ocl_image"))
            PUSH(builtins, function);
    }
    has_images |= builtins.count;
    FOR_EACH (builtin, builtins)
        take_handles(*builtin);
    free(builtins.items);
}

static bool calls(Value value, const char *prefix)
{
    return callee_of(value) && !strncmp(name_of(callee_of(value)), prefix, strlen(prefix));
}

static Value handle_of(Map *handles, Value object, Value user)
{
    Value handle = map_get(handles, object), kernel = function_of(user);
    if (handle)
        return handle;
    for (unsigned i = 0; i < LLVMCountParams(kernel); i++)
        if (LLVMGetParam(kernel, i) == object && object_kind(kernel, i))
            return word(i);
    if (calls(object, sampler_maker))
        return word(INLINE_SAMPLER | constant_operand(object, 0));
    if (LLVMIsUndef(object))
        return LLVMGetPoison(ir.i32);
    if (!LLVMIsAPHINode(object) && !LLVMIsASelectInst(object))
        fail_at(user, "an image must be a kernel argument, and a sampler one or a constant");
    build_before(object);
    Value unknown = LLVMGetPoison(ir.i32);
    handle = LLVMIsAPHINode(object)
                 ? LLVMBuildPhi(ir.builder, ir.i32, "")
                 : LLVMBuildSelect(ir.builder, LLVMBuildFreeze(ir.builder, operand(object, 0), ""),
                                   unknown, unknown, "");
    map_set(handles, object, handle);
    for (int i = LLVMIsASelectInst(object) != NULL; i < LLVMGetNumOperands(object); i++) {
        Value choice = handle_of(handles, operand(object, i), user);
        if (LLVMIsAPHINode(object))
            LLVMAddIncoming(handle, &choice, (BasicBlock[]){LLVMGetIncomingBlock(object, i)}, 1);
        else
            LLVMSetOperand(handle, i, choice);
    }
    return handle;
}

static void find_choices(Value handle, Map *seen, Values *choices)
{
    if (map_number(seen, handle))
        return;
    map_set_number(seen, handle, true);
    if (LLVMIsAConstantInt(handle))
        PUSH(*choices, handle);
    for (int i = LLVMIsASelectInst(handle) != NULL;
         LLVMIsAInstruction(handle) && i < LLVMGetNumOperands(handle); i++)
        find_choices(operand(handle, i), seen, choices);
}

/* Builds the operation before `place`. The library's vector of four is four results. */
static Value build_operation(Value call, Value *operands, Value place)
{
    GenOp op = gen_op_of(call);
    Type type = type_of(call), texel[] = {ir.i32, ir.i32, ir.i32, ir.i32};
    bool reads = LLVMGetTypeKind(type) == LLVMVectorTypeKind;
    build_before(place);
    Value result = gen_call(
        op, reads ? LLVMStructTypeInContext(ir.context, texel, COUNT_OF(texel), false) : type,
        gen_operations[op].operands, operands);
    Value vector = reads ? LLVMGetPoison(type) : result;
    for (unsigned i = 0; reads && i < COUNT_OF(texel); i++)
        vector = LLVMBuildInsertElement(
            ir.builder, vector, LLVMBuildExtractValue(ir.builder, result, i, ""), word(i), "");
    return vector;
}

/* A message names its image and its sampler by constants, so each choice of them gets a branch. */
static Value dispatch(Value call, Value *operands, unsigned index, Value place)
{
    if (index > (gen_op_of(call) == GEN_SAMPLE))
        return build_operation(call, operands, place);
    Values choices = {0};
    Map seen = {0};
    find_choices(operand(call, index), &seen, &choices);
    Type type = type_of(call);
    Value result = type == ir.none ? NULL : LLVMGetPoison(type);
    FOR_EACH (choice, choices) {
        operands[index] = *choice;
        if (choices.count == 1) {
            result = dispatch(call, operands, index + 1, place);
            break;
        }
        build_before(place);
        Branch branch = build_branch(place, compare(LLVMIntEQ, operand(call, index), *choice));
        Value incoming[] = {dispatch(call, operands, index + 1, branch.if_true), result};
        if (!result)
            continue;
        build_before(place);
        result = LLVMBuildPhi(ir.builder, type, "");
        LLVMAddIncoming(result, incoming,
                        (BasicBlock[]){LLVMGetInstructionParent(branch.if_true),
                                       LLVMGetInstructionParent(branch.if_false)},
                        2);
    }
    map_release(&seen);
    free(choices.items);
    return result;
}

void resolve_images(Value kernel)
{
    if (!has_images)
        return;
    Map handles = {0};
    Values operations = {0}, makers = {0};
    FOR_CODE (call, kernel) {
        GenOp op = gen_op_of(call);
        if (calls(call, handle_prefix))
            replace(call, handle_of(&handles, operand(call, 0), call));
        else if (calls(call, sampler_maker))
            PUSH(makers, call);
        else if (is_image_operation(op) &&
                 LLVMGetNumArgOperands(call) == gen_operations[op].operands)
            PUSH(operations, call);
    }
    FOR_EACH (call, operations) {
        Value operands[MAX_IMAGE_OPERANDS];
        for (unsigned i = 0; i < LLVMGetNumArgOperands(*call); i++)
            operands[i] = operand(*call, i);
        replace(*call, dispatch(*call, operands, 0, *call));
    }
    erase_all(makers);
    free(operations.items);
    map_release(&handles);
}
