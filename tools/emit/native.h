/* The hardware's instructions, field by field: what the machine IR becomes after allocation. */
#pragma once

#include "tools/emit/mir.h"

typedef enum {
    REGION_NULL,
    REGION_GRF,
    REGION_ARF,
    REGION_IMMEDIATE,
    REGION_INDIRECT, /* from where a0.0 points, within `rows` registers of `value` */
    REGION_GATHERED, /* the same, but each lane has a word of a0 */
} RegionFile;

enum { INDIRECT_BYTES = 4 * GRF_BYTES };

/* Architecture registers, by the hardware's numbers. */
enum {
    ARF_ADDRESS = 0x10,
    ARF_ACCUMULATOR = 0x20,
    ARF_FLAG = 0x30,
    ARF_STATE = 0x70,
    ARF_CONTROL = 0x80,
    ARF_NOTIFICATION = 0x90,
    ARF_IP = 0xA0
};

/* Element i is at i / width * vertical + i % width * horizontal; a destination has only the last.
 */
typedef struct {
    uint32_t value; /* the register's number times GRF_BYTES plus the byte; or the immediate */
    uint8_t file, type, modifiers;
    uint8_t vertical, width, horizontal;
    uint8_t rows; /* 0 stands for INDIRECT_BYTES */
} Region;

typedef enum {
    UNIT_SAMPLER = 2,
    UNIT_GATEWAY = 3,
    UNIT_SPAWNER = 7,
    UNIT_DATA0 = 10,
    UNIT_DATA1 = 12,
    UNIT_LSC_TYPED = 13,
    UNIT_LSC_LOCAL = 14,
    UNIT_LSC_GLOBAL = 15
} SharedUnit;

/* What a distance counts in: the one that the instruction's own types imply, or a named one. */
typedef enum { PIPE_IMPLIED, PIPE_ALL, PIPE_FLOAT, PIPE_INTEGER } Pipe;

/* A message, apart from its payloads and their lengths. */
typedef struct {
    uint32_t descriptor;
    uint8_t unit;
    uint8_t surface;   /* LSC's binding table index */
    bool uses_scratch; /* LSC's surface is the one that a0.2 names */
} Message;

typedef enum { TOKEN_NONE, TOKEN_SET, TOKEN_RESULT, TOKEN_SOURCES } TokenUse;

typedef struct {
    uint8_t op, source_count, lanes, first_lane;
    uint8_t predicate, flag; /* the flag in 16-bit halves: f0.0, f0.1, f1.0, f1.1 */
    uint8_t any_lanes;       /* how many PREDICATE_ANY looks at */
    uint8_t condition, function;
    uint8_t rows; /* of dpas, whose function is its precisions */
    bool ignores_mask, saturates, writes_accumulator;
    bool is_partial; /* as its block */
    bool is_compact;
    bool switches_thread; /* Gen9 lets others run, until a register that it does not track is
                             written */
    bool is_entry;        /* a label where threads may start */

    uint8_t distance, pipe, token, token_use; /* the scoreboard's wait */

    Message message;
    uint8_t second_length; /* of a send; its other lengths are in the descriptor */
    bool ends_thread;

    bool jumps_back;
    bool is_uniform; /* a goto that all active lanes take, or none */
    uint32_t label;  /* a label's number, or where a goto sends its lanes (UIP) */
    uint32_t resume; /* where a goto or join goes when no lane is left (JIP) */

    uint32_t symbol; /* FILE_SYMBOL's value + 1, if the loader fills the immediate */
    uint32_t offset; /* in the encoded kernel */
    Region result, sources[3];
    const Inst *inst; /* that it is a part of, if any */
} Native;

typedef LIST(Native) Natives;

typedef struct {
    const Kernel *kernel;
    Natives natives;
    uint32_t label_count;
    unsigned next_staging;
    bool is_partial;
} Code;

static inline bool is_indirect(const Region *region)
{
    return region->file >= REGION_INDIRECT;
}

static inline bool writes_architecture(const Native *native, unsigned number)
{
    return native->result.file == REGION_ARF && native->result.value / GRF_BYTES == number;
}

enum { RESPONSE_SHIFT = 20, LENGTH_SHIFT = 25 }; /* in a descriptor */

static inline unsigned message_length(const Native *send)
{
    return send->message.descriptor >> LENGTH_SHIFT & 15;
}

static inline unsigned response_length(const Native *send)
{
    return send->message.descriptor >> RESPONSE_SHIFT & 31;
}

/* Of dpas's source 1, which is B, or 2. */
static inline const PrecisionInfo *precision_of(const Native *dpas, int source)
{
    return &precisions[source == 1 ? dpas->function / PRECISIONS : dpas->function % PRECISIONS];
}

/* native.c: regions, and adding to the code. */
Region scalar_region(unsigned byte, DataType type);
Region packed_region(unsigned byte, DataType type, unsigned lanes);
Region immediate_region(uint32_t bits, DataType type);
Region architecture_region(unsigned number, unsigned byte, DataType type);
Region flag_region(const Kernel *kernel, unsigned flag); /* a bit for each lane */
Region as_result(Region region, unsigned stride);
Region operand_region(const Kernel *kernel, Operand operand, unsigned first_lane, unsigned lanes);

/* The bytes that an operand covers: source `index`, or the result for -1. Empty if it is no GRF. */
typedef struct {
    unsigned first, end;
} Extent;
Extent extent_of(const Native *native, int index);

static inline bool overlap(Extent a, Extent b)
{
    return a.first < b.end && b.first < a.end;
}

Native *add_native(Code *code, Native native);
Native *add_label(Code *code, uint32_t label);
Native *add_sync(Code *code, SyncFunction function);

/* An instruction that ignores the mask; sources that are left out are null. */
Native unmasked(Opcode op, unsigned lanes, Region result, Region first, Region second);

/* A piece of a machine instruction: its lanes, its predicate and its flag. */
Native piece_of(const Code *code, const Inst *inst, Opcode op, unsigned first_lane, unsigned lanes);

/* The byte address of `count` staging registers. */
unsigned take_staging(Code *code, unsigned count);

/* The steps, in order. */
void expand_kernel(Code *code); /* branches.c */
void polish(Code *code);
void apply_workarounds(Code *code);
void add_waits(Code *code); /* scoreboard.c */
void check_rules(const Code *code);
void encode(Code *code, Bytes *text);

/* assembly.c */
void write_native(FILE *file, const Native *native, unsigned kernel_number);
void write_assembly(FILE *file, const Code *code, unsigned kernel_number);

/* listing.c: the assembly with source lines and register pressure. To be freed. */
char *make_listing(const Code *code, unsigned kernel_number);

/* expand.c */
void expand_inst(Code *code, const Inst *inst);
void add_live_lanes(Code *code, const Inst *inst);
void add_lane_numbers(Code *code, unsigned byte); /* 0 to 15, as words */

/* lanes.c */
void gather_lanes(Code *code, Operand from, unsigned byte); /* the active ones, in one run */
void expand_across_lanes(Code *code, const Inst *inst);

/* messages.c */
typedef struct {
    unsigned byte, length; /* in registers; 0 for none */
} Payload;

Native *add_send(Code *code, Native send, Message message, Payload result, Payload first,
                 Payload second);
Native unmasked_send(unsigned lanes);
void add_messages(Code *code, const Inst *inst); /* for a load, store, atomic, fill or spill */

/* descriptors.c */
unsigned atomic_words(const Inst *inst);
Message access_message(const Inst *inst, unsigned lanes);
Message block_message(const Inst *inst, unsigned grfs);
Message image_message(const Inst *inst, unsigned lanes);
Message typed_message(const Inst *inst);
Message image_fence_message(void); /* on a device with LSC */
Message sampler_flush_message(void);
Message slot_message(bool writes, unsigned byte, unsigned lanes);
Message fence_message(bool is_local, bool acquires);
Message payload_message(unsigned grfs);

/* thread.c */
void add_prologue(Code *code);
void add_fence(Code *code, const Inst *inst, bool acquires);
void name_scratch_surface(Code *code);
void add_breakpoint(Code *code, const Inst *inst);
Payload sampler_header(Code *code);
void add_barrier(Code *code);
void add_end_of_thread(Code *code);

/* workarounds.c */
void add_address_loop(Code *code, const Inst *inst);
void switch_thread_for_call(Code *code);
void fence_before_end(Code *code);
