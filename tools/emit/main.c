/* emit: compiles each kernel to machine code, and writes the zebin or its assembly. */
#include "lib/file.h"
#include "lib/ir/report.h"
#include "lib/ir/stage.h"
#include "tools/emit/native.h"
#include "tools/emit/zebin.h"

enum {
    WIDEST = 32,
    NARROWEST = 8,
    MAX_SCALAR_GRFS = 40, /* past this, uniform values go in vector registers, which can spill */
    MIN_VECTORS = 10,     /* the largest message, and room to move */
    MAX_SCRATCH_BYTES = 2 * 1024 * 1024,
    PREFETCH_BYTES = 128,  /* the hardware reads this far past a kernel's end */
    IMMEDIATE_OFFSET = 12, /* in an instruction */
};

static const char *assembly_option, *simd_option, *vectors_option, *print_option;

static const StageOption options[] = {
    {"assembly", 'S', NULL, "write assembly instead of a zebin", &assembly_option},
    {"simd", 0, "WIDTH", "use 8, 16 or 32 lanes, whatever the register pressure", &simd_option},
    {"vectors", 0, "COUNT", "use no more vector registers, to exercise spilling", &vectors_option},
    {"print", 0, NULL, "print the machine IR to stderr after each pass", &print_option},
    {0},
};

static unsigned forced_simd, vector_budget = GRF_COUNT;

static void read_options(void)
{
    char *end = "";
    if (simd_option && ((forced_simd = strtoul(simd_option, &end, 10)),
                        *end || (forced_simd != 8 && forced_simd != 16 && forced_simd != 32)))
        fail_usage("--simd takes 8, 16 or 32");
    if (vectors_option &&
        ((vector_budget = strtoul(vectors_option, &end, 10)) < MIN_VECTORS || *end))
        fail_usage("--vectors takes a number, at least %d", MIN_VECTORS);
}

static void after(const Kernel *kernel, const char *pass, bool is_ssa)
{
    if (print_option)
        print_kernel(stderr, kernel, pass);
    if (is_ssa && extra_checks())
        validate_kernel(kernel, pass);
}

static unsigned peak_pressure(const Kernel *kernel)
{
    unsigned peak = 0;
    FOR_MIR_BLOCKS (block, kernel)
        peak = MAX(peak, block->pressure);
    return peak;
}

static int capacity(const Kernel *kernel, unsigned simd)
{
    return MIN(vector_capacity(kernel, simd), (int)MIN(vector_budget, GRF_COUNT));
}

/* The widest that neither spills nor leaves most of a thread's lanes idle. */
static unsigned choose_width(Kernel *kernel)
{
    uint64_t sizes[3];
    if (forced_simd)
        return forced_simd;
    if (kernel_numbers(kernel->function, "intel_reqd_sub_group_size", sizes) == 1) {
        if (sizes[0] != 8 && sizes[0] != 16 && sizes[0] != 32)
            fail_at(kernel->function, "the sub-group size must be 8, 16 or 32");
        return sizes[0];
    }
    bool has_size = kernel_numbers(kernel->function, "reqd_work_group_size", sizes) == 3;
    unsigned simd = WIDEST;
    while (simd > NARROWEST &&
           ((int)MAX(peak_pressure(kernel), MIN_VECTORS) > capacity(kernel, simd) ||
            (has_size && sizes[0] * sizes[1] * sizes[2] <= simd / 2) ||
            (uint64_t)simd * kernel->private_bytes > MAX_SCRATCH_BYTES / 2))
        simd /= 2;
    return simd;
}

static void select_and_measure(Kernel *kernel, bool use_scalars)
{
    select_instructions(kernel, use_scalars);
    kernel->simd = NARROWEST; /* until it is chosen */
    find_liveness(kernel);
    assign_scalars(kernel);
    after(kernel, "selection", true);
}

static void compile_kernel(Kernel *kernel)
{
    select_and_measure(kernel, true);
    if (kernel->scalar_grfs > MAX_SCALAR_GRFS) {
        release_kernel(kernel);
        select_and_measure(kernel, false);
    }
    schedule_for_pressure(kernel, MAX(capacity(kernel, 16), 0));
    kernel->simd = choose_width(kernel);
    schedule_for_latency(kernel, MAX(capacity(kernel, kernel->simd) - 2, 0));
    after(kernel, "scheduling", true);
    assign_flags(kernel);
    after(kernel, "flag assignment", true);
    assign_scalars(kernel);
    if (capacity(kernel, kernel->simd) < MIN_VECTORS)
        fail_at(kernel->function, "the arguments leave too few registers");
    kernel->vector_registers = capacity(kernel, kernel->simd);
    assign_vectors(kernel);
    after(kernel, "allocation", false);
    if (scratch_bytes(kernel) > MAX_SCRATCH_BYTES)
        fail_at(kernel->function, "a work-item needs %u bytes of private memory; at most %u fit",
                kernel->private_bytes, MAX_SCRATCH_BYTES / kernel->simd - 4 * kernel->spill_slots);
}

static Section write_text(Code *code)
{
    Section text = {.name = format_text(".text.%s", name_of(code->kernel->function))};
    expand_kernel(code);
    apply_workarounds(code);
    add_waits(code);
    check_rules(code);
    encode(code, &text.bytes);

    unsigned instructions = 0;
    FOR_EACH (native, code->natives) {
        instructions += native->op != OP_LABEL;
        if (native->symbol)
            PUSH(text.relocations,
                 (Relocation){native->offset + IMMEDIATE_OFFSET, (native->symbol - 1) / 2,
                              RELOCATE_LOW + (native->symbol - 1) % 2, 0});
    }
    const Kernel *kernel = code->kernel;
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
    read_options();
    char *assembly = NULL;
    size_t assembly_size = 0;
    FILE *assembly_file = open_memstream(&assembly, &assembly_size);
    static LIST(Section) texts;
    static Bytes ze_info;
    Yaml *yaml = begin_ze_info();
    FOR_KERNELS (function) {
        Kernel kernel = {.function = function};
        Code code = {.kernel = &kernel};
        report_select(function);
        compile_kernel(&kernel);
        PUSH(texts, write_text(&code));
        describe_kernel(yaml, &kernel);
        if (assembly_option)
            write_assembly(assembly_file, &code, texts.count - 1);
        free(code.natives.items);
        release_kernel(&kernel);
    }
    ze_info = end_ze_info(yaml);
    if (fclose(assembly_file))
        fail_system("cannot hold the assembly");
    if (assembly_option)
        write_file("-", assembly, assembly_size);
    free(assembly);
    return assembly_option ? EXIT_SUCCESS
                           : stage_end_with_binary(
                                 write_zebin(texts.items, texts.count, finish_data(), &ze_info));
}
