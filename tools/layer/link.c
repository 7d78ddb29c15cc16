/* clLinkProgram: `genpipe link` joins the objects, and `genpipe cc` makes an executable of that. */
#include "lib/build_options.h"
#include "tools/layer/layer.h"

#include <string.h>

typedef struct {
    cl_int status;
    bool creates_library, enables_link_options;
    uint32_t flags; /* of the result */
} Link;

/* Adds to `call`, unless it is NULL, those that the linker applies. A compiler's other options are
 * passed over, since many programs give both steps the same. */
static Link take_options(const char *options, Call *call)
{
    size_t count = 0;
    char **words = split_options(options ? options : "", &count);
    Link link = {.status = words ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY};
    for (size_t i = 0; i < count && !link.status; i++) {
        const BuildOption *option = find_build_option(words[i]);
        if (!strcmp(words[i], "-create-library"))
            link.creates_library = true;
        else if (!strcmp(words[i], "-enable-link-options"))
            link.enables_link_options = true;
        else if (!option)
            link.status = refuse(CL_INVALID_BUILD_OPTIONS, "unknown link option '%s'", words[i]);
        else if (option->effects & OPTION_CHANGES_IR && call)
            add_word(call, words[i]);
        else if (option->effects & OPTION_LARGE_BUFFERS)
            link.flags |= NEEDS_LARGE_BUFFERS;
        else if (option->effects & OPTION_HAS_VALUE && !strcmp(words[i], option->name))
            i++;
    }
    free(words);
    if (link.enables_link_options && !link.creates_library)
        link.status =
            refuse(CL_INVALID_BUILD_OPTIONS, "-enable-link-options needs -create-library");
    if (!link.enables_link_options)
        link.flags |= REFUSES_LINK_OPTIONS;
    return link;
}

static Link start_link(Call *call, const Build *build)
{
    add_word(call, "link");
    Link link = take_options(build->options, call);
    call->has_failed |= link.status != CL_SUCCESS;
    if (!link.creates_library)
        add_word(call, "--only-kernels");
    return link;
}

static void add_object(Call *call, Link *link, Blob object)
{
    uint32_t flags = object_header(object).flags;
    link->flags |= flags;
    if (flags & REFUSES_LINK_OPTIONS)
        add_word(call, "--as-is");
    add_file(call, object);
}

static cl_int finish_link(Call *call, const Link *link, Build *build)
{
    cl_int status = run_call(call, (Blob){0}, build, CL_PROGRAM_BINARY_TYPE_LIBRARY);
    if (status || link->creates_library)
        return status ? status : wrap_object(build, link->flags);
    status = start_cc(call, build);
    if (status)
        return status;
    if (link->flags & NEEDS_LARGE_BUFFERS)
        add_word(call, "-cl-intel-greater-than-4GB-buffer-required");
    return finish_cc(call, build->binary, build, CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
}

cl_int link_given(Build *build)
{
    Link link = take_options(build->options, NULL);
    if (link.status || link.creates_library)
        return link.status ? link.status : CL_INVALID_BUILD_OPTIONS;
    Call call = {0};
    link = start_link(&call, build);
    add_object(&call, &link, build->given);
    return finish_link(&call, &link, build);
}

/* With the lock held. Empty if the program has no object or library for the device. */
static Blob object_of(cl_program handle, cl_device_id device)
{
    Program *program = find_program(handle);
    const Build *build = program ? find_build(program, device) : NULL;
    return build && object_header(build->binary).type ? build->binary : (Blob){0};
}

static cl_int link_inputs(const BuildRequest *request, Build *build)
{
    Call call = {0};
    Link link = start_link(&call, build);
    lock_programs();
    for (cl_uint i = 0; i < request->input_count; i++)
        add_object(&call, &link, object_of(request->inputs[i], build->device));
    unlock_programs();
    return finish_link(&call, &link, build);
}

/* With the lock held. Lists the devices that all inputs are compiled for; on the others none may
 * be. */
static cl_int choose_devices(BuildRequest *request, const Program *program, cl_device_id *chosen)
{
    for (cl_uint i = 0; i < request->input_count; i++)
        if (!find_program(request->inputs[i]))
            return unlisted_error(request->inputs[i]);
    for (const Build *build = program->builds; build < program->builds + program->device_count;
         build++) {
        cl_uint ready = 0;
        for (cl_uint i = 0; i < request->input_count; i++)
            ready += object_of(request->inputs[i], build->device).size != 0;
        if (ready == request->input_count)
            chosen[request->device_count++] = build->device;
        else if (ready)
            return CL_INVALID_OPERATION;
    }
    request->devices = chosen;
    return request->device_count ? CL_SUCCESS : CL_INVALID_OPERATION;
}

/* A link that fails still gives a program, for its log. */
static cl_program CL_API_CALL link_program(cl_context context, cl_uint device_count,
                                           const cl_device_id *devices, const char *options,
                                           cl_uint input_count, const cl_program *inputs,
                                           BuildCallback callback, void *user_data, cl_int *status)
{
    if (!devices != !device_count || !input_count || !inputs || (user_data && !callback))
        return no_object(status, CL_INVALID_VALUE);
    const Program *program = create_program(FROM_LINK, context, device_count, devices, status);
    if (!program)
        return NULL;
    BuildRequest request = {program->handle, 0,           NULL,        options, callback, user_data,
                            1 << FROM_LINK,  link_inputs, input_count, inputs,  NULL};
    cl_device_id chosen[program->device_count];
    lock_programs();
    cl_int outcome = choose_devices(&request, program, chosen);
    unlock_programs();
    if (!outcome)
        outcome = take_options(options, NULL).status;
    bool can_begin = !outcome;
    if (can_begin)
        outcome = run_build(&request);
    else
        release_program(request.handle);
    no_object(status, rename_error(outcome, CL_INVALID_LINKER_OPTIONS, CL_LINK_PROGRAM_FAILURE));
    return can_begin ? request.handle : NULL;
}

void install_links(cl_icd_dispatch *table)
{
    table->clLinkProgram = link_program;
}
