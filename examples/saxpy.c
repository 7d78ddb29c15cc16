/* Loads a compiled saxpy.cl, runs it on an Intel GPU and checks the result:
 *
 *     genpipe cc saxpy.cl -o saxpy.zebin
 *     genpipe sim -- ./saxpy saxpy.zebin      # or, with a GPU, just ./saxpy saxpy.zebin
 *
 * This is plain OpenCL: cc -DCL_TARGET_OPENCL_VERSION=300 saxpy.c -lOpenCL -o saxpy */
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 256, SHOWN = 8, MAX_PLATFORMS = 8, MAX_BINARY = 1 << 20 };

static void check(cl_int status, const char *what)
{
    if (status != CL_SUCCESS) {
        fprintf(stderr, "saxpy: cannot %s (OpenCL error %d)\n", what, status);
        exit(1);
    }
}

static cl_device_id find_gpu(void)
{
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count;
    check(clGetPlatformIDs(MAX_PLATFORMS, platforms, &count), "find an OpenCL platform");
    cl_device_id device = NULL;
    cl_int status = CL_DEVICE_NOT_FOUND;
    for (cl_uint i = 0; i < count && i < MAX_PLATFORMS && status != CL_SUCCESS; i++)
        status = clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_GPU, 1, &device, NULL);
    check(status, "find a GPU");
    return device;
}

static cl_kernel load_kernel(cl_context context, cl_device_id device, const char *path)
{
    static unsigned char binary[MAX_BINARY];
    FILE *file = fopen(path, "rb");
    if (!file) {
        perror(path);
        exit(1);
    }
    size_t size = fread(binary, 1, sizeof binary, file);
    fclose(file);

    cl_int status;
    const unsigned char *binaries[] = {binary};
    cl_program program =
        clCreateProgramWithBinary(context, 1, &device, &size, binaries, NULL, &status);
    check(status, "load the binary");
    check(clBuildProgram(program, 1, &device, "", NULL, NULL), "build the program");
    cl_kernel kernel = clCreateKernel(program, "saxpy", &status);
    check(status, "find the kernel");
    clReleaseProgram(program);
    return kernel;
}

static cl_mem copy_to_gpu(cl_context context, float *values)
{
    cl_int status;
    cl_mem buffer =
        clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, COUNT * sizeof *values, values, &status);
    check(status, "create a buffer");
    return buffer;
}

static void saxpy_on_gpu(const char *path, float a, float *x, float *y)
{
    cl_int status;
    cl_device_id device = find_gpu();
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status, "create a context");
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, &status);
    check(status, "create a queue");
    cl_kernel kernel = load_kernel(context, device, path);
    cl_mem gpu_x = copy_to_gpu(context, x), gpu_y = copy_to_gpu(context, y);

    size_t work_items = COUNT;
    check(clSetKernelArg(kernel, 0, sizeof a, &a), "pass a");
    check(clSetKernelArg(kernel, 1, sizeof gpu_x, &gpu_x), "pass x");
    check(clSetKernelArg(kernel, 2, sizeof gpu_y, &gpu_y), "pass y");
    check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &work_items, NULL, 0, NULL, NULL),
          "launch the kernel");
    check(clEnqueueReadBuffer(queue, gpu_y, CL_TRUE, 0, COUNT * sizeof *y, y, 0, NULL, NULL),
          "read the result");

    clReleaseMemObject(gpu_x);
    clReleaseMemObject(gpu_y);
    clReleaseKernel(kernel);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: saxpy SAXPY.ZEBIN\n", stderr);
        return 2;
    }
    /* Every value is exact in a float, so the GPU's rounding cannot differ from ours. */
    float a = 2.5F, x[COUNT], y[COUNT], expected[COUNT];
    for (int i = 0; i < COUNT; i++) {
        x[i] = (float)i;
        y[i] = 100;
        expected[i] = a * x[i] + y[i];
    }

    saxpy_on_gpu(argv[1], a, x, y);

    for (int i = 0; i < COUNT; i++) {
        if (y[i] != expected[i]) {
            fprintf(stderr, "saxpy: y[%d] is %g, not %g\n", i, y[i], expected[i]);
            return 1;
        }
    }
    printf("y = %g * x + y:", a);
    for (int i = 0; i < SHOWN; i++)
        printf(" %g", y[i]);
    printf(" ...\nall %d results are right\n", COUNT);
    return 0;
}
