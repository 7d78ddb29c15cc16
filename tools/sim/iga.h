/* The part of libiga64's "kernel view" that we call. Debian ships no header for it; the numbers
 * here and in instruction.h are those of IGC 1.0.12504. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct KernelView KernelView;

enum { IGA_DIRECT = 1, IGA_MACRO = 2, IGA_INDIRECT = 3, IGA_IMMEDIATE = 4, IGA_LABEL = 5 };
enum { IGA_ABSOLUTE = 1, IGA_NEGATE = 2 };
enum { IGA_ACCUMULATOR_WRITE = 0, IGA_ATOMIC = 1, IGA_END_OF_THREAD = 4, IGA_WHOLE_OFFSET = 12 };
enum { IGA_INFERRED_PIPE = 1, IGA_ALL_PIPES, IGA_FLOAT_PIPE, IGA_INTEGER_PIPE };
enum { IGA_VXH = 31, IGA_NO_VERTICAL = 63, IGA_NO_WIDTH = 31, IGA_NO_REGISTER = 0xff };

typedef struct {
    uint32_t pipe, token_use, distance, token, special;
} IgaScoreboard;

KernelView *kv_create(uint32_t platform, const void *bytes, size_t size, int *status, char *errors,
                      size_t errors_size, uint32_t scoreboard_mode);
void kv_delete(KernelView *view);

#define AT const KernelView *view, int32_t offset

int32_t kv_get_inst_size(AT);
uint32_t kv_get_opcode(AT);
int kv_get_subfunction(AT, uint32_t *function);
bool kv_has_inst_opt(AT, uint32_t option);
uint32_t kv_get_inst_targets(AT, int32_t *targets);
size_t kv_get_inst_syntax(AT, char *text, size_t size, uint32_t options,
                          const char *(*name_label)(int32_t, void *), void *context);
bool kv_get_swsb_info(AT, uint32_t mode, IgaScoreboard *scoreboard);

uint32_t kv_get_execution_size(AT);
uint32_t kv_get_channel_offset(AT);
uint32_t kv_get_mask_control(AT);
uint32_t kv_get_predicate(AT);
uint32_t kv_get_is_inverse_predicate(AT);
uint32_t kv_get_flag_modifier(AT);
int32_t kv_get_flag_register(AT);
int32_t kv_get_flag_sub_register(AT);

uint32_t kv_get_send_descs(AT, uint32_t *extended, uint32_t *descriptor);
void kv_get_send_indirect_descs(AT, uint8_t *extended_register, uint8_t *extended_subregister,
                                uint8_t *descriptor_register, uint8_t *descriptor_subregister);
uint32_t kv_get_message_len(AT, uint32_t *first, uint32_t *second, uint32_t *response);

int32_t kv_get_has_destination(AT);
uint32_t kv_get_destination_register_kind(AT);
uint32_t kv_get_destination_register_type(AT);
uint32_t kv_get_destination_data_type(AT);
uint32_t kv_get_destination_modifier(AT);
int32_t kv_get_destination_register(AT);
int32_t kv_get_destination_sub_register(AT);
int32_t kv_get_destination_region(AT, uint32_t *horizontal);
int32_t kv_get_destination_indirect_imm_off(AT, int16_t *displacement);
int32_t kv_get_destination_mme_number(AT, int16_t *number);

int32_t kv_get_number_sources(AT);
uint32_t kv_get_source_register_kind(AT, uint32_t source);
uint32_t kv_get_source_register_type(AT, uint32_t source);
uint32_t kv_get_source_data_type(AT, uint32_t source);
uint32_t kv_get_source_modifier(AT, uint32_t source);
int32_t kv_get_source_register(AT, uint32_t source);
int32_t kv_get_source_sub_register(AT, uint32_t source);
int32_t kv_is_source_vector(AT, uint32_t source);
int32_t kv_get_source_region(AT, uint32_t source, uint32_t *vertical, uint32_t *width,
                             uint32_t *horizontal);
int32_t kv_get_source_immediate(AT, uint32_t source, uint64_t *value);
int32_t kv_get_source_indirect_imm_off(AT, uint32_t source, int16_t *displacement);
int32_t kv_get_source_mme_number(AT, uint32_t source, int16_t *number);

#undef AT
