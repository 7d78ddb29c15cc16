/* What a thread does as a whole: its start, fences, barriers and its end. */
#include "tools/emit/native.h"

#include <string.h>

/* Bits of cr0. */
enum { DOUBLE_DENORMALS = 1 << 6, FLOAT_DENORMALS = 1 << 7, HALF_DENORMALS = 1 << 10 };

enum { SOFTWARE_EXCEPTION = 1 << 29 }; /* of its second dword */

/* Bytes of r0, and of the headers that are made from it. */
enum {
    PAYLOAD_POINTER = 0,
    HEADER_ADDRESS = 8,
    BARRIER_ID = 8,
    SAMPLER_CONTROLS = 8,
    BARRIER_PRODUCERS = 10,
    GROUP_THREADS = 11
};
enum {
    PAYLOAD_POINTER_MASK = -64,
    SCRATCH_SURFACE_SHIFT = 4,
    SCRATCH_SURFACE_BYTE = 8 /* of a0 */
};
enum { SIGNAL_BARRIER = 4, END_THREAD = 0x10 };

static const Payload thread_header = {0, 1}, no_payload = {0};

static void add_unmasked(Code *code, Opcode op, unsigned lanes, Region result, Region first,
                         Region second)
{
    add_native(code, unmasked(op, lanes, result, first, second));
}

static Region dword(uint32_t bits)
{
    return immediate_region(bits, TYPE_UD);
}

static void clear_register(Code *code, unsigned byte)
{
    add_unmasked(code, OP_MOV, 8, scalar_region(byte, TYPE_UD), dword(0), (Region){0});
}

/* Returns the byte of a header that holds the payload's address. */
static unsigned point_at_payload(Code *code)
{
    unsigned header = take_staging(code, 1);
    clear_register(code, header);
    add_unmasked(code, OP_AND, 1, scalar_region(header + HEADER_ADDRESS, TYPE_UD),
                 scalar_region(PAYLOAD_POINTER, TYPE_UD), dword(PAYLOAD_POINTER_MASK));
    return header;
}

static void load_registers(Code *code, unsigned header, unsigned skipped, unsigned byte,
                           unsigned end)
{
    Region address = scalar_region(header + HEADER_ADDRESS, TYPE_UD);
    for (; byte < end; byte += skipped) {
        if (skipped)
            add_unmasked(code, OP_ADD, 1, address, address, dword(skipped));
        unsigned left = (end - byte) / GRF_BYTES, grfs = left >= 4 ? 4 : MIN(left, 2);
        add_send(code, unmasked_send(8), payload_message(grfs), (Payload){byte, grfs},
                 (Payload){header, 1}, no_payload);
        skipped = grfs * GRF_BYTES;
    }
}

/* The arguments' first register comes with the thread. The others are in memory, followed by each
 * thread's local ids, unless the hardware has made those: then the thread starts further on. */
static void load_payload(Code *code)
{
    unsigned first = payload_start(code->kernel, code->kernel->simd),
             end = payload_end(code->kernel, code->kernel->simd);
    unsigned header = point_at_payload(code);
    Region address = scalar_region(header + HEADER_ADDRESS, TYPE_UD);
    if (end > first)
        add_unmasked(code, OP_MOV, 8, scalar_region(first, TYPE_UD),
                     packed_region(GRF_BYTES, TYPE_UD, 8), (Region){0});
    Region offset = scalar_region(take_staging(code, 1), TYPE_UD);
    add_unmasked(code, OP_MUL, 1, offset, scalar_region(THREAD_NUMBER_BYTE, TYPE_UB),
                 immediate_region(first - GRF_BYTES, TYPE_UW));
    add_unmasked(code, OP_ADD, 1, address, address, offset);
    load_registers(code, header, MAX(end - first, GRF_BYTES) - GRF_BYTES, GRF_BYTES, first);

    add_label(code, code->label_count++)->is_entry = true;
    if (end > first + GRF_BYTES)
        load_registers(code, point_at_payload(code), 0, first + GRF_BYTES, end);
}

static bool has_scratch_surface(const Code *code)
{
    return ir.device->has_lsc && scratch_bytes(code->kernel);
}

void name_scratch_surface(Code *code)
{
    if (!has_scratch_surface(code))
        return;
    Region surface = scalar_region(take_staging(code, 1), TYPE_UD);
    add_unmasked(code, OP_AND, 1, surface, scalar_region(SCRATCH_POINTER_BYTE, TYPE_UD),
                 dword(SCRATCH_POINTER_MASK));
    add_unmasked(code, OP_SHR, 1, architecture_region(ARF_ADDRESS, SCRATCH_SURFACE_BYTE, TYPE_UD),
                 surface, dword(SCRATCH_SURFACE_SHIFT));
}

static void prepare_scratch_surface(Code *code)
{
    name_scratch_surface(code);
    Region offsets = packed_region(lane_offsets_address(code->kernel), TYPE_UW, 16);
    add_lane_numbers(code, offsets.value);
    add_unmasked(code, OP_SHL, 16, offsets, offsets, immediate_region(2, TYPE_UW));
}

static void set_control_bits(Code *code, const Inst *inst, unsigned byte, Region bits)
{
    Native set = piece_of(code, inst, OP_OR, 0, 1);
    set.sources[0] = architecture_region(ARF_CONTROL, byte, TYPE_UD);
    set.sources[1] = bits;
    set.result = as_result(set.sources[0], 1);
    set.switches_thread = ir.device->scoreboard == SCOREBOARD_IN_HARDWARE;
    add_native(code, set);
}

void add_breakpoint(Code *code, const Inst *inst)
{
    set_control_bits(code, inst, 4, dword(SOFTWARE_EXCEPTION));
}

/* Wa_14015360517 holds by this too: each entry's first instruction ignores the mask. */
void add_prologue(Code *code)
{
    if (ir.device->loads_own_payload)
        load_payload(code);
    const char *mode = get_text_attribute(code->kernel->function, "denormal-fp-math-f32");
    bool flushes = !strncmp(mode, "preserve-sign", strlen("preserve-sign"));
    uint32_t kept = DOUBLE_DENORMALS | HALF_DENORMALS | (flushes ? 0 : FLOAT_DENORMALS);
    set_control_bits(code, &(Inst){.is_scalar = true}, 0, immediate_region(kept, TYPE_UW));
    if (code->kernel->crosses_lanes && code->kernel->simd == 8) /* a shuffle follows all 16 words */
        add_unmasked(code, OP_MOV, 16, architecture_region(ARF_ADDRESS, 0, TYPE_UW),
                     immediate_region(0, TYPE_UW), (Region){0});
    if (has_scratch_surface(code))
        prepare_scratch_surface(code);
}

Payload sampler_header(Code *code)
{
    Payload header = {take_staging(code, 1), 1};
    add_unmasked(code, OP_MOV, 8, scalar_region(header.byte, TYPE_UD), packed_region(0, TYPE_UD, 8),
                 (Region){0});
    add_unmasked(code, OP_MOV, 1, scalar_region(header.byte + SAMPLER_CONTROLS, TYPE_UD), dword(0),
                 (Region){0});
    return header;
}

static void send_and_await(Code *code, const Inst *inst, unsigned lanes, Message message,
                           Payload header)
{
    Payload response = {take_staging(code, 1), 1};
    add_send(code, piece_of(code, inst, OP_SEND, 0, lanes), message, response, header, no_payload);
    add_unmasked(code, OP_MOV, 8, (Region){.type = TYPE_UD},
                 packed_region(response.byte, TYPE_UD, 8), (Region){0});
}

/* Images are written through the data port and read through the sampler, which has its own cache.
 */
static void add_image_fence(Code *code, const Inst *inst)
{
    if (ir.device->has_lsc)
        send_and_await(code, inst, 1, image_fence_message(), thread_header);
    send_and_await(code, inst, 8, sampler_flush_message(), thread_header);
}

/* The fence is complete when its response has come, so that is read. Earlier loads finish first:
 * they must not see what comes after it, and Wa_14014063774 asks so for local memory. */
void add_fence(Code *code, const Inst *inst, bool acquires)
{
    bool is_local = inst->access.detail == FENCE_LOCAL;
    if (inst->access.detail == FENCE_IMAGE) {
        add_image_fence(code, inst);
        return;
    }
    if (is_local &&
        !ir.device->has_local_fence) /* there local memory is in order, and IGC sends none */
        return;
    if (ir.device->scoreboard != SCOREBOARD_IN_HARDWARE &&
        (acquires || (is_local && ir.device->has_lsc)))
        add_sync(code, SYNC_WRITES);
    send_and_await(code, inst, ir.device->has_lsc ? 1 : 8, fence_message(is_local, acquires),
                   thread_header);
}

void add_barrier(Code *code)
{
    Payload header = {take_staging(code, 1), 1};
    if (ir.device->barrier_id_bits) {
        add_unmasked(code, OP_AND, 8, scalar_region(header.byte, TYPE_UD),
                     scalar_region(BARRIER_ID, TYPE_UD), dword(ir.device->barrier_id_bits));
    } else { /* every thread of the group both signals and waits */
        clear_register(code, header.byte);
        add_unmasked(code, OP_MOV, 2, scalar_region(header.byte + BARRIER_PRODUCERS, TYPE_UB),
                     scalar_region(GROUP_THREADS, TYPE_UB), (Region){0});
    }
    add_send(code, unmasked_send(1), (Message){SIGNAL_BARRIER, .unit = UNIT_GATEWAY}, no_payload,
             header, no_payload);
    if (ir.device->scoreboard != SCOREBOARD_IN_HARDWARE) {
        add_sync(code, SYNC_BARRIER);
        return;
    }
    Region notification = architecture_region(ARF_NOTIFICATION, 0, TYPE_UD);
    add_unmasked(code, OP_WAIT, 1, notification, notification, (Region){0});
    LAST(code->natives).source_count = 1;
}

/* The payload, a copy of r0, must be in the last sixteen registers. */
void add_end_of_thread(Code *code)
{
    Payload header = {(code->kernel->grf_count - 1) * GRF_BYTES, 1};
    Message end = {END_THREAD, .unit = ir.device->ends_at_gateway ? UNIT_GATEWAY : UNIT_SPAWNER};
    add_unmasked(code, OP_MOV, 8, scalar_region(header.byte, TYPE_UD), packed_region(0, TYPE_UD, 8),
                 (Region){0});
    add_send(code, unmasked_send(8), end, no_payload, header, no_payload)->ends_thread = true;
}
