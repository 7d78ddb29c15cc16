/* Runs a kernel of a zebin on four work-items, with one argument: a pointer that lies OFFSET bytes
 * into shared virtual memory, whose bytes count up from 0. Prints each byte that changed. */
#include "lib/file.h"
#include "lib/opencl.h"

enum { SIZE = 256, WORK_ITEMS = 4 };

int main(int count, char **arguments)
{
    tool_name = "inside";
    if (count != 4)
        fail_usage("usage: inside ZEBIN KERNEL OFFSET");
    open_first_device();
    Bytes binary = read_file(arguments[1]);
    cl_program program = clCreateProgramWithBinary(cl.context, 1, &cl.device, &binary.count,
                                                   (const uint8_t *[]){binary.items}, NULL, NULL);
    build_or_fail(program, "", arguments[1]);
    cl_kernel kernel = clCreateKernel(program, arguments[2], NULL);

    uint8_t bytes[SIZE], *shared = clSVMAlloc(cl.context, CL_MEM_READ_WRITE, SIZE, 0);
    for (int i = 0; i < SIZE; i++)
        bytes[i] = i;
    check(clEnqueueSVMMemcpy(cl.queue, CL_TRUE, shared, bytes, SIZE, 0, NULL, NULL), "writing");
    check(clSetKernelArgSVMPointer(kernel, 0, shared + strtol(arguments[3], NULL, 10)),
          "setting the argument");
    check(clEnqueueNDRangeKernel(cl.queue, kernel, 1, NULL, &(size_t){WORK_ITEMS}, NULL, 0, NULL,
                                 NULL),
          "launching");
    check(clEnqueueSVMMemcpy(cl.queue, CL_TRUE, bytes, shared, SIZE, 0, NULL, NULL), "reading");
    for (int i = 0; i < SIZE; i++)
        if (bytes[i] != i)
            printf("%d=%d\n", i, bytes[i]);
    free(binary.items);
    return EXIT_SUCCESS;
}
