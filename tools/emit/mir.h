/* The machine IR. It is in SSA form until allocation, and does not depend on the SIMD width.
 *
 * A variable holds a dword, or a qword if it is wide: one per lane if it is a vector, one in all if
 * it is a scalar. A boolean is 0 or all ones. Vector variables are written only in active lanes,
 * and each size has registers of its own, so they are live along a lane's path. Scalars are written
 * whatever the mask, so they are live along the thread's path, which visits both sides of a
 * divergent branch. */
#pragma once

#include "lib/ir/flow.h"
#include "lib/ir/gen.h"
#include "tools/emit/opcodes.h"

#include <stdio.h>

enum {
    GRF_BYTES = 32,
    GRF_DWORDS = GRF_BYTES / 4,
    HALF_LANES = 16, /* a SIMD32 thread runs as two halves */
    USUAL_GRFS = 128,
    MAX_GRFS = 256,
    MAX_SOURCES = MAX_GEN_OPERANDS - 1,
    UNPLACED = INT32_MAX
};

/* The kinds of vector register. */
typedef enum { NARROW, WIDE, SIZES } Size;

typedef struct {
    int of[SIZES];
} Pressure;

typedef uint32_t VariableId; /* 0 is none */
typedef LIST(VariableId) VariableIds;

typedef enum {
    FILE_NONE,
    FILE_VARIABLE,
    FILE_IMMEDIATE,
    FILE_PER_LANE,      /* the immediate `value` times the SIMD width, plus the signed `byte` */
    FILE_PRIVATE_START, /* the immediate offset of private memory in the thread's scratch space */
    FILE_SYMBOL,        /* an immediate that the loader fills: word value % 2 of symbol value / 2 */
    FILE_PAYLOAD,       /* byte `value` of the arguments */
    FILE_LOCAL_ID,      /* of dimension `value`, a word per lane */
    FILE_FIRST_LOCAL_ID, /* the same of lane 0 */
    /* Variables become these. */
    FILE_SCALAR, /* byte `value` of the register file; r0 is reached this way from the start */
    FILE_VECTOR, /* vector register `value` */
    FILE_WIDE,   /* wide vector register `value` */
    FILE_SLOT,   /* scratch slot `value`, a dword per lane; a wide value takes two */
} File;

typedef struct {
    uint32_t value;
    uint8_t byte; /* where in the dword a smaller type lies, or where a region starts */
    unsigned file : 4, type : 4;
    unsigned modifiers : 3; /* MODIFY_* */
    unsigned region : 7;    /* a region_code, or 0 for each lane's own dword */
    signed partner : 6;     /* a region goes on in the variable that is this much later */
} Operand;

_Static_assert(sizeof(Operand) == 8, "operands are passed by value");

enum { MAX_PARTNER_DISTANCE = 31 };

/* What an instruction writes of its register, if `lanes` is not 0. */
typedef struct {
    uint8_t byte, size, stride, lanes;
} Part;

/* Accesses keep their order within each of these. */
enum { MEMORY_GLOBAL = 1, MEMORY_LOCAL = 2, MEMORY_PRIVATE = 4, MEMORY_KINDS = 3 };

/* Additions to a dword that need no data. */
enum { ATOMIC_INCREMENT = ATOMIC_COUNT, ATOMIC_DECREMENT };

enum { SURFACE_LOCAL = 254, SURFACE_STATELESS = 255 };

typedef struct {
    uint8_t surface;       /* a binding table index */
    uint8_t detail;        /* as in the Gen operation; for a fence, its FENCE_*; for a sample, the
                              sampler's index */
    uint8_t address_words; /* the first 1 or 2 sources; the rest are data */
    uint8_t memory;        /* MEMORY_* */
    bool is_block;         /* one address, and the lanes lie side by side from there */
    bool is_ordered;       /* like a write */
} Access;

typedef enum {
    PREDICATE_NONE,
    PREDICATE_SET,
    PREDICATE_CLEAR,
    PREDICATE_ANY,
    PREDICATE_NOT_ANY
} Predicate;

static inline bool is_inverted(Predicate predicate)
{
    return predicate == PREDICATE_CLEAR || predicate == PREDICATE_NOT_ANY;
}

static inline Predicate opposite(Predicate predicate)
{
    return is_inverted(predicate) ? predicate - 1 : predicate + 1;
}

/* Several results are consecutive variables, in consecutive registers. A fill's source and a
 * spill's result is a slot. */
typedef struct {
    uint8_t op, condition, result_count, source_count;
    uint8_t function; /* of math, bfn or dpas; of a branch on all lanes at once, its Predicate */
    bool is_scalar;   /* runs once, whatever the mask */
    bool saturates;
    bool reads_boolean; /* its last source is a predicate that has no flag yet */
    bool has_otherwise; /* the source before that is the result wherever that is not written */
    uint8_t inner;      /* the operation that a cmp tests, or a pick or place does; else OP_MOV */
    uint8_t predicate, flag;
    bool loops_on_address; /* see add_address_loop */
    bool sets_all_lanes;   /* a scalar instruction whose flag a vector one reads */
    Part part;
    uint32_t dead_results;
    uint64_t last_uses; /* a bit for each source that dies here */
    Access access;
    VariableId defines; /* the first result, kept after allocation */
    uint32_t position;
    Operand result, *sources;
    Value origin;  /* the LLVM instruction that it was selected for, if any */
    uint32_t live; /* narrow vector registers, for a listing */
} Inst;

typedef LIST(Inst *) Insts;

typedef struct {
    VariableId result;
    Operand *incoming; /* by predecessor */
} Phi;

/* The kernel's own code, or a subroutine's. */
typedef struct {
    Value function;
    int entry, exit; /* its first and last block */
    unsigned level;
} Routine;

typedef struct {
    const FlowBlock *flow;
    const Routine *routine;
    LIST(Phi) phis;
    Insts insts;
    Inst *branch;    /* the last of `insts`, if there are two successors; the first is for true */
    Insts copies[2]; /* after allocation, what the lanes that take each edge must do */
    VariableIds live_in, live_out; /* vector variables; phis count as defined in their block */
    uint32_t start, end;           /* positions */
    Pressure pressure;
    bool is_partial, branches_uniformly;
} Block;

typedef struct {
    Inst *definition; /* NULL for a phi */
    int block;
    uint32_t start, end; /* the positions between which a thread needs it */
    uint32_t place;      /* a scalar's dword among the scalars, or a spilled vector's slot */
    uint32_t live_in_walk;
    uint8_t alignment; /* of a scalar, in dwords */
    bool is_scalar;
    bool is_wide, is_spilled;
    bool is_shared;      /* it may stand for several values, so its instruction must not change */
    bool takes_register; /* counts as pressure: not a packed scalar, nor a boolean kept in a flag */
} Variable;

/* One entry of the arguments that the runtime lays out for every thread. */
typedef struct {
    GenOp kind;
    uint32_t index, source_offset; /* of a kernel argument; the second is an image's fact */
    uint32_t offset, size;
} PayloadEntry;

typedef struct {
    Value function;
    LIST(Routine) routines;
    unsigned levels; /* of subroutines */
    Flow flow;
    Arena arena;
    Block *blocks;
    int block_count;
    LIST(Variable) variables;
    LIST(PayloadEntry) payload;
    LIST(uint32_t) surfaces; /* the argument at each binding table index */
    LIST(uint32_t) samplers; /* the handle at each sampler index */
    uint32_t payload_bytes, private_bytes, local_bytes;
    bool has_barrier, needs_more_staging, has_image_fence, has_global_atomics, has_wide_variables;
    bool is_explicit, crosses_lanes, has_dpas;
    unsigned longest_group; /* of the rows that an instruction indexes */
    unsigned pooled_constants;
    unsigned required_simd;  /* or 0 */
    unsigned written_memory; /* MEMORY_* */

    uint32_t walk;
    unsigned simd, grf_count;
    unsigned scalar_grfs;   /* beyond the payload */
    unsigned scalar_spread; /* they take turns in this many registers, if it is not 0 */
    Pressure vector_registers, used_vector_registers;
    unsigned spill_slots;
    uint32_t second_entry; /* where a thread starts whose local ids the hardware has made */
} Kernel;

#define FOR_INSTS(inst, block)                                                                     \
    for (Inst **inst##_at = (block)->insts.items, *(inst);                                         \
         inst##_at != (block)->insts.items + (block)->insts.count && ((inst) = *inst##_at);        \
         inst##_at++)
#define FOR_MIR_BLOCKS(block, kernel)                                                              \
    for (Block *(block) = (kernel)->blocks; (block) < (kernel)->blocks + (kernel)->block_count;    \
         (block)++)

/* Only the sources that are variables. */
#define FOR_SOURCES(source, inst)                                                                  \
    for (Operand *(source) = (inst)->sources; (source) < (inst)->sources + (inst)->source_count;   \
         (source)++)                                                                               \
        if ((source)->file == FILE_VARIABLE)
#define FOR_RESULTS(id, inst)                                                                      \
    for (VariableId id = (inst)->defines;                                                          \
         (id) && (id) < (inst)->defines + (inst)->result_count; (id)++)

static inline Operand make_operand(File file, uint32_t value)
{
    return (Operand){.value = value, .file = file};
}

static inline Operand immediate(uint32_t bits)
{
    return make_operand(FILE_IMMEDIATE, bits);
}

static inline Operand retype(Operand operand, DataType type)
{
    operand.type = type;
    return operand;
}

static inline bool same_place(Operand a, Operand b)
{
    return a.file == b.file && a.value == b.value;
}

static inline bool is_immediate(Operand operand)
{
    return operand.file >= FILE_IMMEDIATE && operand.file <= FILE_SYMBOL;
}

/* Anything but each lane's whole value. */
static inline bool is_field(Operand operand)
{
    return types[operand.type].size < 4 || operand.region;
}

static inline unsigned stride_code(unsigned stride)
{
    return stride ? __builtin_ctz(stride) + 1 : 0;
}

static inline unsigned region_code(RegionShape shape)
{
    return (stride_code(shape.vertical) + 1) << 4 | __builtin_ctz(shape.width) << 2 |
           stride_code(shape.horizontal);
}

static inline RegionShape shape_of(Operand operand)
{
    return (RegionShape){1U << (operand.region >> 4) >> 2, 1U << (operand.region >> 2 & 3),
                         1U << (operand.region & 3) >> 1};
}

static inline Variable *variable(const Kernel *kernel, VariableId id)
{
    return &kernel->variables.items[id];
}

static inline bool is_vector(const Kernel *kernel, Operand operand)
{
    return operand.file == FILE_VARIABLE && !variable(kernel, operand.value)->is_scalar;
}

static inline bool is_wide(const Kernel *kernel, Operand operand)
{
    return operand.file == FILE_VARIABLE && variable(kernel, operand.value)->is_wide;
}

static inline bool is_vector_of(const Kernel *kernel, Operand operand, Size size)
{
    return is_vector(kernel, operand) && is_wide(kernel, operand) == size;
}

static inline bool is_wide_access(const Inst *inst)
{
    return inst->access.address_words == 2;
}

/* mir.c */
VariableId new_variable(Kernel *kernel, int block, bool is_scalar);
Inst *new_inst(Kernel *kernel, Opcode op, unsigned sources); /* with room for two more */
Inst *new_copy(Kernel *kernel, Operand to, Operand from);
int predecessor_index(const Block *block, int predecessor);
void release_kernel(Kernel *kernel);

/* The runs of sources that must be in consecutive registers, in the hardware's order. */
typedef struct {
    int count;
    struct {
        int first, size;
    } of[3];
} Groups;
Groups groups_of(const Inst *inst);

/* A pick or place has its offset, then the sources of the operation that it does (`inner`), of
 * which an absent one is what it picks, and then its rows. */
static inline int first_row(const Inst *inst)
{
    return 1 + opcodes[inst->inner].sources;
}

/* The first of the sources whose registers the results would like, or -1. */
int tied_source(const Inst *inst);

/* Whether its results must keep clear of its other sources: a message may be replayed, and the
 * others write a part before they have read all. */
static inline bool writes_early(const Inst *inst)
{
    return opcode_has(inst->op, ACCESSES | CROSSES_LANES) || inst->result_count > 1 ||
           (inst->part.lanes && inst->has_otherwise);
}

/* Whether it has an effect even with all lanes off. */
static inline bool acts_for_thread(const Inst *inst)
{
    return inst->access.is_block || inst->op == OP_BREAKPOINT ||
           (inst->is_scalar && opcode_has(inst->op, ACCESSES));
}

/* print.c */
void print_kernel(FILE *file, const Kernel *kernel, const char *after);

/* validate.c: fails unless the kernel is well-formed SSA. */
void validate_kernel(const Kernel *kernel, const char *after);

/* check_allocation.c: assign_vectors, which then fails unless each source holds its value. */
void assign_and_check_vectors(Kernel *kernel);

/* The passes, in order. */
void select_instructions(Kernel *kernel, bool use_scalars);
void find_liveness(Kernel *kernel);
void schedule_for_pressure(Kernel *kernel, int above);
bool sink_into_loops(Kernel *kernel, int excess); /* if that frees so many registers */
void schedule_for_latency(Kernel *kernel, Pressure limit);
void assign_flags(Kernel *kernel);
void assign_scalars(Kernel *kernel); /* gives places; assign_vectors rewrites the operands */
void assign_vectors(Kernel *kernel);

/* liveness.c: walking a block from its end, where the returned number of variables is live. Each
 * step sets the instruction's last uses and dead results. */
Pressure start_backward_walk(Kernel *kernel, const Block *block);
Pressure pressure_change(const Kernel *kernel, const Inst *inst); /* if it were the next step */
void step_backward(Kernel *kernel, Inst *inst);
void measure_block(Kernel *kernel, Block *block); /* a whole walk, which sets its pressure */
void note_pressure(Kernel *kernel); /* sets each instruction's `live`, before assign_vectors */

/* In narrow registers. */
static inline int total(Pressure pressure)
{
    return pressure.of[NARROW] + 2 * pressure.of[WIDE];
}

static inline Pressure plus(Pressure a, Pressure b)
{
    return (Pressure){{a.of[NARROW] + b.of[NARROW], a.of[WIDE] + b.of[WIDE]}};
}

static inline Pressure larger(Pressure a, Pressure b)
{
    return (Pressure){{MAX(a.of[NARROW], b.of[NARROW]), MAX(a.of[WIDE], b.of[WIDE])}};
}

static inline bool exceeds(Pressure a, Pressure b)
{
    return a.of[NARROW] > b.of[NARROW] || a.of[WIDE] > b.of[WIDE];
}

static inline bool is_live(const Kernel *kernel, VariableId id)
{
    return variable(kernel, id)->live_in_walk == kernel->walk;
}

/* intervals.c: gives the variables places that are never shared by two that overlap; returns the
 * number of dwords used, and gives up once that is over the limit. Sorts `ids`. */
unsigned pack_intervals(Kernel *kernel, VariableIds *ids, unsigned limit);

/* routines.c */
void find_routines(Kernel *kernel);
void append_routine(Kernel *kernel, Routine *routine, Flow flow);
const Routine *routine_of(const Kernel *kernel, Value function); /* or NULL */
unsigned pack_by_level(Kernel *kernel, const VariableIds *ids, unsigned alignment, unsigned limit);

/* partition.c: the register file is r0, local ids, arguments, a return address for each level,
 * scalars, vectors, then staging. */
unsigned payload_end(const Kernel *kernel, unsigned simd);
unsigned return_address(const Kernel *kernel, const Routine *subroutine);
unsigned payload_start(const Kernel *kernel, unsigned simd);
unsigned scalar_start(const Kernel *kernel, unsigned simd);
unsigned staging_grfs(const Kernel *kernel);
unsigned flag_count(unsigned simd);
unsigned staging_start(const Kernel *kernel);
unsigned lane_offsets_address(const Kernel *kernel); /* 4 times each lane's number, as 16 words */
int vector_capacity(const Kernel *kernel, unsigned simd); /* in narrow registers */
unsigned vector_address(const Kernel *kernel, Size size, unsigned index, unsigned lane);
unsigned registers_used(const Kernel *kernel);

/* Two vector registers of each size past the capacity are kept for the copies on edges. */
enum { SPARE_VECTORS = 2 };

/* The scratch space is private memory and spill slots. Little private memory comes first, where
 * fills and spills can reach it too. */
enum { NEAR_PRIVATE_BYTES = 2048 };
enum { SCRATCH_POINTER_BYTE = 20, SCRATCH_POINTER_MASK = -1024 }; /* where r0 says it is */
enum { THREAD_NUMBER_BYTE = 8 }; /* of r0, on a device that loads its own payload */
unsigned first_spill_slot(const Kernel *kernel);
uint32_t private_start(const Kernel *kernel);
uint64_t scratch_bytes(const Kernel *kernel);
