/* The other ways by which a program could reach IGC. Each is refused, and says so on stderr, where
 * it is seen even though most of these calls have no build log. */
#include "tools/layer/layer.h"

#include <stdio.h>
#include <string.h>

#define UNSUPPORTED " is not supported yet; use clCreateProgramWithSource and clBuildProgram"

static cl_int refuse(const char *message, cl_int error)
{
    fprintf(stderr, "genpipe run: error: %s\n", message);
    return error;
}

static cl_program CL_API_CALL create_with_binary(cl_context context, cl_uint count,
                                                 const cl_device_id *devices, const size_t *sizes,
                                                 const unsigned char **binaries, cl_int *verdicts,
                                                 cl_int *status)
{
    bool is_refused = false;
    for (cl_uint i = 0; sizes && binaries && i < count; i++) {
        /* A missing binary is another error, which the runtime knows. */
        bool is_foreign = binaries[i] && sizes[i] &&
                          !is_native_zebin((Blob){(unsigned char *)binaries[i], sizes[i]});
        is_refused |= is_foreign;
        if (verdicts)
            verdicts[i] = is_foreign ? CL_INVALID_BINARY : CL_SUCCESS;
    }
    if (is_refused)
        return no_object(status,
                         refuse("clCreateProgramWithBinary takes only a zebin that holds no "
                                "SPIR-V or LLVM IR",
                                CL_INVALID_BINARY));
    return runtime->clCreateProgramWithBinary(context, count, devices, sizes, binaries, verdicts,
                                              status);
}

static cl_program CL_API_CALL create_with_il(cl_context context, const void *il, size_t size,
                                             cl_int *status)
{
    (void)context, (void)il, (void)size;
    return no_object(status, refuse("clCreateProgramWithIL" UNSUPPORTED, CL_INVALID_OPERATION));
}

static cl_program CL_API_CALL create_with_built_in_kernels(cl_context context, cl_uint count,
                                                           const cl_device_id *devices,
                                                           const char *names, cl_int *status)
{
    (void)context, (void)count, (void)devices, (void)names;
    return no_object(status,
                     refuse("clCreateProgramWithBuiltInKernels" UNSUPPORTED, CL_INVALID_VALUE));
}

static cl_int refuse_to_compile(Build *build, Blob source)
{
    static const char message[] = "clCompileProgram" UNSUPPORTED;
    (void)source;
    append_log(build, "%s", message);
    return refuse(message, CL_COMPILE_PROGRAM_FAILURE);
}

static cl_int CL_API_CALL compile_program(cl_program handle, cl_uint device_count,
                                          const cl_device_id *devices, const char *options,
                                          cl_uint header_count, const cl_program *headers,
                                          const char **header_names, BuildCallback callback,
                                          void *user_data)
{
    (void)header_count, (void)headers, (void)header_names;
    return run_build(&(BuildRequest){handle, device_count, devices, options, callback, user_data},
                     refuse_to_compile);
}

static cl_program CL_API_CALL link_program(cl_context context, cl_uint device_count,
                                           const cl_device_id *devices, const char *options,
                                           cl_uint input_count, const cl_program *inputs,
                                           BuildCallback callback, void *user_data, cl_int *status)
{
    (void)context, (void)device_count, (void)devices, (void)options;
    (void)input_count, (void)inputs, (void)callback, (void)user_data;
    return no_object(status, refuse("clLinkProgram" UNSUPPORTED, CL_LINKER_NOT_AVAILABLE));
}

/* The runtime's own function of this name would bypass the layer. */
static void *replacement(const char *name)
{
    return name && !strcmp(name, "clCreateProgramWithILKHR") ? (void *)create_with_il : NULL;
}

static void *CL_API_CALL find_platform_function(cl_platform_id platform, const char *name)
{
    void *ours = replacement(name);
    return ours ? ours : runtime->clGetExtensionFunctionAddressForPlatform(platform, name);
}

static void *CL_API_CALL find_function(const char *name)
{
    void *ours = replacement(name);
    return ours ? ours : runtime->clGetExtensionFunctionAddress(name);
}

void install_refusals(cl_icd_dispatch *table)
{
    table->clCreateProgramWithBinary = create_with_binary;
    table->clCreateProgramWithIL = create_with_il;
    table->clCreateProgramWithBuiltInKernels = create_with_built_in_kernels;
    table->clCompileProgram = compile_program;
    table->clLinkProgram = link_program;
    table->clGetExtensionFunctionAddressForPlatform = find_platform_function;
    table->clGetExtensionFunctionAddress = find_function;
}
