/* The one LLVM module that a tool works on, and ways to walk and query it. */
#pragma once

#include "lib/device.h"
#include "lib/map.h"
#include "lib/stream.h"

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>

typedef LLVMValueRef Value;
typedef LLVMTypeRef Type;
typedef LLVMBasicBlockRef BasicBlock;
typedef LIST(Value) Values;

typedef struct {
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    const Device *device;
    Type none, i1, i8, i16, i32, i64, f32, f64;
} Ir;

extern Ir ir;

/* SPIR's address spaces. Kernel argument N, once it is a surface, has space SPACE_SURFACE + N. */
enum {
    SPACE_PRIVATE,
    SPACE_GLOBAL,
    SPACE_CONSTANT,
    SPACE_LOCAL,
    SPACE_GENERIC,
    SPACE_SURFACE = 256
};

/* The layout from prep on: SPIR's, but private and local addresses are computed in 32 bits, the
 * native width. */
#define DATA_LAYOUT                                                                                \
    "e-p:64:64:64:32-p1:64:64-p2:64:64-p3:64:64:64:32-p4:64:64-i64:64-v16:16-v24:32-v32:32-"       \
    "v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n32-G1"

enum { LARGEST_ALIGNMENT = 128 }; /* of any OpenCL type: long16 */

enum { WORK_GROUP_BITS = 11 }; /* a group has at most 1024 work-items */

/* The second printf, which takes a buffer, a counter and a size before its format. */
#define PRINTF_TO_BUFFER "__builtin_IB_printf_to_buffer"
bool is_printf(Value function); /* either of the two */

/* Kernel attributes by which lower tells emit how much memory it has laid out. */
#define PRIVATE_BYTES_ATTRIBUTE "gen.private-bytes"
#define LOCAL_BYTES_ATTRIBUTE "gen.local-bytes"

/* The section of the strings that the host reads when it prints. */
#define HOST_STRING_SECTION ".data.const.string"

void ir_initialize(void);

/* LLVM's reader trusts its input: damaged bitcode can make it crash, or ask for all memory. Between
 * these two calls, that is an ordinary error. `size` is that of the bitcode. */
void distrust_input(size_t size);
void trust_input(void);

/* A lazy module reads a function's body only when it is linked into another module. */
LLVMModuleRef read_bitcode(Span bitcode, bool lazy);
Span write_bitcode(LLVMModuleRef module);

/* Fails with the verifier's first complaint; `ours` says whose fault that is. */
void verify_module(bool ours);

/* Walks. The current element may be erased; what is added right after it is not visited. */
#define WALK(type, item, first, next)                                                              \
    for (type item = (first), item##_next; (item) && (item##_next = next(item), true);             \
         (item) = item##_next)
#define FOR_FUNCTIONS(function, module)                                                            \
    WALK(Value, function, LLVMGetFirstFunction(module), LLVMGetNextFunction)
#define FOR_GLOBALS(global, module)                                                                \
    WALK(Value, global, LLVMGetFirstGlobal(module), LLVMGetNextGlobal)
#define FOR_KERNELS(kernel)                                                                        \
    WALK(Value, kernel, kernel_from(LLVMGetFirstFunction(ir.module)), next_kernel)
#define FOR_BLOCKS(block, function)                                                                \
    WALK(BasicBlock, block, LLVMGetFirstBasicBlock(function), LLVMGetNextBasicBlock)
#define FOR_INSTRUCTIONS(instruction, block)                                                       \
    WALK(Value, instruction, LLVMGetFirstInstruction(block), LLVMGetNextInstruction)
#define FOR_CODE(instruction, function)                                                            \
    WALK(Value, instruction, first_instruction(function), next_instruction)
#define FOR_PHIS(phi, block)                                                                       \
    WALK(Value, phi, LLVMIsAPHINode(LLVMGetFirstInstruction(block)), next_phi)
#define FOR_USERS(user, value)                                                                     \
    WALK(LLVMUseRef, user##_use, LLVMGetFirstUse(value), LLVMGetNextUse)                           \
    for (Value user = LLVMGetUser(user##_use); (user); (user) = NULL)

bool is_kernel(Value function);
Value kernel_from(Value function);
Value next_kernel(Value kernel);
Value first_instruction(Value function);
Value next_instruction(Value instruction);
Value next_phi(Value phi);

static inline Value operand(Value user, unsigned index)
{
    return LLVMGetOperand(user, index);
}

static inline Type type_of(Value value)
{
    return LLVMTypeOf(value);
}

static inline LLVMTypeKind kind_of(Value value)
{
    return LLVMGetTypeKind(LLVMTypeOf(value));
}

static inline Type integer_type(unsigned width)
{
    return LLVMIntTypeInContext(ir.context, width);
}

static inline Type pointer_type(unsigned space)
{
    return LLVMPointerTypeInContext(ir.context, space);
}

const char *name_of(Value value);
Value function_of(Value instruction);

/* The opcode of an instruction or constant expression, else 0. */
LLVMOpcode opcode_of(Value value);

/* The function that `value` calls directly, or NULL. */
Value callee_of(Value value);

/* An intrinsic's name is given without "llvm." and types. */
bool is_intrinsic_named(Value function, const char *name);
bool calls_intrinsic(Value value, const char *name);
bool calls_function(Value value, const char *name);

/* Whether `value` is an integer constant of at most 64 bits, or a splat of one. */
bool get_constant(Value value, uint64_t *number);
bool is_constant(Value value, uint64_t number);
uint64_t constant_operand(Value user, unsigned index);
bool is_null(Value value); /* also clang's NULL, which it casts from another address space */
bool has_one_use(Value value);

/* Whether a float operation may be off by a few units in the last place. */
bool may_approximate(Value instruction);

unsigned space_of(Value pointer);
bool is_buffer_space(unsigned space); /* global or constant */

/* Whether a load, or a gen.load, reads what nothing changes while the kernel runs. */
bool is_invariant_load(Value load);

unsigned metadata_kind(const char *name);

/* An instruction's metadata of that kind. */
bool has_mark(Value instruction, const char *kind);
void set_mark(Value instruction, const char *kind, unsigned count, Value *operands);

Type scalar_type(Type type);
LLVMTypeKind element_kind(Value value); /* of a scalar, or of a vector's elements */
unsigned lane_count(Type type);
Type with_scalar_type(Type shape, Type scalar);
unsigned bit_width(Type type); /* of one element */
uint64_t size_in_memory(Type type);
unsigned alignment_in_memory(Type type);

/* Of a struct, array or vector. */
unsigned member_count(Type type);
Type member_type(Type type, unsigned index);
unsigned member_offset(Type type, unsigned index);

void add_attribute(Value function, const char *name, uint64_t value);
unsigned attribute_kind(const char *name);
bool has_attribute(Value function, const char *name);
LLVMAttributeRef parameter_attribute(Value function, unsigned index,
                                     const char *name); /* or NULL */

/* The type that a kernel argument holds by value, behind its pointer; else NULL. */
Type by_value_type(Value kernel, unsigned index);

const char *get_text_attribute(Value function, const char *name); /* "" when absent */
void set_text_attribute(Value function, const char *name, const char *text);

/* A number kept as a function attribute; 0 when absent. */
uint64_t get_number_attribute(Value function, const char *name);
void set_number_attribute(Value function, const char *name, uint64_t number);

/* "file:line", or without line tables the function and the instruction. To be freed. */
char *location_of(Value instruction);

/* Prints "file:line:column: KIND: TEXT", or as much of the place as is known. */
void print_at(Value instruction, const char *kind, const char *text);
_Noreturn void fail_at(Value instruction, const char *format, ...) PRINTF_LIKE(2);
