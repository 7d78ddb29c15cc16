#include "tools/sim/model.h"

#include "lib/memory.h"

#include <string.h>

static const Model models[] = {
    {
        .name = "tgllp",
        .iga_platform = 1 << 24,
        .submit_register = 0x550,
        .descriptor_register = 0x510,
        .subslices = 6,
        .subslice_eus = 16,
        .eu_threads = 7,
        .subslice_local_bytes = 64 * 1024,
        .fused_threads = 2,
        .pipeline_depth = 10,
        .latency =
            {
                .alu = 10,
                .accumulator = 6,
                .flag = 16,
                .math = 17,
                .branch = 23,
                .local_memory = 28,
                .global_memory = 146,
                .gateway = 30,
                .math_issue = 4,
            },
    },
};

const Model *model_for(const Device *device)
{
    for (const Model *model = models; model < models + COUNT_OF(models); model++)
        if (!strcmp(model->name, device->name))
            return model;
    fail("the simulator has no model of %s", device->name);
}
