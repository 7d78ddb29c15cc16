/* emit: compiles each kernel to machine code, and writes the zebin or its assembly. */
#include "lib/ir/kernel.h"
#include "lib/ir/report.h"
#include "lib/ir/stage.h"
#include "tools/emit/native.h"
#include "tools/emit/width.h"
#include "tools/emit/zebin.h"

enum {
    MAX_SCALAR_GRFS = 40,  /* past this, uniform values go in vector registers, which can spill */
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

static Limits limits;

static unsigned number_option(const char *text)
{
    char *end;
    long number = strtol(text, &end, 10);
    return *end || number < 0 ? 0 : MIN(number, MAX_GRFS);
}

static void read_options(void)
{
    limits.simd = simd_option ? number_option(simd_option) : 0;
    limits.vectors = vectors_option ? number_option(vectors_option) : MAX_GRFS;
    if (simd_option && !is_simd_width(limits.simd))
        fail_usage("--simd takes 8, 16 or 32");
    if (limits.vectors < MIN_NARROW)
        fail_usage("--vectors takes a number, at least %d", MIN_NARROW);
}

static void after(const Kernel *kernel, const char *pass, bool is_ssa)
{
    if (print_option)
        print_kernel(stderr, kernel, pass);
    if (is_ssa && extra_checks())
        validate_kernel(kernel, pass);
}

static void select_and_measure(Kernel *kernel, bool use_scalars)
{
    select_instructions(kernel, use_scalars);
    kernel->simd = 8; /* until it is chosen */
    find_liveness(kernel);
    assign_scalars(kernel);
    after(kernel, "selection", true);
}

/* Scheduling for latency fills the registers that are free, and makes scalars live longer too. A
 * cautious attempt leaves them room. */
typedef struct {
    bool is_cautious, was_to_fit;
} Attempt;

static void hide_latencies(Kernel *kernel, Attempt *attempt)
{
    enum { USUAL_MARGIN = 2, CAUTIOUS_GRFS = 16 };
    int margin = attempt->is_cautious ? CAUTIOUS_GRFS * 8 / (int)kernel->simd : USUAL_MARGIN;
    attempt->was_to_fit = fits(kernel, kernel->simd, limits);
    if (!attempt->is_cautious)
        spread_scalars(kernel);
    schedule_for_latency(kernel, plus(divide_registers(kernel, limits), (Pressure){{-margin}}));
}

/* Returns false if the scalar registers, which cannot spill, leave the vectors too little room. */
static bool select_and_schedule(Kernel *kernel, bool use_scalars, Attempt *attempt)
{
    select_and_measure(kernel, use_scalars);
    if (use_scalars && kernel->scalar_grfs > MAX_SCALAR_GRFS)
        return false;
    schedule_for_pressure(kernel, vector_capacity(kernel, 16));
    int excess = registers_to_free(kernel);
    if (excess && sink_into_loops(kernel, excess))
        schedule_for_pressure(kernel, vector_capacity(kernel, 16));
    choose_width(kernel, limits);
    if (use_scalars && !has_room_for_vectors(kernel))
        return false;
    hide_latencies(kernel, attempt);
    after(kernel, "scheduling", true);
    assign_flags(kernel);
    after(kernel, "flag assignment", true);
    assign_scalars(kernel);
    return has_room_for_vectors(kernel);
}

static void allocate_kernel(Kernel *kernel, Attempt *attempt)
{
    if (!select_and_schedule(kernel, true, attempt)) {
        release_kernel(kernel);
        select_and_schedule(kernel, false, attempt);
    }
    kernel->vector_registers = divide_registers(kernel, limits);
    if (reports_lines)
        note_pressure(kernel);
    if (extra_checks())
        assign_and_check_vectors(kernel);
    else
        assign_vectors(kernel);
    after(kernel, "allocation", false);
}

/* The count of registers can fall a few short, so on rare occasions the chosen width spills. */
static void compile_kernel(Kernel *kernel)
{
    Attempt attempt = {0};
    allocate_kernel(kernel, &attempt);
    bool may_retry = !kernel->levels && !vectors_option;
    if (kernel->spill_slots && may_retry && attempt.was_to_fit) {
        attempt.is_cautious = true;
        release_kernel(kernel);
        allocate_kernel(kernel, &attempt);
    }
    if (kernel->spill_slots && may_retry && kernel->simd > 8 && !kernel->required_simd &&
        !simd_option) {
        attempt.is_cautious = false;
        limits.simd = kernel->simd / 2;
        release_kernel(kernel);
        allocate_kernel(kernel, &attempt);
        limits.simd = 0;
    }
    if (scratch_bytes(kernel) > ir.device->scratch_bytes)
        fail_at(kernel->function, "a work-item needs %u bytes of private memory; at most %u fit",
                kernel->private_bytes + 4 * kernel->spill_slots,
                ir.device->scratch_bytes / kernel->simd);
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
    read_options();
    char *assembly = NULL;
    size_t assembly_size = 0;
    FILE *assembly_file = open_memstream(&assembly, &assembly_size);
    static LIST(Section) texts;
    static Bytes ze_info;
    Yaml *yaml = begin_ze_info();
    FOR_KERNELS (function) {
        if (is_subroutine(function))
            continue;
        Kernel kernel = {.function = function, .grf_count = USUAL_GRFS};
        Code code = {.kernel = &kernel};
        report_select(function);
        compile_kernel(&kernel);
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
