/* Separate compilation and SPIR-V through the layer: linking CASE. See tests/layer.bats. */
#include "lib/file.h"
#include "tests/layer/client.h"

#define PROGRAMS(...) COUNT_OF(((cl_program[]){__VA_ARGS__})), (cl_program[]){__VA_ARGS__}
#define TYPE(program) BUILD_NUMBER(program, CL_PROGRAM_BINARY_TYPE)

/* Each has its own `own`. */
static const char caller[] = "int far(int);\nstatic int own(void) { return 2; }\n"
                             "kernel void store(global int *out) { *out = far(own()); }\n";
static const char callee[] = "extern constant int table[];\nstatic int own(void) { return 100; }\n"
                             "int far(int i) { return own() + table[i]; }\n";
static const char table[] = "constant int table[] = {1, 2, 3};\n";

static cl_int status;

static cl_int compile(cl_program program, const char *options)
{
    return clCompileProgram(program, 0, NULL, options, 0, NULL, NULL, NULL, NULL);
}

static cl_program object(const char *source)
{
    cl_program program = create(source);
    EXPECT(!compile(program, NULL));
    return program;
}

static cl_program try_link(const char *options, cl_uint count, const cl_program *inputs)
{
    return clLinkProgram(context, 0, NULL, options, count, inputs, NULL, NULL, &status);
}

static cl_program linked(const char *options, cl_uint count, const cl_program *inputs)
{
    cl_program program = try_link(options, count, inputs);
    if (status)
        fail("error %d: %s", status, program ? BUILD_TEXT(program, CL_PROGRAM_BUILD_LOG) : "");
    return program;
}

static int result_of(cl_program program)
{
    return stored_by(kernel_of(program, "store"));
}

static void CL_CALLBACK note_program(cl_program program, void *noted)
{
    *(cl_program *)noted = program;
}

static void test_objects(void)
{
    cl_program first = object(caller), noted = NULL;
    EXPECT(TYPE(first) == CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
    EXPECT(BUILD_NUMBER(first, CL_PROGRAM_BUILD_STATUS) == CL_BUILD_SUCCESS);
    EXPECT(!clCreateKernel(first, "store", &status) && status == CL_INVALID_PROGRAM_EXECUTABLE);
    cl_program library = linked("-create-library", PROGRAMS(object(callee), object(table)));
    EXPECT(TYPE(library) == CL_PROGRAM_BINARY_TYPE_LIBRARY);

    cl_program whole = clLinkProgram(context, 1, &device, "-w -D X", PROGRAMS(first, library),
                                     note_program, &noted, &status);
    EXPECT(!status && noted == whole && !clReleaseProgram(first) && !clReleaseProgram(library));
    EXPECT(TYPE(whole) == CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
    EXPECT(same(BUILD_TEXT(whole, CL_PROGRAM_BUILD_OPTIONS), "-w -D X"));
    EXPECT(same(TEXT(clGetProgramInfo, whole, CL_PROGRAM_SOURCE), ""));
    EXPECT(same(TEXT(clGetProgramInfo, whole, CL_PROGRAM_KERNEL_NAMES), "store"));
    EXPECT(ASK(cl_device_id, clGetProgramInfo, whole, CL_PROGRAM_DEVICES) == device);
    EXPECT(same(TEXT(clGetKernelArgInfo, kernel_of(whole, "store"), 0, CL_KERNEL_ARG_NAME), "out"));
    EXPECT(result_of(whole) == 103);

    cl_program outer = object("kernel void inner(global int *);\n"
                              "kernel void store(global int *out) { inner(out); ++*out; }");
    cl_program inner = object("kernel void inner(global int *out) { *out = 7; }");
    EXPECT(result_of(linked(NULL, PROGRAMS(outer, inner))) == 8);
}

static void test_headers(void)
{
    const char *names[] = {"value.h", "a b/it's: #1.h", "a b/near.h",
                           "far.h",   "value.h",        "empty.h"};
    cl_program headers[] = {
        create("#define VALUE 1\n"),
        create("#include \"near.h\"\n#include \"../far.h\"\n"),
        create("#define NEAR 20\n"),
        create("#pragma once\nconstant int far = 300;\n#ifdef BAD\n#error\n#endif"),
        create("#define VALUE 2\n"),
        clCreateProgramWithSource(context, 1, &(const char *){""}, NULL, NULL)};
    cl_program program = create("#include \"value.h\"\n#include <a b/it's: #1.h>\n"
                                "#include \"far.h\"\n#include \"disk.h\"\n#include <empty.h>\n"
                                "kernel void store(global int *out)"
                                "{ *out = VALUE + NEAR + far + ON_DISK; }");
    EXPECT(clCompileProgram(program, 0, NULL, "-DBAD", COUNT_OF(names), headers, names, NULL,
                            NULL) == CL_COMPILE_PROGRAM_FAILURE);
    EXPECT(strstr(BUILD_TEXT(program, CL_PROGRAM_BUILD_LOG), "far.h:4:"));
    if (clCompileProgram(program, 0, NULL, "", COUNT_OF(names), headers, names, NULL, NULL))
        fail("%s", BUILD_TEXT(program, CL_PROGRAM_BUILD_LOG));
    EXPECT(result_of(linked("", 1, &program)) == 1321);
}

static bool is_stateful(cl_program program)
{
    Bytes binary = binary_of(program);
    return memmem(binary.items, binary.count, "binding_table", strlen("binding_table"));
}

static void test_options(void)
{
    /* The sum is 2^-24 if it is fused, and 0 if not. The buffer holds 0. */
    cl_program user = object("float sum(float a, float b);\nkernel void store(global int *out)"
                             "{ *out = 0x1p24f * sum(0x1.001p0f + *out, -0x1.002p0f); }");
    cl_program sum = object("float sum(float a, float b) { float c = a * a; return c + b; }");
    cl_program closed = linked("-create-library", 1, &sum);
    cl_program open = linked("-create-library -enable-link-options", 1, &sum);
    cl_program wrapped = linked("-create-library -enable-link-options", 1, &closed);
    EXPECT(result_of(linked("", PROGRAMS(user, sum))) == 0);
    EXPECT(result_of(linked("-cl-mad-enable", PROGRAMS(user, sum))) == 1);
    EXPECT(result_of(linked("-cl-mad-enable", PROGRAMS(user, open))) == 1);
    EXPECT(result_of(linked("-cl-mad-enable", PROGRAMS(user, closed))) == 0);
    EXPECT(result_of(linked("-cl-mad-enable", PROGRAMS(user, wrapped))) == 0);

    cl_program tiny = object("kernel void store(global int *out)"
                             "{ *out = as_int(as_float(*out + 4) * 2); }");
    EXPECT(result_of(linked("", 1, &tiny)) == 8 && is_stateful(linked("", 1, &tiny)));
    EXPECT(result_of(linked("-cl-denorms-are-zero", 1, &tiny)) == 0);
    EXPECT(!compile(tiny, "-cl-intel-greater-than-4GB-buffer-required"));
    EXPECT(!is_stateful(linked("", PROGRAMS(linked("-create-library", 1, &tiny)))));
}

static void expect_link_error(const char *message, cl_uint count, const cl_program *inputs)
{
    cl_program program = try_link("", count, inputs);
    EXPECT(program && status == CL_LINK_PROGRAM_FAILURE);
    EXPECT(BUILD_NUMBER(program, CL_PROGRAM_BUILD_STATUS) == CL_BUILD_ERROR);
    EXPECT(TYPE(program) == CL_PROGRAM_BINARY_TYPE_NONE && !clCreateKernel(program, "store", NULL));
    if (!strstr(BUILD_TEXT(program, CL_PROGRAM_BUILD_LOG), message))
        fail("the log lacks \"%s\": %s", message, text);
}

static void test_symbols(void)
{
    cl_program first = object(caller), second = object(callee);
    expect_link_error(":3:45: error: call to the undefined function 'far'", 1, &first);
    expect_link_error(":3:33: error: the variable 'table' is not defined", PROGRAMS(first, second));
    expect_link_error(":1: error: 'far' of input 3 is defined twice; first in <stdin>:3 of input 2",
                      PROGRAMS(first, second, object("int far(int i) { return i; }")));
    expect_link_error("'store' of input 2 is defined twice", PROGRAMS(first, first));
}

static void test_misuse(void)
{
    cl_program source = create(table), compiled = object(table), whole = linked("", 1, &compiled);
    cl_program loaded = from_binary(binary_of(whole), &status);
    const char *name = "a.h";
    EXPECT(compile(source, "-cl-nonsense") == CL_INVALID_COMPILER_OPTIONS);
    EXPECT(compile(NULL, "") == CL_INVALID_PROGRAM);
    EXPECT(compile(whole, "") == CL_INVALID_OPERATION && build(whole, "") == CL_INVALID_OPERATION);
    EXPECT(compile(loaded, "") == CL_INVALID_OPERATION);
    EXPECT(clCompileProgram(source, 0, NULL, "", 1, &source, NULL, NULL, NULL) == CL_INVALID_VALUE);
    EXPECT(clCompileProgram(source, 0, NULL, "", 1, &whole, &name, NULL, NULL) ==
           CL_INVALID_OPERATION);
    EXPECT(clSetProgramSpecializationConstant(source, 1, 1, "") == CL_INVALID_PROGRAM);

    EXPECT(!try_link("", 0, NULL) && status == CL_INVALID_VALUE);
    EXPECT(!try_link("", PROGRAMS(compiled, NULL)) && status == CL_INVALID_PROGRAM);
    EXPECT(!try_link("", PROGRAMS(compiled, source)) && status == CL_INVALID_OPERATION);
    EXPECT(!try_link("", 1, &whole) && status == CL_INVALID_OPERATION);
    EXPECT(!try_link("", 1, &loaded) && status == CL_INVALID_OPERATION);
    EXPECT(!try_link("word", 1, &compiled) && status == CL_INVALID_LINKER_OPTIONS);
    EXPECT(!try_link("-enable-link-options", 1, &compiled) && status == CL_INVALID_LINKER_OPTIONS);
    EXPECT(!clLinkProgram(NULL, 0, NULL, "", 1, &compiled, NULL, NULL, &status) &&
           status == CL_INVALID_CONTEXT);
    EXPECT(
        !clLinkProgram(context, 1, &(cl_device_id){NULL}, "", 1, &compiled, NULL, NULL, &status) &&
        status == CL_INVALID_DEVICE);
}

static void save(const char *path, cl_program program)
{
    Bytes binary = binary_of(program);
    write_file(path, binary.items, binary.count);
}

static void test_save(void)
{
    cl_program first = object(caller);
    cl_program library = linked("-create-library", PROGRAMS(object(callee), object(table)));
    save("object", first);
    save("library", library);
    save("complete", linked("-create-library", PROGRAMS(first, library)));
    save("executable", linked("", PROGRAMS(first, library)));
}

static cl_program load(const char *path, cl_program_binary_type type)
{
    cl_program program = from_binary(read_file(path), &status);
    EXPECT(program && TYPE(program) == (cl_int)type);
    return program;
}

static void test_load(void)
{
    cl_program first = load("object", CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
    cl_program library = load("library", CL_PROGRAM_BINARY_TYPE_LIBRARY);
    EXPECT(binary_of(first).count == read_file("object").count);
    EXPECT(result_of(linked("", PROGRAMS(first, library))) == 103);
    EXPECT(compile(first, "") == CL_INVALID_OPERATION &&
           build(first, "") == CL_BUILD_PROGRAM_FAILURE);

    cl_program complete = load("complete", CL_PROGRAM_BINARY_TYPE_LIBRARY);
    EXPECT(build(complete, "-create-library") == CL_INVALID_BUILD_OPTIONS);
    EXPECT(!build(complete, "-DX") && result_of(complete) == 103);
    EXPECT(TYPE(complete) == CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
    cl_program executable = load("executable", CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
    EXPECT(!build(executable, "") && result_of(executable) == 103);

    Bytes cut = read_file("object");
    cut.count -= 4;
    EXPECT(!from_binary(cut, &status) && status == CL_INVALID_BINARY);
}

static cl_program from_il(const char *path)
{
    Bytes il = read_file(path);
    cl_program program = clCreateProgramWithIL(context, il.items, il.count, &status);
    EXPECT(program && !status);
    free(il.items);
    return program;
}

static void expect_il(cl_program program, const char *path)
{
    Bytes il = read_file(path);
    size_t size;
    EXPECT(!clGetProgramInfo(program, CL_PROGRAM_IL, sizeof text, text, &size));
    EXPECT(size == il.count && !memcmp(text, il.items, size));
}

static void test_il(void)
{
    cl_program program = from_il("store.spv");
    EXPECT(!build(program, "-DIGNORED") && result_of(program) == 6);
    EXPECT(
        same(TEXT(clGetKernelArgInfo, kernel_of(program, "store"), 0, CL_KERNEL_ARG_NAME), "out"));
    expect_il(program, "store.spv");
    cl_program cached = from_binary(binary_of(program), &status);
    EXPECT(!build(cached, "") && result_of(cached) == 6);

    cl_program first = from_il("caller.spv");
    EXPECT(build(first, "") == CL_BUILD_PROGRAM_FAILURE);
    EXPECT(strstr(BUILD_TEXT(first, CL_PROGRAM_BUILD_LOG), "undefined function 'far'"));
    EXPECT(!compile(first, ""));
    EXPECT(result_of(linked("", PROGRAMS(first, object(callee), object(table)))) == 103);

    Bytes il = read_file("store.spv");
    clCreateProgramWithILKHR_fn create_with_il =
        clGetExtensionFunctionAddressForPlatform(platform, "clCreateProgramWithILKHR");
    program = create_with_il(context, il.items, il.count, &status);
    EXPECT(!build(program, NULL) && result_of(program) == 6);
    Bytes binary = binary_of(program);
    EXPECT(memmem(binary.items, binary.count, "tool: emit", strlen("tool: emit")));
    EXPECT(!create_with_il(context, il.items, il.count - 4, &status) && status == CL_INVALID_VALUE);
    EXPECT(!create_with_il(context, caller, sizeof caller, &status) && status == CL_INVALID_VALUE);
    EXPECT(!create_with_il(context, NULL, 4, &status) && status == CL_INVALID_VALUE);
}

#define SPECIALIZE(id, type, value)                                                                \
    clSetProgramSpecializationConstant(program, id, sizeof(type), &(type){value})

static void test_constants(void)
{
    cl_program program = from_il("constants.spv");
    EXPECT(!build(program, "") && result_of(program) == 22);
    EXPECT(!SPECIALIZE(2, cl_uchar, 200) && !SPECIALIZE(3, cl_uint, 3000));
    EXPECT(!SPECIALIZE(40, cl_ulong, 50000UL << 32));
    EXPECT(result_of(program) == 22);
    EXPECT(!build(program, "") && result_of(program) == 53200);
    EXPECT(!SPECIALIZE(1, cl_uchar, 0));
    EXPECT(!compile(program, "") && result_of(linked("", 1, &program)) == 50000);
    expect_il(program, "constants.spv");

    EXPECT(SPECIALIZE(4, cl_uint, 0) == CL_INVALID_SPEC_ID);
    EXPECT(SPECIALIZE(3, cl_ulong, 0) == CL_INVALID_VALUE);
    EXPECT(SPECIALIZE(1, cl_uint, 0) == CL_INVALID_VALUE);
    EXPECT(clSetProgramSpecializationConstant(program, 3, 4, NULL) == CL_INVALID_VALUE);
}

static const Case cases[] = {
    {"objects", test_objects}, {"headers", test_headers}, {"options", test_options},
    {"symbols", test_symbols}, {"misuse", test_misuse},   {"save", test_save},
    {"load", test_load},       {"il", test_il},           {"constants", test_constants},
};

int main(int argc, char **argv)
{
    return run_case(cases, COUNT_OF(cases), argc, argv);
}
