/* Runs the cases of a program. They share their buffers and are read back at once, since on the
 * simulator a transfer costs more than a small kernel. */
#include "tests/fuzz/fuzz.h"

#include "lib/file.h"
#include "lib/opencl.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    char *name;
    size_t local[2], global[2];
    uint32_t start, bytes; /* of its share of `memory` and `out` */
    uint32_t second, u0;
    int8_t u1;
    uint64_t u2[2];
} Launch;

static LIST(Launch) launches;
static Bytes memory, input;

static void append_values(Bytes *bytes, size_t size, unsigned short random[3])
{
    for (size_t i = 0; i < size; i += 8) {
        union {
            uint64_t wide;
            uint32_t words[2];
            float floats[2];
            double real;
        } value;
        long kind = nrand48(random) >> 28;
        for (int half = 0; half < 2; half++)
            if (kind < 2)
                value.floats[half] = edge_real(random);
            else
                value.words[half] = edge_integer(random, 32);
        if (kind == 2)
            value.wide = edge_integer(random, 64);
        if (kind == 3)
            value.real = edge_real(random);
        bytes_append(bytes, &value, 8);
    }
}

static void read_launches(const char *path)
{
    Bytes source = read_file(path);
    PUSH(source, '\0');
    static const char start[] = "\n// case ";
    unsigned short random[3];
    for (const char *at = (char *)source.items; (at = strstr(at, start));) {
        at += strlen(start);
        Launch launch = {.name = format_text("%.*s", (int)strcspn(at, ":"), at)};
        size_t numbers[3];
        char *rest = strchr(at, ':');
        for (int i = 0; i < 3; i++)
            numbers[i] = strtoul(rest + strcspn(rest, "0123456789"), &rest, 10);
        launch.global[0] = launch.local[0] = numbers[1];
        launch.global[1] = numbers[0] * (launch.local[1] = numbers[2]);
        launch.start = memory.count;
        launch.bytes = (launch.global[0] * launch.global[1] + 1) * ITEM_BYTES;
        seed_random(random, ~strtoull(at, NULL, 10));
        launch.second = 32 * (nrand48(random) % 3);
        launch.u0 = jrand48(random);
        launch.u1 = edge_integer(random, 8);
        launch.u2[0] = edge_integer(random, 32);
        launch.u2[1] = edge_integer(random, 64);
        append_values(&memory, launch.bytes, random);
        PUSH(launches, launch);
    }
    if (!launches.count)
        fail("%s has no case", path);
    seed_random(random, 0);
    append_values(&input, INPUT_BYTES, random);
}

static cl_mem new_buffer(void *bytes, size_t size)
{
    cl_int status;
    cl_mem buffer = clCreateBuffer(cl.context, CL_MEM_COPY_HOST_PTR, size, bytes, &status);
    check(status, "creating a buffer");
    return buffer;
}

enum { MEMORY, OUT, INPUT, BUFFERS };

static void enqueue(cl_program program, const Launch *launch, const cl_mem buffers[BUFFERS])
{
    uint32_t which = launch - launches.items, first = launch->start + ITEM_BYTES;
    uint32_t second = first + launch->second;
    cl_int status;
    cl_kernel kernel = clCreateKernel(program, format_text("case%u", which), &status);
    if (status == CL_INVALID_KERNEL_NAME)
        kernel = clCreateKernel(program, "any_case", &status);
    check(status, launch->name);
    const struct {
        size_t size;
        const void *value;
    } arguments[] = {
        {sizeof(cl_mem), &buffers[MEMORY]},
        {sizeof(cl_mem), &buffers[MEMORY]},
        {sizeof(cl_mem), &buffers[OUT]},
        {sizeof(cl_mem), &buffers[INPUT]},
        {sizeof(cl_mem), &buffers[INPUT]},
        {MAX_ITEMS * LOCAL_ITEM_BYTES, NULL},
        {sizeof first, &first},
        {sizeof second, &second},
        {sizeof launch->u0, &launch->u0},
        {sizeof launch->u1, &launch->u1},
        {sizeof launch->u2, launch->u2},
        {sizeof which, &which},
    };
    for (size_t i = 0; i < COUNT_OF(arguments); i++)
        check(clSetKernelArg(kernel, i, arguments[i].size, arguments[i].value), launch->name);
    check(clEnqueueNDRangeKernel(cl.queue, kernel, 2, NULL, launch->global, launch->local, 0, NULL,
                                 NULL),
          launch->name);
    clReleaseKernel(kernel);
}

static void print_result(const Launch *launch, uint32_t *const results[2], bool prints_words)
{
    enum { ITEM_WORDS = ITEM_BYTES / 4 };
    uint64_t digest = 0;
    for (int buffer = MEMORY; buffer <= OUT; buffer++)
        for (int i = 0; i < (int)launch->bytes / 4; i++) {
            uint32_t word = results[buffer][launch->start / 4 + i];
            digest = (digest ^ digest >> 31 ^ word) * 0x9e3779b97f4a7c15 + 1;
            if (prints_words)
                printf("%s %s of item %d, byte %d: %08x\n", launch->name,
                       buffer == OUT ? "out" : "memory", i / ITEM_WORDS - 1, i % ITEM_WORDS * 4,
                       word);
        }
    if (!prints_words)
        printf("%s %016" PRIx64 "\n", launch->name, digest);
}

static void start_program(cl_program program, cl_mem buffers[BUFFERS])
{
    void *zeroes = allocate(memory.count, 1);
    buffers[MEMORY] = new_buffer(memory.items, memory.count);
    buffers[OUT] = new_buffer(zeroes, memory.count);
    buffers[INPUT] = new_buffer(input.items, input.count);
    FOR_EACH (launch, launches)
        enqueue(program, launch, buffers);
    free(zeroes);
}

static void finish_program(const cl_mem buffers[BUFFERS], bool prints_words)
{
    uint32_t *results[2] = {allocate(memory.count, 1), allocate(memory.count, 1)};
    for (int i = MEMORY; i <= OUT; i++)
        check(clEnqueueReadBuffer(cl.queue, buffers[i], CL_TRUE, 0, memory.count, results[i], 0,
                                  NULL, NULL),
              "reading the results");
    FOR_EACH (launch, launches)
        print_result(launch, results, prints_words);
    free(results[MEMORY]);
    free(results[OUT]);
}

void run_cases(const char *source, char **programs, bool prints_words)
{
    typedef struct {
        cl_mem of[BUFFERS];
    } Buffers;
    LIST(Buffers) started = {0};
    read_launches(source);
    open_first_device();
    for (; *programs; programs++) {
        PUSH(started, (Buffers){0});
        start_program(load_program(*programs, getenv("FUZZ_OPTIONS")), LAST(started).of);
    }
    FOR_EACH (buffers, started)
        finish_program(buffers->of, prints_words);
    free(started.items);
}

void write_inputs(const char *source)
{
    read_launches(source);
    fwrite(input.items, 1, input.count, stdout);
    fwrite(memory.items, 1, memory.count, stdout);
    FOR_EACH (launch, launches)
        printf("%u %u %d %" PRIu64 " %" PRIu64 "\n", launch->second, launch->u0, launch->u1,
               launch->u2[0], launch->u2[1]);
}
