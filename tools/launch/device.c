/* The OpenCL calls. */
#include "tools/launch/launch.h"

#include "lib/opencl.h"

#include <string.h>

static cl_program program;

void build_program(const char *path, const char *options)
{
    open_first_device();
    program = load_program(path, options);
}

static const size_t corner[DIMENSIONS];

static cl_mem create_image(const Value *value, cl_int *status)
{
    cl_image_desc shape = value->image->shape;
    if (shape.image_type != CL_MEM_OBJECT_IMAGE1D_BUFFER)
        return clCreateImage(cl.context, value->image->flags | CL_MEM_COPY_HOST_PTR,
                             &value->image->format, &shape, value->bytes, status);
    shape.buffer =
        clCreateBuffer(cl.context, CL_MEM_COPY_HOST_PTR, size_of(value), value->bytes, status);
    check(*status, value->name);
    return clCreateImage(cl.context, value->image->flags, &value->image->format, &shape, NULL,
                         status);
}

static cl_mem upload(const Argument *argument)
{
    Value *value = argument->value;
    cl_int status;
    if (value->image && value->memory) {
        status = clEnqueueWriteImage(cl.queue, value->memory, CL_TRUE, corner, value->image->region,
                                     0, 0, value->bytes, 0, NULL, NULL);
    } else if (value->image) {
        value->memory = create_image(value, &status);
    } else if (value->memory) {
        status = clEnqueueWriteBuffer(cl.queue, value->memory, CL_TRUE, 0, size_of(value),
                                      value->bytes, 0, NULL, NULL);
    } else {
        value->memory =
            clCreateBuffer(cl.context, CL_MEM_COPY_HOST_PTR, size_of(value), value->bytes, &status);
    }
    check(status, value->name);
    if (!argument->origin)
        return value->memory;
    cl_buffer_region region = {argument->origin, size_of(value) - argument->origin};
    cl_mem part =
        clCreateSubBuffer(value->memory, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
    check(status, format_text("a sub-buffer of %s", value->name));
    return part;
}

static cl_int set_sampler(cl_kernel kernel, cl_uint index, Sampler wanted)
{
    const cl_sampler_properties properties[] = {CL_SAMPLER_ADDRESSING_MODE,
                                                wanted.addressing,
                                                CL_SAMPLER_FILTER_MODE,
                                                wanted.filter,
                                                CL_SAMPLER_NORMALIZED_COORDS,
                                                wanted.is_normalized,
                                                0};
    cl_int status;
    cl_sampler sampler = clCreateSamplerWithProperties(cl.context, properties, &status);
    return status ? status : clSetKernelArg(kernel, index, sizeof sampler, &sampler);
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, const Argument *argument)
{
    const Value *value = argument->value;
    if (argument->sampler.filter)
        return set_sampler(kernel, index, argument->sampler);
    if (argument->local_bytes)
        return clSetKernelArg(kernel, index, argument->local_bytes, NULL);
    if (value && !value->is_buffer)
        return clSetKernelArg(kernel, index, size_of(value), value->bytes);
    cl_mem memory = value ? upload(argument) : NULL;
    return clSetKernelArg(kernel, index, sizeof memory, &memory);
}

void execute(const Launch *launch)
{
    cl_int status;
    cl_kernel kernel = clCreateKernel(program, launch->kernel, &status);
    check(status, format_text("creating kernel %s", launch->kernel));
    for (size_t i = 0; i < launch->arguments.count; i++)
        check(set_argument(kernel, i, &launch->arguments.items[i]),
              format_text("setting argument %zu of %s", i, launch->kernel));
    check(clEnqueueNDRangeKernel(cl.queue, kernel, launch->dimensions, launch->offset,
                                 launch->global, launch->local[0] ? launch->local : NULL, 0, NULL,
                                 NULL),
          format_text("launching %s", launch->kernel));
    check(clFinish(cl.queue), launch->kernel);
    clReleaseKernel(kernel);
}

bool download(Value *value)
{
    uint8_t *before = value->bytes;
    value->bytes = allocate(size_of(value), 1);
    check(value->image ? clEnqueueReadImage(cl.queue, value->memory, CL_TRUE, corner,
                                            value->image->region, 0, 0, value->bytes, 0, NULL, NULL)
                       : clEnqueueReadBuffer(cl.queue, value->memory, CL_TRUE, 0, size_of(value),
                                             value->bytes, 0, NULL, NULL),
          value->name);
    bool changed = memcmp(before, value->bytes, size_of(value)) != 0;
    free(before);
    return changed;
}
