/* What the parts of the launch client share. */
#pragma once

#include "lib/memory.h"

#include <CL/cl.h>

enum { DIMENSIONS = 3 };

typedef enum { SIGNED, UNSIGNED, FLOATING } Kind;

typedef struct {
    const char *name;
    Kind kind;
    size_t size;
} Type;

typedef struct {
    cl_image_format format;
    cl_image_desc shape;
    cl_mem_flags flags;
    size_t region[DIMENSIONS];
} Image;

/* Scalars of one type. The bytes of a buffer, which may be an image, are what the device held after
 * the last launch. */
typedef struct {
    const char *name;
    const Type *type;
    size_t count;
    uint8_t *bytes;
    bool is_buffer;
    const Image *image;
    cl_mem memory;
} Value;

typedef struct {
    cl_addressing_mode addressing;
    cl_filter_mode filter;
    cl_bool is_normalized;
} Sampler;

typedef struct {
    Value *value; /* NULL for a sampler, local memory and a null pointer */
    Sampler sampler;
    size_t local_bytes;   /* of local memory */
    size_t origin;        /* of a sub-buffer */
    const char *expected; /* a fill that the buffer must equal afterwards */
} Argument;

typedef LIST(char *) Words;

typedef struct {
    const char *kernel;
    cl_uint dimensions;
    size_t global[DIMENSIONS], local[DIMENSIONS], offset[DIMENSIONS];
    char *changes;
    Words tolerances;
    LIST(Argument) arguments;
} Launch;

typedef struct {
    char *text;
    const char *place; /* "file:line", or NULL for the command line */
} Line;

typedef LIST(Line) Lines;

typedef struct {
    char *options;
    Lines lines; /* each starts with its keyword */
} Script;

/* text.c */

/* The rest of `text` after `prefix`, or NULL. */
char *after(const char *text, const char *prefix);

/* Ends `text` at the first `separator` and returns what follows, or NULL. */
char *cut(char *text, char separator);

Words split(const char *text, const char *separators);
uint64_t parse_integer(const char *text);
double parse_real(const char *text);
const char *parameter(const Words *parameters, size_t i, const char *otherwise);

/* value.c */

/* The text tells all values apart, except that every NaN is alike. */
char *scalar_text(const Value *value, size_t i);

/* A value's numbers depend on its name alone, so editing one launch changes no other. */
uint64_t seed_of(const char *name);

void fill_value(Value *value, const char *text, uint64_t *state);
size_t size_of(const Value *value);

/* TYPE[WIDTH], then [COUNT] for a buffer or {COUNT} for an array by value, then :FILL. */
Value *parse_value(const char *name, const char *word, uint64_t *state);

/* OFFSET=VALUE, or OFFSET/STRIDE=VALUE for that field of every element. */
void set_field(Value *value, char *word);

/* image.c */

/* sampler(ADDRESSING,FILTER[,NORMALIZED]) */
Sampler parse_sampler(const char *word);

/* SHAPE(ORDER,CHANNEL_TYPE,SIZE...), then :FILL. */
Value *parse_image(const char *name, char *word, uint64_t *state);

/* line.c */

void parse_words(Launch *launch, const char *text, size_t depth);
void define_macro(const char *name, const char *text);

/* script.c */

/* Adds the file's options, and its other lines that have a keyword. */
void read_script(Script *script, const char *path, bool skip_launches);

/* Returns whether it launched a kernel. `only` names the one to launch, or is NULL. */
bool run_script(const Script *script, const char *only);

/* results.c */

/* Prints the buffers that change, and fails unless they are as the launch states. */
void run_launch(Launch *launch);

/* device.c */

/* For the first GPU, or else the first device. */
void build_program(const char *path, const char *options);

void execute(const Launch *launch);

/* Returns whether the device has changed the buffer. */
bool download(Value *value);
