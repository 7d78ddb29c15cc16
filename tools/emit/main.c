/* emit: compiles each kernel to machine code, and writes the zebin or its assembly. */
#include "lib/ir/kernel.h"
#include "lib/ir/report.h"
#include "lib/ir/stage.h"
#include "tools/emit/compile.h"
#include "tools/emit/native.h"
#include "tools/emit/zebin.h"

enum {
    PREFETCH_BYTES = 128,  /* the hardware reads this far past a kernel's end */
    IMMEDIATE_OFFSET = 12, /* in an instruction */
};

static const char *assembly_option, *simd_option, *vectors_option, *print_option;

static const StageOption options[] = {
    {"assembly", 'S', NULL, "write assembly instead of a zebin", &assembly_option},
    {"simd", 0, "WIDTH", "use 8, 16 or 32 lanes, unless the kernel requires a number",
     &simd_option},
    {"vectors", 0, "COUNT", "use no more vector registers, to exercise spilling", &vectors_option},
    {"print", 0, NULL, "print the machine IR to stderr after each pass", &print_option},
    {0},
};

static unsigned number_option(const char *text)
{
    char *end;
    long number = strtol(text, &end, 10);
    return *end || number < 0 ? 0 : MIN(number, MAX_GRFS);
}

static Limits read_limits(void)
{
    Limits limits = {.simd = simd_option ? number_option(simd_option) : 0,
                     .vectors = vectors_option ? number_option(vectors_option) : MAX_GRFS};
    if (simd_option && !is_simd_width(limits.simd))
        fail_usage("--simd takes 8, 16 or 32");
    if (limits.vectors < MIN_NARROW)
        fail_usage("--vectors takes a number, at least %d", MIN_NARROW);
    return limits;
}

static Section write_text(Kernel *kernel, Code *code)
{
    Section text = {.name = format_text(".text.%s", name_of(code->kernel->function))};
    expand_kernel(code);
    polish(code);
    apply_workarounds(code);
    if (ir.device->scoreboard != SCOREBOARD_IN_HARDWARE)
        add_waits(code);
    check_rules(code);
    encode(code, &text.bytes);

    unsigned instructions = 0;
    FOR_EACH (native, code->natives) {
        instructions += native->op != OP_LABEL;
        if (native->is_entry)
            kernel->second_entry = native->offset;
        if (native->symbol)
            PUSH(text.relocations,
                 (Relocation){native->offset + IMMEDIATE_OFFSET, (native->symbol - 1) / 2,
                              RELOCATE_LOW + (native->symbol - 1) % 2, 0});
    }
    for (unsigned i = 0; i < kernel->pooled_constants; i++)
        report_rewrite("const-pool");
    report_figure("simd", kernel->simd);
    report_figure("registers", registers_used(kernel));
    report_figure("instructions", instructions);
    report_figure("bytes", text.bytes.count);
    report_figure("spill_bytes", 4 * kernel->simd * kernel->spill_slots);
    report_figure("private_bytes", kernel->private_bytes);
    report_figure("local_bytes", kernel->local_bytes);

    bytes_append(&text.bytes, (uint8_t[PREFETCH_BYTES]){0}, PREFETCH_BYTES);
    bytes_pad(&text.bytes, 64, 0);
    return text;
}

int main(int argc, char **argv)
{
    stage_begin(STAGE_EMIT, argc, argv, options);
    Limits limits = read_limits();
    char *assembly = NULL;
    size_t assembly_size = 0;
    FILE *assembly_file = open_memstream(&assembly, &assembly_size);
    if (!assembly_file)
        fail_system("cannot hold the assembly");
    static LIST(Section) texts;
    static Bytes ze_info;
    Yaml *yaml = begin_ze_info();
    FOR_KERNELS (function) {
        if (is_subroutine(function))
            continue;
        Kernel kernel = {.function = function, .grf_count = USUAL_GRFS};
        Code code = {.kernel = &kernel};
        report_select(function);
        compile_kernel(&kernel, limits, print_option);
        PUSH(texts, write_text(&kernel, &code));
        describe_kernel(yaml, &kernel);
        if (reports_lines) {
            char *listing = make_listing(&code, texts.count - 1);
            report_text("listing", listing);
            fputs(listing, assembly_file);
            free(listing);
        } else if (assembly_option) {
            write_assembly(assembly_file, &code, texts.count - 1);
        }
        free(code.natives.items);
        release_kernel(&kernel);
    }
    ze_info = end_ze_info(yaml);
    if (fclose(assembly_file))
        fail_system("cannot hold the assembly");
    if (assembly_option)
        stage_end_with_text(assembly, assembly_size);
    free(assembly);
    return assembly_option ? EXIT_SUCCESS
                           : stage_end_with_binary(
                                 write_zebin(texts.items, texts.count, finish_data(), &ze_info));
}
