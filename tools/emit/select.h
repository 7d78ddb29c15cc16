/* Instruction selection: legal LLVM IR becomes machine IR whose operands the hardware accepts. */
#pragma once

#include "lib/ir/uniform.h"
#include "tools/emit/mir.h"

enum { POOL_SIZE = 48 };

/* Scalars that hold constants which an instruction could not take as immediates. */
typedef struct {
    struct {
        Operand low, high; /* `high` is absent for a dword */
        Operand holder;
    } entries[POOL_SIZE];
    unsigned count;
} Pool;

typedef struct {
    Kernel *kernel;
    Uniformity uniformity;
    bool use_scalars;
    Map operands, resolved_views;
    Value current;
    Value last_computed; /* the latest for which an instruction was added */
    int block;
    int outer_loop; /* the outermost loop around the block, or NO_BLOCK */
    bool is_scalar; /* whether what is being built runs once for all lanes */
    Pool loop_pool, block_pool;
    Operand private_base;
} Selector;

/* select.c */
Operand source(Selector *s, unsigned index); /* of the current instruction */

Operand select_choice(Selector *s);

typedef struct {
    uint8_t condition, type;
} Comparison;
Comparison comparison_for(const Selector *s, uint64_t predicate); /* LLVM's, of either kind */

/* select_fused.c */

/* The one ALU instruction that makes operand `index`, if nothing else reads it. It is taken out of
 * the block, so that it can be given further sources. */
enum { ANY_OPERATION = 0 };
Inst *take_producer(Selector *s, unsigned index, unsigned property);
Operand put_back(Selector *s, Inst *inst);
Operand select_fused(Selector *s, GenOp op);

/* select_lanes.c */
Operand select_across_lanes(Selector *s, GenOp op);

/* select_regions.c */
Operand select_rows(Selector *s, GenOp op);
void fold_pick(Selector *s); /* into the instruction that has just been selected */

/* operands.c */

/* Adds an instruction with that many new results to the current block, as it is. */
Inst *append(Selector *s, Opcode op, unsigned results, unsigned count, const Operand *sources);
#define OPERANDS(...) COUNT_OF(((Operand[]){__VA_ARGS__})), (Operand[]){__VA_ARGS__}

/* Adds an ALU instruction on `type`, after making its sources acceptable. */
Inst *alu(Selector *s, Opcode op, DataType type, unsigned count, const Operand *sources);
Inst *alu_if(Selector *s, Opcode op, Condition condition, DataType type, Operand x, Operand y);

bool is_uniform(const Selector *s, Operand operand);
void make_wide(Kernel *kernel, VariableId id);
Operand natural(const Selector *s, Operand operand); /* with the type of a whole value */
Operand pooled(Selector *s, Operand low, Operand high);
Operand pair(Selector *s, Operand low, Operand high);
Operand copy(Selector *s, Operand from);
Operand copy_dword(Selector *s, Operand wide, unsigned index);
Operand plain(Selector *s, Operand operand);        /* a whole dword with no modifier */
Operand in_vector(Selector *s, Operand operand);    /* a plain vector variable */
Operand beside_qwords(Selector *s, Operand dwords); /* for a 64-bit instruction to read */
Operand low_bytes(Operand operand, unsigned size);  /* for a reader that needs no extension */
Operand as_boolean(Selector *s, Operand operand);
Operand modified(Selector *s, Operand operand, DataType type, unsigned modifiers);
Operand field_of(Selector *s, Operand operand, unsigned byte, DataType type);
Operand multiply(Selector *s, Operand x, Operand y);
Operand multiply_add(Selector *s, Operand x, Operand y, Operand addend);

/* select_images.c */
void bind_objects(Selector *s);
Operand select_typed(Selector *s, GenOp op);
Operand select_image(Selector *s, GenOp op);

/* select_memory.c */
unsigned surface_of_argument(Selector *s, unsigned argument);
Operand select_access(Selector *s, GenOp op);
void select_synchronization(Selector *s, GenOp op);
void prepare_private_memory(Selector *s, Value function);

/* payload.c */
Operand select_hidden(Selector *s, GenOp op);
Operand hidden_dword(Kernel *kernel, GenOp op, unsigned index);
Operand image_fact(Kernel *kernel, unsigned argument, unsigned fact);
void complete_payload(Kernel *kernel);
