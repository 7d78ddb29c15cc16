#include "lib/ir/ir.h"

#include "lib/ir/writer.h"

#include <inttypes.h>
#include <llvm-c/Analysis.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/ErrorHandling.h>
#include <llvm-c/Support.h>
#include <llvm/Config/llvm-config.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

Ir ir;

#define DAMAGED "the bitcode is truncated or damaged"

static bool is_distrusted;

static void on_fatal_error(const char *reason)
{
    fail("%s: %.*s", is_distrusted ? DAMAGED ", or from a later LLVM" : "LLVM",
         (int)strcspn(reason, "\n"), reason);
}

static void on_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *unused)
{
    (void)unused;
    if (LLVMGetDiagInfoSeverity(diagnostic) == LLVMDSError)
        on_fatal_error(LLVMGetDiagInfoDescription(diagnostic));
}

static void say(const char *text)
{
    if (write(STDERR_FILENO, text, strlen(text)) <
        0) /* a signal handler has nowhere else to turn */
        _exit(EXIT_FAILURE);
}

static void on_crash(int number)
{
    (void)number;
    say(tool_name);
    say(": error: ");
    say(input_name ? input_name : "");
    say(input_name ? ": " DAMAGED "\n" : DAMAGED "\n");
    _exit(EXIT_FAILURE);
}

static void handle_crashes(sighandler_t handler)
{
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGABRT, SIGILL, SIGTRAP, SIGFPE};
    static char stack[64 * 1024]; /* the crash may be an overflow of the usual one */
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_ONSTACK};
    for (size_t i = 0; i < COUNT_OF(crashes); i++)
        sigaction(crashes[i], &action, NULL);
}

void distrust_input(size_t size)
{
    is_distrusted = true;
    handle_crashes(on_crash);
    bound_memory(size);
}

void trust_input(void)
{
    is_distrusted = false;
    handle_crashes(SIG_DFL);
    lift_memory_bound();
}

/* The C API has no way to learn that memory has run out, and LLVM would abort. */
void handle_bad_alloc(void handler(void *, const char *, bool), void *data) __asm__(
    "_ZN4llvm31install_bad_alloc_error_handlerEPFvPvPKcbES0_");
void handle_failed_new(void) __asm__("_ZN4llvm33install_out_of_memory_new_handlerEv");

static void on_bad_alloc(void *data, const char *reason, bool wants_report)
{
    (void)data, (void)reason, (void)wants_report;
    print_message(NULL, "error",
                  is_distrusted ? DAMAGED ", or too large for the memory" : "out of memory");
    _exit(EXIT_FAILURE);
}

void ir_initialize(void)
{
    LLVMInstallFatalErrorHandler(on_fatal_error);
    handle_bad_alloc(on_bad_alloc, NULL);
    handle_failed_new();
    ir.context = LLVMContextCreate();
    LLVMContextSetDiagnosticHandler(ir.context, on_diagnostic, NULL);
    LLVMContextSetDiscardValueNames(ir.context, true);
    ir.builder = LLVMCreateBuilderInContext(ir.context);
    ir.none = LLVMVoidTypeInContext(ir.context);
    ir.i1 = LLVMInt1TypeInContext(ir.context);
    ir.i8 = LLVMInt8TypeInContext(ir.context);
    ir.i16 = LLVMInt16TypeInContext(ir.context);
    ir.i32 = LLVMInt32TypeInContext(ir.context);
    ir.i64 = LLVMInt64TypeInContext(ir.context);
    ir.f64 = LLVMDoubleTypeInContext(ir.context);
    ir.f32 = LLVMFloatTypeInContext(ir.context);

    /* The upgrade would verify every module with line tables again, in every stage. */
    const char *options[] = {tool_name, "-disable-auto-upgrade-debug-info"};
    LLVMParseCommandLineOptions(COUNT_OF(options), options, "");
}

LLVMModuleRef read_bitcode(Span bitcode, bool lazy)
{
    if (writer_version(bitcode) > LLVM_VERSION_MAJOR)
        fail("the bitcode is from LLVM %u; this genpipe reads that of LLVM %d and earlier",
             writer_version(bitcode), LLVM_VERSION_MAJOR);
    LLVMMemoryBufferRef buffer =
        LLVMCreateMemoryBufferWithMemoryRange((const char *)bitcode.data, bitcode.size, "", false);
    LLVMModuleRef module;
    if (lazy ? LLVMGetBitcodeModuleInContext2(ir.context, buffer, &module)
             : LLVMParseBitcodeInContext2(ir.context, buffer, &module))
        fail(DAMAGED);
    if (!lazy)
        LLVMDisposeMemoryBuffer(buffer);
    return module;
}

Span write_bitcode(LLVMModuleRef module)
{
    LLVMMemoryBufferRef buffer = LLVMWriteBitcodeToMemoryBuffer(module);
    return (Span){(const uint8_t *)LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer)};
}

void verify_module(bool ours)
{
    char *message;
    if (LLVMVerifyModule(ir.module, LLVMReturnStatusAction, &message)) {
        if (ours)
            fail_internal("the result is not valid IR: %s", message);
        fail("the input is not valid IR: %.*s", (int)strcspn(message, "\n"), message);
    }
    LLVMDisposeMessage(message);
}

bool is_kernel(Value function)
{
    return LLVMGetFunctionCallConv(function) == LLVMSPIRKERNELCallConv &&
           !LLVMIsDeclaration(function);
}

Value kernel_from(Value function)
{
    while (function && !is_kernel(function))
        function = LLVMGetNextFunction(function);
    return function;
}

Value next_kernel(Value kernel)
{
    return kernel_from(LLVMGetNextFunction(kernel));
}

Value first_instruction(Value function)
{
    BasicBlock entry = LLVMGetFirstBasicBlock(function);
    return entry ? LLVMGetFirstInstruction(entry) : NULL;
}

Value next_instruction(Value instruction)
{
    Value next = LLVMGetNextInstruction(instruction);
    if (next)
        return next;
    BasicBlock block = LLVMGetNextBasicBlock(LLVMGetInstructionParent(instruction));
    return block ? LLVMGetFirstInstruction(block) : NULL;
}

Value next_phi(Value phi)
{
    return LLVMIsAPHINode(LLVMGetNextInstruction(phi));
}

const char *name_of(Value value)
{
    size_t length;
    const char *name = LLVMGetValueName2(value, &length);
    return length ? name : "";
}

Value function_of(Value instruction)
{
    return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

LLVMOpcode opcode_of(Value value)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    return !opcode && LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : opcode;
}

Value callee_of(Value value)
{
    return LLVMIsACallInst(value) ? LLVMIsAFunction(LLVMGetCalledValue(value)) : NULL;
}

bool is_intrinsic_named(Value function, const char *name)
{
    unsigned id = LLVMGetIntrinsicID(function);
    if (!id)
        return false;
    size_t length;
    return !strcmp(LLVMIntrinsicGetName(id, &length) + strlen("llvm."), name);
}

bool calls_intrinsic(Value value, const char *name)
{
    Value callee = callee_of(value);
    return callee && is_intrinsic_named(callee, name);
}

bool calls_function(Value value, const char *name)
{
    Value callee = callee_of(value);
    return callee && !strcmp(name_of(callee), name);
}

bool get_constant(Value value, uint64_t *number)
{
    if (LLVMIsConstant(value) && kind_of(value) == LLVMVectorTypeKind) {
        Value first = LLVMGetAggregateElement(value, 0);
        for (unsigned i = 1; i < lane_count(type_of(value)); i++)
            if (LLVMGetAggregateElement(value, i) != first)
                return false;
        value = first;
    }
    if (!LLVMIsAConstantInt(value) || LLVMGetIntTypeWidth(type_of(value)) > 64)
        return false;
    *number = LLVMConstIntGetZExtValue(value);
    return true;
}

bool is_constant(Value value, uint64_t number)
{
    uint64_t actual;
    return get_constant(value, &actual) && actual == number;
}

uint64_t constant_operand(Value user, unsigned index)
{
    uint64_t number;
    if (!get_constant(operand(user, index), &number))
        fail_at(user, "operand %u must be a constant", index);
    return number;
}

bool is_null(Value value)
{
    return LLVMIsNull(opcode_of(value) == LLVMAddrSpaceCast ? operand(value, 0) : value);
}

bool has_one_use(Value value)
{
    LLVMUseRef use = LLVMGetFirstUse(value);
    return use && !LLVMGetNextUse(use);
}

static unsigned metadata_kind(const char *name)
{
    return LLVMGetMDKindIDInContext(ir.context, name, strlen(name));
}

bool has_mark(Value instruction, const char *kind)
{
    return LLVMGetMetadata(instruction, metadata_kind(kind));
}

void set_mark(Value instruction, const char *kind, unsigned count, Value *operands)
{
    LLVMSetMetadata(instruction, metadata_kind(kind),
                    LLVMMDNodeInContext(ir.context, operands, count));
}

bool may_approximate(Value instruction)
{
    return (LLVMGetFastMathFlags(instruction) & LLVMFastMathApproxFunc) ||
           has_mark(instruction, "fpmath");
}

bool is_invariant_load(Value load)
{
    if (!LLVMIsACallInst(load))
        return has_mark(load, "invariant.load");
    LLVMAttributeRef effects =
        LLVMGetCallSiteEnumAttribute(load, LLVMAttributeFunctionIndex, attribute_kind("memory"));
    return effects && !LLVMGetEnumAttributeValue(effects);
}

unsigned space_of(Value pointer)
{
    return LLVMGetPointerAddressSpace(scalar_type(type_of(pointer)));
}

bool is_buffer_space(unsigned space)
{
    return space == SPACE_GLOBAL || space == SPACE_CONSTANT;
}

Type scalar_type(Type type)
{
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type) : type;
}

unsigned lane_count(Type type)
{
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetVectorSize(type) : 1;
}

Type with_scalar_type(Type shape, Type scalar)
{
    return LLVMGetTypeKind(shape) == LLVMVectorTypeKind ? LLVMVectorType(scalar, lane_count(shape))
                                                        : scalar;
}

unsigned bit_width(Type type)
{
    return LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(ir.module), scalar_type(type));
}

uint64_t size_in_memory(Type type)
{
    return LLVMABISizeOfType(LLVMGetModuleDataLayout(ir.module), type);
}

unsigned alignment_in_memory(Type type)
{
    return LLVMABIAlignmentOfType(LLVMGetModuleDataLayout(ir.module), type);
}

unsigned member_count(Type type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMStructTypeKind: return LLVMCountStructElementTypes(type);
    case LLVMArrayTypeKind: return LLVMGetArrayLength2(type);
    default: return lane_count(type);
    }
}

Type member_type(Type type, unsigned index)
{
    return LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMStructGetTypeAtIndex(type, index)
                                                       : LLVMGetElementType(type);
}

unsigned member_offset(Type type, unsigned index)
{
    return LLVMGetTypeKind(type) == LLVMStructTypeKind
               ? LLVMOffsetOfElement(LLVMGetModuleDataLayout(ir.module), type, index)
               : index * size_in_memory(member_type(type, index));
}

unsigned attribute_kind(const char *name)
{
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

void add_attribute(Value function, const char *name, uint64_t value)
{
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                            LLVMCreateEnumAttribute(ir.context, attribute_kind(name), value));
}

Type by_value_type(Value kernel, unsigned index)
{
    LLVMAttributeRef byval =
        LLVMGetEnumAttributeAtIndex(kernel, index + 1, attribute_kind("byval"));
    return byval ? LLVMGetTypeAttributeValue(byval) : NULL;
}

const char *get_text_attribute(Value function, const char *name)
{
    LLVMAttributeRef attribute =
        LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, name, strlen(name));
    unsigned length = 0;
    const char *text = attribute ? LLVMGetStringAttributeValue(attribute, &length) : NULL;
    return length ? text : "";
}

uint64_t get_number_attribute(Value function, const char *name)
{
    return strtoull(get_text_attribute(function, name), NULL, 10);
}

void set_text_attribute(Value function, const char *name, const char *text)
{
    LLVMAddAttributeAtIndex(
        function, LLVMAttributeFunctionIndex,
        LLVMCreateStringAttribute(ir.context, name, strlen(name), text, strlen(text)));
}

void set_number_attribute(Value function, const char *name, uint64_t number)
{
    char *text = format_text("%" PRIu64, number);
    set_text_attribute(function, name, text);
    free(text);
}

/* Printing an instruction numbers its whole function, too slow for a report with many of them. */
static char *describe(Value instruction)
{
    static const char *const names[] = {
        [LLVMUDiv] = "udiv", [LLVMSDiv] = "sdiv",           [LLVMURem] = "urem",
        [LLVMSRem] = "srem", [LLVMFDiv] = "fdiv",           [LLVMFRem] = "frem",
        [LLVMLoad] = "load", [LLVMStore] = "store",         [LLVMFAdd] = "fadd",
        [LLVMFSub] = "fsub", [LLVMAtomicRMW] = "atomicrmw", [LLVMAtomicCmpXchg] = "cmpxchg",
    };
    LLVMOpcode opcode = opcode_of(instruction);
    if (opcode < COUNT_OF(names) && names[opcode])
        return format_text("%s", names[opcode]);
    if (callee_of(instruction))
        return format_text("call %s", name_of(callee_of(instruction)));
    char *text = LLVMPrintValueToString(instruction);
    const char *start = text + strspn(text, " ");
    char *line = format_text("%.*s", (int)strcspn(start, "\n"), start);
    LLVMDisposeMessage(text);
    return line;
}

/* An instruction that LLVM has moved out of its block has lost its line. One that uses it, or that
 * it uses, is mostly on the same. */
static Value with_line(Value value)
{
    if (LLVMGetDebugLocLine(value) || !LLVMIsAInstruction(value))
        return value;
    FOR_USERS (user, value)
        if (LLVMGetDebugLocLine(user))
            return user;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (LLVMIsAInstruction(operand(value, i)) && LLVMGetDebugLocLine(operand(value, i)))
            return operand(value, i);
    return value;
}

char *location_of(Value instruction)
{
    Value located = with_line(instruction);
    unsigned length, line = LLVMGetDebugLocLine(located);
    if (line) {
        const char *file = LLVMGetDebugLocFilename(located, &length);
        return format_text("%.*s:%u", (int)length, file, line);
    }
    if (!LLVMIsAInstruction(instruction))
        return format_text("%s", name_of(instruction));
    char *what = describe(instruction);
    char *location = format_text("%s, at %s", name_of(function_of(instruction)), what);
    free(what);
    return location;
}

void print_at(Value instruction, const char *kind, const char *text)
{
    Value located = with_line(instruction);
    unsigned column = LLVMIsAInstruction(located) ? LLVMGetDebugLocColumn(located) : 0;
    bool has_line = LLVMGetDebugLocLine(located);
    char *location = location_of(instruction);
    char *longer = !has_line ? format_text("%s: %s", location, text)
                   : column  ? format_text("%s:%u", location, column)
                             : format_text("%s", location);
    print_message(has_line ? longer : NULL, kind, has_line ? text : longer);
    free(longer);
    free(location);
}

_Noreturn void fail_at(Value instruction, const char *format, ...)
{
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    print_at(instruction, "error", message);
    exit(EXIT_FAILURE);
}
