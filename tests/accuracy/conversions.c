/* An OpenCL client that checks every conversion among the integers and the named real types, in
 * each rounding mode, with and without saturation, and vstore_half's modes, against exact answers.
 */
#include "tests/accuracy/client.h"
#include "tests/accuracy/inputs.h"

#include <stdio.h>

static const char usage[] = "usage: conversions LENGTH [half|float|double...]";

enum { CASES = 720 };

typedef struct {
    const char *name;
    int size;
    bool is_signed;
    const Format *real;
} Type;

static LIST(Type) types;

static const struct {
    const char *suffix;
    Real (*to_whole)(Real);
} modes[] = {{"", NULL}, {"_rte", rintl}, {"_rtz", truncl}, {"_rtp", ceill}, {"_rtn", floorl}};

enum { MODES = COUNT_OF(modes) };

static Real lowest(const Type *type)
{
    return type->is_signed ? -scalbnl(1, 8 * type->size - 1) : 0;
}

static Real highest(const Type *type)
{
    return scalbnl(1, 8 * type->size - type->is_signed) - 1;
}

static Real decode(const Type *type, const uint8_t *bytes)
{
    uint64_t bits = 0;
    memcpy(&bits, bytes, type->size);
    format = type->real;
    return format ? from_bits(bits) : bits > highest(type) ? bits + 2 * lowest(type) : bits;
}

/* Half lie about the limits of some type, or about the ties and numbers of some real type. */
static uint64_t make_operand(const Type *from, size_t index)
{
    const Type *other = &types.items[random_bits() % types.count];
    Real x = random_bits() % 2 ? highest(other) : lowest(other);
    if (other->real) {
        format = other->real;
        x = random_bits() % 2 ? edge(random_bits()) : random_real();
        x = from->real ? x : rounded(random_up_to(random_between(9, 64)));
        x += spacing(x) / 2 * random_between(-1, 1);
    }
    format = from->real;
    if (format)
        return to_bits(index < EDGES ? edge(index) : index % 2 ? nearby(x) : random_real());
    if (index % 2 && isfinite(x))
        return (x < 0 ? -1 : 1) * (uint64_t)fmodl(fabsl(x), 0x1p64L) + random_between(-1, 1);
    return (int64_t)random_bits() >> random_bits() % 64;
}

static Real to_real(Real x, int mode)
{
    Real (*to_whole)(Real) = mode ? modes[mode].to_whole : rintl;
    if (!isfinite(x))
        return x;
    Real result = to_whole(x / spacing(x)) * spacing(x);
    bool may_grow = fabsl(to_whole(copysignl(1.5, x))) == 2;
    return fabsl(result) < overflow()
               ? result
               : copysignl(may_grow ? INFINITY : overflow() - ulp(overflow()), x);
}

/* Without saturation, a real that the integers cannot hold may give anything. */
static bool is_right(const Type *from, const Type *to, int variant, Real x, Real result)
{
    int mode = variant % MODES;
    format = to->real;
    if (format)
        return isnan(x) ? isnan(result) : to_bits(result) == to_bits(to_real(x, mode));
    x = mode ? modes[mode].to_whole(x) : truncl(x);
    if (variant >= MODES)
        return result == (isnan(x) ? 0 : fminl(fmaxl(x, lowest(to)), highest(to)));
    if (from->real)
        return result == x || !(x >= lowest(to) && x <= highest(to));
    return fmodl(result - x, scalbnl(1, 8 * to->size)) == 0;
}

static const Type stored_half = {"stored_half", 2, true, &formats[0]};

static int variant_count(const Type *to)
{
    return to->real ? MODES : 2 * MODES;
}

static void write_kernel(FILE *file, const Type *from, const Type *to, int length)
{
    int n = length > 1 ? length : 0;
    fprintf(file, "kernel void to_%s(global %s *in, global %s *out) {\n", to->name, from->name,
            to == &stored_half ? "half" : to->name);
    fprintf(file, "size_t i = get_global_id(0);\n%s%.0d x = vload%.0d(i, in);\n", from->name, n, n);
    for (int variant = 0; variant < variant_count(to); variant++) {
        const char *mode = modes[variant % MODES].suffix,
                   *saturation = variant < MODES ? "" : "_sat";
        if (to == &stored_half)
            fprintf(file, "vstore_half%.0d%s(x", n, mode);
        else
            fprintf(file, "vstore%.0d(convert_%s%.0d%s%s(x)", n, to->name, n, saturation, mode);
        fprintf(file, ", i, out + %d);\n", variant * CASES);
    }
    fputs("}\n", file);
}

static bool check_kernel(cl_program program, const Type *from, const Type *to, int length)
{
    Bytes buffers[2] = {0};
    for (size_t i = 0; i < CASES; i++)
        bytes_append(&buffers[0], &(uint64_t){make_operand(from, i)}, from->size);
    while (buffers[1].count < (size_t)variant_count(to) * CASES * to->size)
        PUSH(buffers[1], 0x55);
    char *name = format_text("to_%s", to->name);
    run_kernel(program, name, CASES / length, buffers, COUNT_OF(buffers));
    bool passes = true;
    for (int variant = 0; variant < variant_count(to); variant++)
        for (size_t i = 0; i < CASES; i++) {
            Real x = decode(from, buffers[0].items + i * from->size);
            Real result = decode(to, buffers[1].items + ((size_t)variant * CASES + i) * to->size);
            if (!is_right(from, to, variant, x, result)) {
                printf("FAIL\t%s %s%s%s, length %d: %.21Lg gives %.21Lg\n", from->name, name,
                       variant < MODES ? "" : "_sat", modes[variant % MODES].suffix, length, x,
                       result);
                passes = false;
                break;
            }
        }
    free(name);
    free(buffers[0].items);
    free(buffers[1].items);
    return passes;
}

/* The number of pairs of types that fail. */
static int check_conversions_from(const Type *from, int length)
{
    char *source;
    size_t size;
    FILE *file = open_memstream(&source, &size);
    FOR_EACH (type, types)
        if (type->real && type->size != 4)
            fprintf(file, "#pragma OPENCL EXTENSION cl_khr_fp%d : enable\n", 8 * type->size);
    fputs(scalar_accesses, file);
    bool stores_half = from->real && from->size > 2;
    FOR_EACH (to, types)
        write_kernel(file, from, to, length);
    if (stores_half)
        write_kernel(file, from, &stored_half, length);
    fclose(file);
    cl_program program = build_program(source, "", from->name);
    int failed = stores_half && !check_kernel(program, from, &stored_half, length);
    FOR_EACH (to, types)
        failed += !check_kernel(program, from, to, length);
    clReleaseProgram(program);
    free(source);
    return failed;
}

int main(int argc, char **argv)
{
    tool_name = "conversions";
    long length = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
    if (length < 1 || CASES % length)
        fail_usage("%s", usage);
    static const char *const integers[] = {"char", "uchar", "short", "ushort",
                                           "int",  "uint",  "long",  "ulong"};
    for (size_t i = 0; i < COUNT_OF(integers); i++)
        PUSH(types, (Type){integers[i], 1 << i / 2, i % 2 == 0, NULL});
    for (int i = 2; i < argc; i++) {
        const Format *real = find_format(argv[i]);
        PUSH(types, (Type){real->name, real->size, true, real});
    }
    open_first_device();
    int failed = 0;
    FOR_EACH (from, types)
        failed += check_conversions_from(from, length);
    if (failed)
        fail("%d pairs of types have wrong results", failed);
    printf("ok\tconversions among %zu types, length %ld\n", types.count, length);
    return EXIT_SUCCESS;
}
