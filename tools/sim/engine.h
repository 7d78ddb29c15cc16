/* One engine of the GPU: its registers, its command streamer and the state that commands set. */
#pragma once

#include "tools/sim/kernel.h"
#include "tools/sim/model.h"
#include "tools/sim/pages.h"
#include "tools/sim/program.h"

typedef struct {
    const Model *model;
    uint64_t instruction_limit; /* for one thread */
} Settings;

/* What a launch's offsets are relative to. */
typedef struct {
    uint64_t general, surface, dynamic, indirect, instruction;
    uint64_t binding_tables;
} Bases;

typedef struct {
    uint32_t offset, value;
} EngineRegister;

typedef struct {
    const Settings *settings;
    Pages pages;
    KernelCache kernels;
    LIST(EngineRegister) registers;
    uint32_t ring_head;
    unsigned submit_writes;
    uint64_t clock;

    Bases bases;
    uint32_t descriptors; /* offset of the interface descriptors in the dynamic state */
    /* Bits 31:10 of r0.5: where the scratch space, or its surface state, is. 0 without any. */
    uint32_t scratch_pointer;
    uint32_t scratch_bytes; /* for each thread, if no surface state says */
    bool has_binding_table_pool;
    bool has_large_registers;
    bool is_systolic; /* dpas can run */
} Engine;

void engine_release(Engine *engine);

uint32_t engine_read_register(Engine *engine, uint32_t offset);

/* A write that submits work returns when the work is done. */
void engine_write_register(Engine *engine, uint32_t offset, uint32_t value);

/* Reads what a command points at; `what` names it if it is not mapped. */
void engine_read(Engine *engine, uint64_t address, void *data, size_t size, const char *what);

/* Like fail(), but safe while other engines run. */
#define engine_fail(...) (claim_exit(), fail(__VA_ARGS__))
