/* Messages with one address for each lane. */
#pragma once

#include "tools/sim/atomic.h"
#include "tools/sim/space.h"

/* The data hold the first element of all lanes, then the second, and so on. */
typedef struct {
    Space space;
    unsigned lanes;                     /* that the data have room for */
    unsigned address_start, data_start; /* in the payload */
    unsigned address_bytes, address_scale;
    uint32_t global_offset; /* added to each address before it is scaled */
    uint32_t elements;      /* a mask of those that are accessed, counting from the address */
    unsigned memory_bytes;  /* of an element */
    unsigned alignment;
} Scatter;

/* An element of less than a dword still takes a dword of the registers. */
static inline unsigned slot_bytes(const Scatter *scatter)
{
    return MAX(scatter->memory_bytes, 4);
}

uint64_t lane_address(const Scatter *scatter, unsigned lane);

/* The caller has checked the message's lengths. */
void scatter_transfer(const Scatter *scatter, bool writes);
void scatter_update(const Scatter *scatter, Atomic atomic);
