/* time_build FILE OPTIONS: prints the CPU seconds that clBuildProgram takes, in this process and in
 * those that it starts. */
#include "lib/file.h"
#include "lib/opencl.h"

#include <sys/resource.h>

static double seconds_of(int who)
{
    struct rusage usage;
    getrusage(who, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           1e-6 * (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

static double cpu_seconds(void)
{
    return seconds_of(RUSAGE_SELF) + seconds_of(RUSAGE_CHILDREN);
}

static double time_build(const char *text, size_t size, const char *options)
{
    cl_int status;
    cl_program program = clCreateProgramWithSource(cl.context, 1, &text, &size, &status);
    check(status, "creating the program");
    double start = cpu_seconds();
    build_or_fail(program, options, "the program");
    double seconds = cpu_seconds() - start;
    clReleaseProgram(program);
    return seconds;
}

int main(int argc, char **argv)
{
    static const char empty[] = "kernel void empty(void) {}";
    tool_name = "time_build";
    if (argc != 3)
        fail_usage("usage: time_build FILE OPTIONS");
    Bytes source = read_file(argv[1]);
    open_first_device();
    time_build(empty, sizeof empty - 1, ""); /* a process pays once for loading its compiler */
    printf("%.4f\n", time_build((const char *)source.items, source.count, argv[2]));
    free(source.items);
    return EXIT_SUCCESS;
}
