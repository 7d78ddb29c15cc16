#include "lib/device.h"

#include "lib/memory.h"

#include <string.h>

/* The first row is the default. */
static const Device devices[] = {
    {
        .name = "tgllp",
        .alias = "tgl",
        .product_family = 29,
        .extensions = "cl_khr_byte_addressable_store cl_khr_global_int32_base_atomics "
                      "cl_khr_global_int32_extended_atomics cl_khr_local_int32_base_atomics "
                      "cl_khr_local_int32_extended_atomics cl_khr_int64_base_atomics "
                      "cl_khr_int64_extended_atomics",
        .local_bytes = 64 * 1024,
        .has_rotate = true,
        .has_fused_threads = true,
    },
};

const Device *device_find(const char *name)
{
    for (const Device *device = devices; device < devices + COUNT_OF(devices); device++)
        if (!strcmp(name, device->name) || (device->alias && !strcmp(name, device->alias)))
            return device;
    return NULL;
}

const Device *device_choose(const char *name)
{
    if (!name)
        name = getenv("GENPIPE_DEVICE");
    if (!name || !*name)
        return devices;
    const Device *device = device_find(name);
    if (device)
        return device;
    Bytes known = {0};
    for (size_t i = 0; i < COUNT_OF(devices); i++) {
        PUSH(known, ' ');
        bytes_append(&known, devices[i].name, strlen(devices[i].name));
    }
    fail_usage("unknown device '%s'; the devices are:%.*s", name, (int)known.count, known.items);
}
