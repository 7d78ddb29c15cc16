/* The devices we compile for. Passes test features, never names. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *name;        /* as ocloc spells it */
    const char *alias;       /* another of Intel's names for it, or NULL */
    uint32_t product_family; /* Intel's PRODUCT_FAMILY, which the loader checks */
    const char *extensions;  /* the OpenCL extensions we offer, separated by spaces */
    uint32_t local_bytes;    /* local memory of one work-group */
    bool has_fp64;
    bool has_rotate;
    bool has_fused_threads; /* two threads may share one instruction pointer */
} Device;

/* The device called `name`, or NULL. */
const Device *device_find(const char *name);

/* The device called `name`; for NULL, that of GENPIPE_DEVICE, or else the default. An unknown name
 * is a usage error. */
const Device *device_choose(const char *name);
