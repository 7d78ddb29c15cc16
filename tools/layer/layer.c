/* The two entry points that the loader calls, and the conventions of OpenCL's calls. */
#include "tools/layer/layer.h"

#include <stdarg.h>
#include <string.h>

#define EXPORTED __attribute__((visibility("default")))

enum { MESSAGE_SIZE = 256 };

const cl_icd_dispatch *runtime;

cl_int reply_bytes(Reply reply, const void *data, size_t size)
{
    if (reply.value && reply.room < size)
        return CL_INVALID_VALUE;
    if (reply.value && size)
        memcpy(reply.value, data, size);
    if (reply.size)
        *reply.size = size;
    return CL_SUCCESS;
}

cl_int reply_text(Reply reply, const char *text)
{
    text = text ? text : "";
    return reply_bytes(reply, text, strlen(text) + 1);
}

cl_int reply_uint(Reply reply, cl_uint number)
{
    return reply_bytes(reply, &number, sizeof number);
}

void *no_object(cl_int *status, cl_int error)
{
    if (status)
        *status = error;
    return NULL;
}

cl_int refuse(cl_int error, const char *format, ...)
{
    va_list arguments;
    char message[MESSAGE_SIZE];
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fprintf(stderr, "genpipe run: error: %s\n", message);
    return error;
}

Blob copy_blob(const void *data, size_t size)
{
    unsigned char *copy = calloc(size + 1, 1);
    return copy ? (Blob){memcpy(copy, data, size), size} : (Blob){0};
}

EXPORTED cl_int CL_API_CALL clGetLayerInfo(cl_layer_info name, size_t room, void *value,
                                           size_t *size)
{
    Reply reply = {room, value, size};
    switch (name) {
    case CL_LAYER_API_VERSION: return reply_uint(reply, CL_LAYER_API_VERSION_100);
    case CL_LAYER_NAME: return reply_text(reply, "genpipe");
    default: return CL_INVALID_VALUE;
    }
}

EXPORTED cl_int CL_API_CALL clInitLayer(cl_uint entry_count, const cl_icd_dispatch *target,
                                        cl_uint *our_entry_count, const cl_icd_dispatch **ours)
{
    /* The loader fills the entries that we leave empty. */
    static cl_icd_dispatch table;
    /* Listed twice, we would be our own next layer. */
    if (!target || !our_entry_count || !ours || runtime)
        return CL_INVALID_VALUE;
    runtime = target;
    find_compiler();
    install_arguments(&table);
    install_binaries(&table);
    install_compiles(&table);
    install_devices(&table);
    install_il(&table);
    install_kernels(&table);
    install_links(&table);
    install_programs(&table);
    install_queries(&table);
    *our_entry_count = MIN(entry_count, sizeof table / sizeof(void *));
    *ours = &table;
    return CL_SUCCESS;
}
