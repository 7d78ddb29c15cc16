/* Program-scope variables: the data sections, and the symbols that code and data refer to. */
#pragma once

#include "lib/ir/ir.h"

/* The loader's relocation types. */
enum { RELOCATE_ADDRESS = 1, RELOCATE_LOW, RELOCATE_HIGH };

typedef struct {
    uint32_t offset, symbol, type;
    int64_t addend;
} Relocation;

typedef struct {
    char *name;
    Bytes bytes;
    LIST(Relocation) relocations;
} Section;

typedef enum { DATA_CONSTANT, DATA_STRINGS, DATA_GLOBAL, DATA_SECTIONS } DataSection;

typedef struct {
    Value variable;
    DataSection section;
    uint64_t offset, size;
} Symbol;

typedef struct {
    Section sections[DATA_SECTIONS];
    LIST(Symbol) symbols;
} Data;

/* The variable's index among the symbols. Only variables that are asked for are written. */
uint32_t symbol_for(Value variable);

/* Writes the initial values, which may ask for more symbols. */
Data *finish_data(void);
