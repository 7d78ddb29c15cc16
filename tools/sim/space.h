/* The address spaces that data-port messages reach. */
#pragma once

#include "tools/sim/send.h"

/* Binding-table indices with a meaning of their own. */
enum {
    SURFACE_BY_STATE = 251,
    SURFACE_INCOHERENT = 253,
    SURFACE_LOCAL = 254,
    SURFACE_STATELESS = 255
};

enum {
    SURFACE_TYPE_3D = 2,
    SURFACE_TYPE_BUFFER = 4,
    SURFACE_TYPE_SCRATCH = 6,
    SURFACE_TYPE_NULL = 7
};

typedef enum { SPACE_SURFACE, SPACE_LOCAL, SPACE_SCRATCH, SPACE_VIRTUAL } SpaceKind;

typedef struct {
    Message *message;
    SpaceKind kind;
    uint64_t base;   /* added to each address */
    uint64_t size;   /* of any but the virtual space */
    uint8_t *memory; /* of local memory or scratch space */
} Space;

/* The state behind an index below BINDING_TABLE_SIZE. */
const SurfaceState *bound_state(const Pair *pair, unsigned index);

uint64_t buffer_elements(const uint32_t *state);

/* Finds the sizes of the launch's scratch spaces. */
void measure_scratch(Launch *launch);

/* The space of a binding-table index. */
Space space_in_table(Message *message, unsigned index);

/* The space whose surface state the extended descriptor points at. */
Space space_for_state(Message *message);

/* The space that a data-port message with 32-bit offsets names. */
Space space_for_offsets(Message *message);

/* The space of a message with 64-bit addresses. */
Space space_for_addresses(Message *message);

/* The space of a scratch block message. */
Space space_for_scratch(Message *message);

/* Beyond a surface's end, reads give zeroes and writes are dropped. Beyond any other space, or
 * at an address that is not a multiple of `alignment`, they fault. */
void space_read(const Space *space, uint64_t address, unsigned alignment, void *data,
                unsigned size);
void space_write(const Space *space, uint64_t address, unsigned alignment, const void *data,
                 unsigned size);
