/* clBuildProgram and clCompileProgram. */
#include "lib/build_options.h"
#include "tools/layer/layer.h"

#include <string.h>

/* The data is NULL on failure. */
static Blob source_of(cl_program handle)
{
    size_t size = 0;
    runtime->clGetProgramInfo(handle, CL_PROGRAM_SOURCE, 0, NULL, &size);
    char *text = calloc(size + 1, 1);
    if (text && !runtime->clGetProgramInfo(handle, CL_PROGRAM_SOURCE, size, text, NULL))
        return (Blob){(unsigned char *)text, strlen(text)};
    free(text);
    return (Blob){0};
}

static Blob code_of(cl_program handle)
{
    lock_programs();
    Blob il = find_program(handle)->specialized_il;
    Blob code = il.data ? copy_blob(il.data, il.size) : source_of(handle);
    unlock_programs();
    return code;
}

/* Returns the flags that an object must remember of them. */
static uint32_t add_options(Call *call, const char *options)
{
    size_t count = 0;
    char **words = split_options(options, &count);
    uint32_t flags = 0;
    call->has_failed |= !words;
    for (size_t i = 0; words && i < count; i++) {
        const BuildOption *option = find_build_option(words[i]);
        flags |= option && option->effects & OPTION_LARGE_BUFFERS ? NEEDS_LARGE_BUFFERS : 0;
        add_word(call, words[i]);
    }
    free(words);
    return flags;
}

static cl_int compile(const BuildRequest *request, Build *build, cl_program_binary_type type)
{
    Call call = {0};
    cl_int status = start_cc(&call, build);
    if (status)
        return status;
    bool is_object = type == CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT;
    if (is_object)
        add_word(&call, "--emit-llvm");
    for (cl_uint i = 0; i < request->input_count; i++) {
        Blob header = source_of(request->inputs[i]);
        add_word(&call, "--header");
        add_word(&call, request->input_names[i]);
        add_file(&call, header);
        free(header.data);
    }
    uint32_t flags = add_options(&call, build->options);
    Blob code = code_of(request->handle);
    status = finish_cc(&call, code, build, type);
    free(code.data);
    return status || !is_object ? status : wrap_object(build, flags);
}

static cl_int make_executable(const BuildRequest *request, Build *build)
{
    return build->given.data ? link_given(build)
                             : compile(request, build, CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
}

static cl_int make_object(const BuildRequest *request, Build *build)
{
    return compile(request, build, CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
}

static cl_int CL_API_CALL build_program(cl_program handle, cl_uint device_count,
                                        const cl_device_id *devices, const char *options,
                                        BuildCallback callback, void *user_data)
{
    lock_programs();
    bool is_ours = find_program(handle);
    unlock_programs();
    if (!is_ours)
        return runtime->clBuildProgram(handle, device_count, devices, options, callback, user_data);
    return run_build(&(BuildRequest){handle, device_count, devices, options, callback, user_data,
                                     .origins = 1 << FROM_SOURCE | 1 << FROM_IL | 1 << FROM_OBJECTS,
                                     .step = make_executable});
}

static cl_int check_headers(cl_uint count, const cl_program *headers, const char **names)
{
    if (!count != !headers || !count != !names)
        return CL_INVALID_VALUE;
    cl_int status = CL_SUCCESS;
    lock_programs();
    for (cl_uint i = 0; i < count && !status; i++) {
        const Program *header = find_program(headers[i]);
        status = !names[i]                       ? CL_INVALID_VALUE
                 : !header                       ? unlisted_error(headers[i])
                 : header->origin != FROM_SOURCE ? CL_INVALID_OPERATION
                                                 : CL_SUCCESS;
    }
    unlock_programs();
    return status;
}

static cl_int CL_API_CALL compile_program(cl_program handle, cl_uint device_count,
                                          const cl_device_id *devices, const char *options,
                                          cl_uint header_count, const cl_program *headers,
                                          const char **header_names, BuildCallback callback,
                                          void *user_data)
{
    cl_int status = check_headers(header_count, headers, header_names);
    if (!status)
        status = run_build(&(BuildRequest){handle, device_count, devices, options, callback,
                                           user_data, 1 << FROM_SOURCE | 1 << FROM_IL, make_object,
                                           header_count, headers, header_names});
    return rename_error(status, CL_INVALID_COMPILER_OPTIONS, CL_COMPILE_PROGRAM_FAILURE);
}

void install_compiles(cl_icd_dispatch *table)
{
    table->clBuildProgram = build_program;
    table->clCompileProgram = compile_program;
}
