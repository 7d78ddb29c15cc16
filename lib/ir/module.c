/* Starts LLVM, and reads, verifies and writes modules. */
#include "lib/ir/ir.h"
#include "lib/ir/writer.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/ErrorHandling.h>
#include <llvm-c/Support.h>
#include <llvm/Config/llvm-config.h>
#include <signal.h>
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

/* For a signal handler, which has nowhere else to turn if this fails. */
static void say(const char *text)
{
    if (write(STDERR_FILENO, text, strlen(text)) < 0)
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
