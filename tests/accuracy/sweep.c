/* An OpenCL client that sweeps math builtins against long double answers. It prints a line per
 * function: the call, the type, the bound and the worst error in ulps, and where that was. */
#include "tests/accuracy/cases.h"
#include "tests/accuracy/client.h"

#include <ctype.h>
#include <getopt.h>
#include <stdio.h>

static const char usage[] =
    "usage: sweep [--options OPTIONS] [--count N] [--lengths N,...] half|float|double [NAME...]";

/* A multiple of every vector length, and enough for all pairs of edge values. */
enum { CASE_STEP = 48, VECTOR_CASES = 2400 };

typedef struct {
    const char *call;
    int line;
    Trait traits;
} Function;

static const Function functions[] = {
#define ROW(call, answer, bound, traits) {#call, __LINE__, traits},
#include "tests/accuracy/functions.h"
#undef ROW
};

typedef struct {
    Real answer, bound;
} Expectation;

static Expectation expect(const Function *function, const Case *c)
{
    Real x = c->x, y = c->y, z = c->z, answer;
    int n = c->n;
    switch (function->line) {
#define ROW(call, value, bound, traits)                                                            \
    case __LINE__: answer = value; return (Expectation){answer, bound};
#include "tests/accuracy/functions.h"
    default: abort();
    }
}

static bool mentions(const Function *function, const char *word)
{
    size_t size = strlen(word);
    for (const char *at = function->call; (at = strstr(at, word)); at++)
        if ((at == function->call || !(isalnum(at[-1]) || at[-1] == '_')) &&
            !(isalnum(at[size]) || at[size] == '_'))
            return true;
    return false;
}

typedef struct {
    bool x, y, z, n;
} Uses;

static Uses uses_of(const Function *function)
{
    static const Function *last;
    static Uses uses;
    if (function != last)
        uses = (Uses){mentions(function, "x"), mentions(function, "y") || mentions(function, "s"),
                      mentions(function, "z"), mentions(function, "n") || mentions(function, "m")};
    last = function;
    return uses;
}

/* The real operands that the function reads. */
typedef struct {
    Real *items[8];
    size_t count;
} Operands;

static Operands operands_of(const Function *function, Case *c)
{
    Operands operands = {0};
    bool is_geometric = function->traits & GEOMETRIC;
    for (int i = 0; i < (is_geometric ? length : 1); i++) {
        if (uses_of(function).x)
            operands.items[operands.count++] = is_geometric ? &c->xs[i] : &c->x;
        if (uses_of(function).y)
            operands.items[operands.count++] = is_geometric ? &c->ys[i] : &c->y;
    }
    if (uses_of(function).z)
        operands.items[operands.count++] = &c->z;
    return operands;
}

typedef struct {
    Real error, bound, result, answer;
    Case operands;
} Verdict;

static Real share_of_bound(const Verdict *verdict)
{
    return verdict->error ? verdict->error / verdict->bound : 0;
}

/* The error in ulps; infinite where the specification prescribes another result. */
static Real error_of(Real result, Expectation expected, bool is_prescribed, bool any_zero)
{
    Real answer = expected.answer, nearest = rounded(answer);
    if (isnan(answer) || isnan(result))
        return isnan(answer) && isnan(result) ? 0 : INFINITY;
    if (result == 0 && answer == 0)
        return any_zero || !signbit(result) == !signbit(answer) ? 0 : INFINITY;
    if (result == nearest && (!expected.bound || isinf(result)))
        return 0;
    if (is_prescribed && nearest == answer)
        return result == answer ? 0 : INFINITY;
    return fabsl((isinf(result) ? copysignl(overflow(), result) : result) - answer) / ulp(answer);
}

static Verdict judge_exactly(const Function *function, Case c, Real result, bool flushed)
{
    Expectation expected = expect(function, &c);
    Real answer = expected.answer;
    bool is_loose = finite_only || function->traits & FINITE;
    bool is_finite = isfinite(rounded(answer));
    bool is_prescribed = answer == 0 || isinf(answer) || (c.x == 1 && answer == 1);
    Operands operands = operands_of(function, &c);
    for (size_t i = 0; i < operands.count; i++) {
        is_finite &= isfinite(*operands.items[i]);
        is_prescribed |=
            !(function->traits & GEOMETRIC) && (!*operands.items[i] || isinf(*operands.items[i]));
    }
    Verdict verdict = {0, expected.bound, result, answer, c};
    if (isinf(expected.bound) || (is_loose && !is_finite) ||
        (flushes && result == 0 && fabsl(answer) < smallest_normal() + expected.bound * ulp(0)))
        return verdict;
    verdict.error = error_of(result, expected, is_prescribed && !is_loose,
                             finite_only || flushed || function->traits & ANY_ZERO);
    if (function->traits & UNIT && !relaxed && fabsl(result) > 1)
        verdict.error = INFINITY;
    return verdict;
}

/* Where denormals may be flushed, any of the operands may have been. */
static Verdict judge(const Function *function, const Case *c, Real result)
{
    Verdict best = judge_exactly(function, *c, result, false);
    for (unsigned chosen = 1; flushes && share_of_bound(&best) > 0.25; chosen++) {
        Case changed = *c;
        Operands operands = operands_of(function, &changed);
        unsigned rest = chosen;
        for (size_t i = 0; i < operands.count; i++)
            if (*operands.items[i] && fabsl(*operands.items[i]) < smallest_normal()) {
                *operands.items[i] *= rest & 1 ? 0 : 1;
                rest >>= 1;
            }
        if (rest)
            break;
        if (function->traits & GEOMETRIC)
            changed.x = changed.xs[changed.lane];
        Verdict verdict = judge_exactly(function, changed, result, true);
        if (share_of_bound(&verdict) < share_of_bound(&best))
            best = verdict;
    }
    return best;
}

static const char prelude[] =
    "#define JOIN(a, b) a##b\n"
    "#define NAME(a, b) JOIN(a, b)\n"
    "#define REAL NAME(convert_, V)\n"
    "#define BITS NAME(as_, NAME(U, N))\n"
    "#define V NAME(T, N)\n"
    "#define x NAME(vload, N)(i, xs)\n"
    "#define y NAME(vload, N)(i, ys)\n"
    "#define z NAME(vload, N)(i, zs)\n"
    "#define n NAME(vload, N)(i, ns)\n"
    "#define s ys[i * LENGTH]\n"
    "#define m ns[i * LENGTH]\n"
    "#define SWEEP(call) kernel void NAME(sweep, N)(global T *xs, global T *ys, global T *zs, \\\n"
    "                                               global int *ns, global T *out) { \\\n"
    "    size_t i = get_global_id(0); \\\n"
    "    V t; \\\n"
    "    NAME(int, N) e; \\\n"
    "    V result = call; \\\n"
    "    NAME(vstore, N)(result, i, out); }\n";

/* To be printed with %.0d, which leaves out a 0. */
static int length_suffix(void)
{
    return length > 1 ? length : 0;
}

typedef LIST(int) Lengths;

static bool has_length(const Function *function)
{
    return !(function->traits & GEOMETRIC && length > 4) &&
           !(function->traits & SPATIAL && length < 3);
}

static cl_program build(const Function *function, Lengths lengths, const char *options)
{
    char *source;
    size_t size;
    FILE *file = open_memstream(&source, &size);
    if (!is_float)
        fprintf(file, "#pragma OPENCL EXTENSION cl_khr_fp%d : enable\n", 8 * format->size);
    fprintf(file, "#define T %s\n#define U %s\n%s%s", format->name, format->bits_name,
            scalar_accesses, prelude);
    FOR_EACH (each, lengths) {
        length = *each;
        if (has_length(function))
            fprintf(file, "#define N %.0d\n#define LENGTH %d\nSWEEP(%s)\n#undef N\n#undef LENGTH\n",
                    length_suffix(), length, function->call);
    }
    fclose(file);
    cl_program program = build_program(source, options, function->call);
    free(source);
    return program;
}

static Case *make_cases(const Function *function, size_t count)
{
    Case *cases = NEW_ARRAY(Case, count);
    bool has_scalar = mentions(function, "s") || mentions(function, "m");
    random_state = length;
    for (size_t i = 0; i < count; i++)
        cases[i] = make_case(i, function->traits);
    for (size_t i = 0; i < count; i++) {
        Case *c = &cases[i], *first = c - i % length;
        c->lane = i % length;
        c->y = has_scalar ? first->y : c->y;
        c->n = has_scalar ? first->n : c->n;
        for (int lane = 0; function->traits & GEOMETRIC && lane < length; lane++) {
            c->xs[lane] = first[lane].x;
            c->ys[lane] = first[lane].y;
        }
    }
    return cases;
}

static void append_real(Bytes *bytes, Real x)
{
    bytes_append(bytes, &(uint64_t){to_bits(x)}, format->size);
}

/* The results' bytes. The simulator is slow to move buffers, so only those that are read are made.
 */
static uint8_t *run(cl_program program, const Function *function, const Case *cases, size_t count)
{
    enum { XS, YS, ZS, NS, OUT, BUFFERS };
    Bytes buffers[BUFFERS] = {0};
    Uses uses = uses_of(function);
    for (const Case *c = cases; c < cases + count; c++) {
        if (uses.x)
            append_real(&buffers[XS], c->x);
        if (uses.y)
            append_real(&buffers[YS], c->y);
        if (uses.z)
            append_real(&buffers[ZS], c->z);
        if (uses.n)
            bytes_append(&buffers[NS], &c->n, sizeof c->n);
        append_real(&buffers[OUT], 42);
    }
    char *name = format_text("sweep%.0d", length_suffix());
    run_kernel(program, name, count / length, buffers, BUFFERS);
    free(name);
    for (int i = 0; i < OUT; i++)
        free(buffers[i].items);
    return buffers[OUT].items;
}

static bool sweep(const Function *function, Lengths lengths, size_t scalar_cases,
                  const char *options)
{
    cl_program program = build(function, lengths, options);
    Verdict worst = {0};
    int worst_length = 0;
    FOR_EACH (each, lengths) {
        length = *each;
        if (!has_length(function))
            continue;
        size_t count = function->traits & GEOMETRIC ? scalar_cases / 4
                       : length == 1                ? scalar_cases
                                                    : 0;
        count = round_up(MAX(count, VECTOR_CASES), CASE_STEP);
        Case *cases = make_cases(function, count);
        uint8_t *results = run(program, function, cases, count);
        for (size_t i = 0; i < count; i++) {
            uint64_t bits = 0;
            memcpy(&bits, results + i * format->size, format->size);
            Verdict verdict = judge(function, &cases[i], from_bits(bits));
            if (!isinf(verdict.bound) &&
                (!worst_length || share_of_bound(&verdict) > share_of_bound(&worst))) {
                worst = verdict;
                worst_length = length;
            }
        }
        free(results);
        free(cases);
    }
    clReleaseProgram(program);
    bool passes = worst_length && share_of_bound(&worst) <= 1;
    printf("%s\t%s\t%s\t%.4Lg\t%.3Lg\tlength %d,", passes ? "ok" : "FAIL", function->call,
           format->name, worst.bound, worst.error, worst_length);
    length = worst_length;
    Operands operands = operands_of(function, &worst.operands);
    for (size_t i = 0; i < operands.count; i++)
        printf(" %a", (double)*operands.items[i]);
    if (uses_of(function).n)
        printf(" %d", worst.operands.n);
    printf(": %a for %a\n", (double)worst.result, (double)worst.answer);
    fflush(stdout);
    return passes;
}

static bool is_chosen(const Function *function, char **names, Lengths lengths)
{
    bool is_named = !*names, has_any_length = false;
    for (; *names; names++)
        is_named |= mentions(function, *names);
    FOR_EACH (each, lengths) {
        length = *each;
        has_any_length |= has_length(function);
    }
    return is_named && has_any_length && (is_float || !(function->traits & FLOAT_ONLY));
}

int main(int argc, char **argv)
{
    tool_name = "sweep";
    static const struct option known[] = {{"options", required_argument, NULL, 'o'},
                                          {"count", required_argument, NULL, 'c'},
                                          {"lengths", required_argument, NULL, 'l'},
                                          {0}};
    const char *options = "";
    char *length_list = (char[]){"1,2,3,4,8,16"};
    size_t count = 0;
    for (int option; (option = getopt_long(argc, argv, "", known, NULL)) != -1;)
        switch (option) {
        case 'o': options = optarg; break;
        case 'c': count = strtoul(optarg, NULL, 0); break;
        case 'l': length_list = optarg; break;
        default: fail_usage("%s", usage);
        }
    if (optind == argc)
        fail_usage("%s", usage);
    format = find_format(argv[optind]);
    static Lengths lengths;
    for (char *word; (word = strsep(&length_list, ","));) {
        PUSH(lengths, strtol(word, NULL, 10));
        if (LAST(lengths) < 1 || CASE_STEP % LAST(lengths))
            fail_usage("'%s' is not a vector length", word);
    }
    finite_only = strstr(options, "-cl-fast-relaxed-math");
    relaxed = finite_only && is_float; /* the other types keep their bounds */
    flushes = is_float && (relaxed || strstr(options, "-cl-denorms-are-zero"));
    exact_roots = strstr(options, "-cl-fp32-correctly-rounded-divide-sqrt");

    open_first_device();
    int swept = 0, failed = 0;
    for (const Function *function = functions; function < functions + COUNT_OF(functions);
         function++)
        if (is_chosen(function, argv + optind + 1, lengths)) {
            swept++;
            failed += !sweep(function, lengths, count, options);
        }
    if (!swept || failed)
        fail("%d of %d functions are out of bounds", failed, swept);
    return EXIT_SUCCESS;
}
