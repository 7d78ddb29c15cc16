/* Kernels over shared virtual memory, with stated results: svm CASE. See tests/layer.bats. */
#include "tests/layer/client.h"

enum { COUNT = 16, SIZE = 4096 };

typedef struct Node {
    struct Node *next;
    cl_long value;
} Node;

static const char source[] =
    "typedef struct Node { global struct Node *next; long value; } Node;\n"
    "kernel void add(global char *bytes, global const int *back, constant short *steps)\n"
    "{ int i = get_global_id(0); bytes[i] = back[-i] + steps[i]; }\n"
    "kernel void walk(global Node *first, global long *sum)\n"
    "{\n"
    "    global Node *node = first;\n"
    "    for (; node->next && node->next != first; node = node->next)\n"
    "        *sum += node->value++;\n"
    "    node->next->value *= 10;\n"
    "    sum[1] = first->value;\n"
    "    node->next = first + 1;\n"
    "}\n"
    "kernel void hidden(Node start) { start.next->value += start.value; }\n";

static cl_kernel kernel_named(const char *name)
{
    cl_program program = create(source);
    EXPECT(!build(program, "-cl-std=CL3.0"));
    return kernel_of(program, name);
}

/* Mapped, until `launch`. */
static void *new_memory(void)
{
    void *memory = clSVMAlloc(context, CL_MEM_READ_WRITE, SIZE, 0);
    EXPECT(!clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_WRITE, memory, SIZE, 0, NULL, NULL));
    return memset(memory, 0, SIZE);
}

static void launch(cl_kernel kernel, size_t items, size_t count, void **memories)
{
    for (size_t i = 0; i < count; i++)
        EXPECT(!clEnqueueSVMUnmap(queue, memories[i], 0, NULL, NULL));
    EXPECT(!clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
    for (size_t i = 0; i < count; i++)
        EXPECT(!clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, memories[i], SIZE, 0, NULL, NULL));
}

/* An argument may point anywhere into its allocation, and the kernel may index backwards. */
static void test_arguments(void)
{
    cl_kernel kernel = kernel_named("add");
    cl_char *bytes = new_memory();
    cl_int *words = new_memory();
    cl_short *steps = new_memory();
    for (int i = 0; i < 2 * COUNT; i++)
        words[i] = i, steps[i] = 3 * i;
    EXPECT(!clSetKernelArgSVMPointer(kernel, 0, bytes + 3));
    EXPECT(!clSetKernelArgSVMPointer(kernel, 1, words + COUNT));
    EXPECT(!clSetKernelArgSVMPointer(kernel, 2, steps + 1));
    launch(kernel, COUNT, 3, (void *[]){bytes, words, steps});
    for (int i = 0; i < COUNT; i++)
        EXPECT(bytes[3 + i] == COUNT - i + 3 * (i + 1));
    EXPECT(!bytes[2] && !bytes[3 + COUNT]);
}

/* A ring through three allocations, of which the kernel is given one. What it writes through a
 * stored pointer, it reads back through its argument. */
static void test_stored(void)
{
    cl_kernel kernel = kernel_named("walk");
    Node *first = new_memory(), *second = new_memory(), *third = new_memory();
    cl_long *sum = new_memory();
    first[1] = (Node){second + 5, 1};
    second[5] = (Node){third, 20};
    third[0] = (Node){first + 1, 300};
    EXPECT(!clSetKernelArgSVMPointer(kernel, 0, first + 1) &&
           !clSetKernelArgSVMPointer(kernel, 1, sum));
    void *others[] = {second, third};
    EXPECT(!clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof others, others));
    launch(kernel, 1, 4, (void *[]){first, second, third, sum});
    EXPECT(sum[0] == 21 && sum[1] == 20 && second[5].value == 21);
    EXPECT(third->next == first + 2);
}

static void test_by_value(void)
{
    cl_kernel kernel = kernel_named("hidden");
    Node *node = new_memory();
    node->value = 5;
    EXPECT(!clSetKernelArg(kernel, 0, sizeof(Node), &(Node){node, 7}));
    EXPECT(!clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof node, &node));
    launch(kernel, 1, 1, (void *[]){node});
    EXPECT(node->value == 12);
}

static const Case cases[] = {
    {"arguments", test_arguments}, {"stored", test_stored}, {"by-value", test_by_value}};

int main(int argc, char **argv)
{
    return run_case(cases, COUNT_OF(cases), argc, argv);
}
