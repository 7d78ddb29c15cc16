/* The command streamer. Field positions are those of the runtime's hw_cmds_generated_*.inl. */
#include "tools/sim/engine.h"

#include "tools/sim/bits.h"
#include "tools/sim/launch.h"

#include <inttypes.h>

/* Registers, as offsets within an engine's 2 KiB window. */
enum {
    ENGINE_WINDOW = 0x800,
    RING_TAIL = 0x30,
    RING_START = 0x38,
    RING_CONTROL = 0x3c,
    SUBMIT_STATUS = 0x234,
    ROOT_LOW = 0x270,
    ROOT_HIGH = 0x274,
    TIMESTAMP = 0x358,
    CONTEXT_TIMESTAMP = 0x3a8,
};

/* A command is known by its top 9 bits if they start with three zeroes, else by its top 16. */
enum {
    MI_NOOP = 0x00,
    MI_ARB_CHECK = 0x05,
    MI_BATCH_BUFFER_END = 0x0a,
    MI_FIRST_WITH_LENGTH = 0x10,
    MI_MATH = 0x1a,
    MI_SEMAPHORE_WAIT = 0x1c,
    MI_STORE_DATA_IMM = 0x20,
    MI_LOAD_REGISTER_IMM = 0x22,
    MI_STORE_REGISTER_MEM = 0x24,
    MI_LOAD_REGISTER_REG = 0x2a,
    MI_BATCH_BUFFER_START = 0x31,
    STATE_BASE_ADDRESS = 0x6101,
    STATE_SIP = 0x6102,
    GPGPU_CSR_BASE_ADDRESS = 0x6104,
    STATE_COMPUTE_MODE = 0x6105,
    PIPELINE_SELECT = 0x6904,
    MEDIA_VFE_STATE = 0x7000,
    MEDIA_INTERFACE_DESCRIPTOR_LOAD = 0x7002,
    MEDIA_STATE_FLUSH = 0x7004,
    GPGPU_WALKER = 0x7105,
    CFE_STATE = 0x7200,
    COMPUTE_WALKER = 0x7208,
    BINDING_TABLE_POOL_ALLOC = 0x7919,
    PIPE_CONTROL = 0x7a00,
};

enum { MAX_COMMAND_DWORDS = 255 + 2, CONTEXT_REGISTERS = 0x1000, STATUS_IDLE = 0x100 };
enum { MAX_BATCH_COMMANDS = 1 << 22 };
enum { SYSTOLIC_MODE = 7, LARGE_REGISTERS = 15 };
enum { WRITE_IMMEDIATE = 1, WRITE_TIMESTAMP = 3 };

typedef struct {
    uint32_t opcode, length;
    uint32_t words[MAX_COMMAND_DWORDS];
} Packet;

/* Where the streamer reads: the ring and the context are global, batches are virtual. */
typedef struct {
    uint64_t address;
    bool is_global;
} Cursor;

void engine_release(Engine *engine)
{
    pages_release(&engine->pages);
    kernel_cache_release(&engine->kernels);
    free(engine->registers.items);
}

void engine_read(Engine *engine, uint64_t address, void *data, size_t size, const char *what)
{
    if (!virtual_read(&engine->pages, address, data, size))
        engine_fail("%s is at the unmapped address %#" PRIx64, what, address);
}

static uint32_t *find_register(Engine *engine, uint32_t offset)
{
    FOR_EACH (known, engine->registers)
        if (known->offset == offset)
            return &known->value;
    PUSH(engine->registers, (EngineRegister){offset, 0});
    return &LAST(engine->registers).value;
}

uint32_t engine_read_register(Engine *engine, uint32_t offset)
{
    if (offset % ENGINE_WINDOW == TIMESTAMP || offset % ENGINE_WINDOW == CONTEXT_TIMESTAMP)
        return engine->clock;
    if (offset % ENGINE_WINDOW == SUBMIT_STATUS)
        return STATUS_IDLE;
    return *find_register(engine, offset);
}

static uint8_t *find_dword(Engine *engine, Cursor at)
{
    uint64_t address = at.address & ~UINT64_C(3);
    uint8_t *bytes = (at.is_global ? global_find : virtual_find)(&engine->pages, address);
    if (!bytes)
        engine_fail("the command stream uses the unmapped address %#" PRIx64, address);
    return bytes;
}

static void read_packet(Engine *engine, Cursor *cursor, Packet *packet)
{
    uint32_t header = load_dword(find_dword(engine, *cursor));
    *packet = (Packet){.opcode = header >> 29 ? header >> 16 : header >> 23, .length = 1};
    if (packet->opcode >= MI_FIRST_WITH_LENGTH && packet->opcode != PIPELINE_SELECT)
        packet->length = field(header, 7, 0) + 2;
    for (uint32_t i = 0; i < packet->length; i++, cursor->address += 4)
        packet->words[i] = load_dword(find_dword(engine, *cursor));
    engine->clock++;
}

static uint64_t qword_at(const Packet *packet, unsigned index)
{
    return load_bytes(&packet->words[index], 8);
}

/* The memory operand of an MI command. */
static Cursor operand_at(const Packet *packet, unsigned index)
{
    return (Cursor){qword_at(packet, index), field(packet->words[0], 22, 22)};
}

static void store_value(Engine *engine, Cursor at, uint64_t value, bool is_qword)
{
    store_dword(find_dword(engine, at), value);
    at.address += 4;
    if (is_qword)
        store_dword(find_dword(engine, at), value >> 32);
}

static void finish_pipe_control(Engine *engine, const Packet *packet)
{
    unsigned operation = field(packet->words[1], 15, 14);
    Cursor at = {qword_at(packet, 2), field(packet->words[1], 24, 24)};
    if (operation == WRITE_IMMEDIATE)
        store_value(engine, at, qword_at(packet, 4), true);
    else if (operation == WRITE_TIMESTAMP)
        store_value(engine, at, engine->clock, true);
}

static void run_compute_walker(Engine *engine, const Packet *packet)
{
    enum { POST_SYNC = 26 };
    uint32_t start = engine->clock;
    launch_walker(engine, read_compute_walker, packet->words);
    unsigned operation = field(packet->words[POST_SYNC], 1, 0);
    Cursor at = {qword_at(packet, POST_SYNC + 1), false};
    if (operation == WRITE_IMMEDIATE)
        store_value(engine, at, qword_at(packet, POST_SYNC + 3), true);
    if (operation != WRITE_TIMESTAMP)
        return;
    /* By the context's clock, and by the global one. */
    const uint32_t times[] = {start, start, engine->clock, engine->clock};
    for (size_t i = 0; i < COUNT_OF(times); i++, at.address += sizeof *times)
        store_value(engine, at, times[i], false);
}

/* Earlier work has finished by now, so a semaphore that is closed would stay closed. */
static void check_semaphore(Engine *engine, const Packet *packet)
{
    uint32_t seen = load_dword(find_dword(engine, operand_at(packet, 2)));
    uint32_t given = packet->words[1];
    const bool is_open[8] = {seen > given,  seen >= given, seen < given,
                             seen <= given, seen == given, seen != given};
    if (!is_open[field(packet->words[0], 14, 12)])
        engine_fail("the command stream waits for a semaphore that nothing will signal");
}

static void set_bases(Bases *bases, const Packet *packet)
{
    const struct {
        unsigned word;
        uint64_t *base;
    } fields[] = {{1, &bases->general},
                  {4, &bases->surface},
                  {6, &bases->dynamic},
                  {8, &bases->indirect},
                  {10, &bases->instruction}};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (packet->words[fields[i].word] & 1)
            *fields[i].base = qword_at(packet, fields[i].word) & -(uint64_t)PAGE_BYTES;
}

static void set_scratch(Engine *engine, uint32_t word)
{
    engine->scratch_pointer = word & ~low_bits(10);
    engine->scratch_bytes = engine->scratch_pointer ? 1024 << field(word, 3, 0) : 0;
}

/* A mode's bit counts only if its twin in the mask is set. */
static void set_mode(bool *mode, uint32_t word, unsigned bit, unsigned mask_shift)
{
    if (word >> (bit + mask_shift) & 1)
        *mode = word >> bit & 1;
}

static void run_packet(Engine *engine, const Packet *packet)
{
    const uint32_t *words = packet->words;
    switch (packet->opcode) {
    case MI_NOOP:
    case MI_ARB_CHECK:
    case MI_MATH: /* with these two, the runtime only sets a mode of the cache */
    case MI_LOAD_REGISTER_REG:
    case STATE_SIP:
    case GPGPU_CSR_BASE_ADDRESS:
    case MEDIA_STATE_FLUSH: break;
    case PIPELINE_SELECT: set_mode(&engine->is_systolic, words[0], SYSTOLIC_MODE, 8); break;
    case MI_SEMAPHORE_WAIT: check_semaphore(engine, packet); break;
    case MI_STORE_DATA_IMM:
        store_value(engine, operand_at(packet, 1), qword_at(packet, 3), field(words[0], 21, 21));
        break;
    case MI_LOAD_REGISTER_IMM:
        for (uint32_t i = 1; i + 1 < packet->length; i += 2)
            *find_register(engine, words[i]) = words[i + 1];
        break;
    case MI_STORE_REGISTER_MEM:
        store_value(engine, operand_at(packet, 2), engine_read_register(engine, words[1]), false);
        break;
    case STATE_BASE_ADDRESS: set_bases(&engine->bases, packet); break;
    case MEDIA_VFE_STATE: set_scratch(engine, words[1]); break;
    case MEDIA_INTERFACE_DESCRIPTOR_LOAD: engine->descriptors = words[3]; break;
    case STATE_COMPUTE_MODE:
        set_mode(&engine->has_large_registers, words[1], LARGE_REGISTERS, 16);
        break;
    case CFE_STATE: engine->scratch_pointer = words[1] & ~low_bits(10); break;
    case BINDING_TABLE_POOL_ALLOC:
        engine->bases.binding_tables = qword_at(packet, 1) & -(uint64_t)PAGE_BYTES;
        engine->has_binding_table_pool = true;
        break;
    case GPGPU_WALKER: launch_walker(engine, read_gpgpu_walker, words); break;
    case COMPUTE_WALKER: run_compute_walker(engine, packet); break;
    case PIPE_CONTROL: finish_pipe_control(engine, packet); break;
    default: engine_fail("unknown command %#010x in the command stream", words[0]);
    }
}

static void run_batch(Engine *engine, uint64_t address)
{
    Cursor cursor = {address, false};
    uint64_t caller = 0; /* where a second-level batch returns to */
    for (uint32_t commands = 0;; commands++) {
        if (commands > MAX_BATCH_COMMANDS)
            engine_fail("a batch of commands does not end");
        Packet packet;
        read_packet(engine, &cursor, &packet);
        if (packet.opcode == MI_BATCH_BUFFER_START) {
            if (field(packet.words[0], 22, 22))
                caller = cursor.address;
            cursor.address = qword_at(&packet, 1);
        } else if (packet.opcode != MI_BATCH_BUFFER_END) {
            run_packet(engine, &packet);
        } else if (caller) {
            cursor.address = caller;
            caller = 0;
        } else {
            return;
        }
    }
}

/* A context image is a list of register loads, with gaps between them. */
static void restore_context(Engine *engine, uint64_t context)
{
    Cursor cursor = {context + CONTEXT_REGISTERS, true};
    for (uint64_t end = cursor.address + PAGE_BYTES; cursor.address < end;) {
        if (load_dword(find_dword(engine, cursor)) >> 23 != MI_LOAD_REGISTER_IMM) {
            cursor.address += 4;
            continue;
        }
        Packet packet;
        read_packet(engine, &cursor, &packet);
        run_packet(engine, &packet);
    }
}

static void run_context(Engine *engine, uint32_t window)
{
    uint32_t descriptor_register = window + engine->settings->model->descriptor_register;
    restore_context(engine, *find_register(engine, descriptor_register) & -PAGE_BYTES);
    uint64_t root = *find_register(engine, window + ROOT_LOW);
    root |= (uint64_t)*find_register(engine, window + ROOT_HIGH) << 32;
    virtual_switch(&engine->pages, root);

    uint32_t start = *find_register(engine, window + RING_START);
    uint32_t tail = *find_register(engine, window + RING_TAIL);
    uint32_t size = (field(*find_register(engine, window + RING_CONTROL), 20, 12) + 1) * PAGE_BYTES;
    for (uint32_t commands = 0; engine->ring_head != tail; commands++) {
        if (commands > size / 4)
            engine_fail("no command of the ring ends at its tail, %#x", tail);
        Cursor cursor = {start + engine->ring_head, true};
        Packet packet;
        read_packet(engine, &cursor, &packet);
        engine->ring_head = (cursor.address - start) % size;
        if (packet.opcode == MI_BATCH_BUFFER_START)
            run_batch(engine, qword_at(&packet, 1));
        else
            run_packet(engine, &packet);
    }
}

void engine_write_register(Engine *engine, uint32_t offset, uint32_t value)
{
    *find_register(engine, offset) = value;
    uint32_t window = offset - offset % ENGINE_WINDOW;
    const Model *model = engine->settings->model;
    if (offset - window == model->submit_register &&
        ++engine->submit_writes % model->submit_writes == 0 &&
        *find_register(engine, window + model->descriptor_register))
        run_context(engine, window);
}
