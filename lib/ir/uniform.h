/* Uniformity: which values of a legal kernel are the same in all lanes. */
#pragma once

#include "lib/ir/flow.h"

/* Two threads of a work-group may be fused and follow each other's branches, so a branch counts as
 * divergent unless it is the same for the whole group. Without fusing, each thread counts as a
 * group. */
typedef enum { GROUP_UNIFORM, THREAD_UNIFORM, VARYING } Spread;

typedef struct {
    Map spreads;
    /* Per block: it may run while some lanes wait elsewhere, or with every lane off. */
    bool *is_partial;
} Uniformity;

Uniformity uniformity_analyze(const Flow *flow);
void uniformity_release(Uniformity *uniformity);

static inline Spread spread_of(const Uniformity *uniformity, Value value)
{
    return map_number(&uniformity->spreads, value);
}
