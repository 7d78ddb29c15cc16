/* An OpenCL loader layer that makes genpipe the kernel compiler of Intel's runtime.
 *
 * The program's handle is the runtime's own source program, which is never built. A build runs
 * `genpipe cc` and loads the result as a second, hidden program; kernels come from that one. A
 * program made of SPIR-V, of objects or by linking has a handle with no source in it.
 *
 * This code lives in somebody else's process: it may be called from any thread, and it must return
 * errors, so it uses none of lib's functions that exit. */
#pragma once

#include "lib/device.h"
#include "lib/memory.h"

#include <CL/cl_layer.h>

typedef struct {
    unsigned char *data;
    size_t size;
} Blob;

/* layer.c */

/* The next layer, or the loader's way to the runtime. */
extern const cl_icd_dispatch *runtime;

/* Where the result of a clGet*Info call goes. */
typedef struct {
    size_t room;
    void *value;
    size_t *size;
} Reply;

cl_int reply_bytes(Reply reply, const void *data, size_t size);
cl_int reply_text(Reply reply, const char *text);
cl_int reply_uint(Reply reply, cl_uint number);

/* Ends a call that creates an object, without one. */
void *no_object(cl_int *status, cl_int error);

/* Returns `error`, and says why on stderr: for the calls that have no build log. */
cl_int refuse(cl_int error, const char *format, ...) PRINTF_LIKE(2);

/* Its data is NULL on failure, and otherwise followed by a NUL. */
Blob copy_blob(const void *data, size_t size);

/* Each of these puts its file's entry points in the table. */
void install_arguments(cl_icd_dispatch *table);
void install_binaries(cl_icd_dispatch *table);
void install_compiles(cl_icd_dispatch *table);
void install_devices(cl_icd_dispatch *table);
void install_il(cl_icd_dispatch *table);
void install_kernels(cl_icd_dispatch *table);
void install_links(cl_icd_dispatch *table);
void install_programs(cl_icd_dispatch *table);
void install_queries(cl_icd_dispatch *table);

/* device.c */

/* What we compile for to run on `device`, or NULL. */
const Device *target_of(cl_device_id device);

bool includes(const cl_device_id *devices, cl_uint count, cl_device_id device);

/* options.c */

/* The words of a build option string, ended by NULL; one free() releases them all. */
char **split_options(const char *options, size_t *count);

/* compiler.c */

/* One device's share of a program. It owns its strings, which may be NULL, and its blobs. */
typedef struct {
    cl_device_id device;
    cl_build_status status;
    char *options, *log;
    Blob binary;
    cl_program_binary_type type;
    Blob given; /* the object or library that the program was created with */
} Build;

/* Called once, before the application can change its working folder. */
void find_compiler(void);

/* A command line of genpipe; all zeroes is an empty one. Running it releases it. */
typedef struct {
    char **words;
    int *files; /* for each word: the descriptor that it names, or 0 */
    size_t count;
    bool has_failed;
} Call;

void add_word(Call *call, const char *word);

/* Adds a path at which the command can read `content`. */
void add_file(Call *call, Blob content);

/* Appends the command's messages to the build's log, and makes its output the build's binary, which
 * must be a zebin if `type` is an executable's and bitcode if not. */
cl_int run_call(Call *call, Blob input, Build *build, cl_program_binary_type type);

/* Starts a `genpipe cc` for the build's device. */
cl_int start_cc(Call *call, Build *build);

/* Has it compile `input`, and runs it. */
cl_int finish_cc(Call *call, Blob input, Build *build, cl_program_binary_type type);

void append_log(Build *build, const char *format, ...) PRINTF_LIKE(2);

/* Forgets all but the device and what was given. */
void clear_build(Build *build);

/* binary.c */

enum {
    NEEDS_LARGE_BUFFERS = 1 << 0,
    REFUSES_LINK_OPTIONS = 1 << 1, /* a library without -enable-link-options */
};

/* The binary of a compiled object or a library: this, then bitcode. The first five fields are
 * LLVM's bitcode wrapper, so LLVM's tools and ours read it as it is. */
typedef struct {
    uint32_t magic, version, offset, size, product_family;
    char tag[sizeof "genpipe"];
    uint32_t type, flags;
} ObjectHeader;

/* Puts a header before the bitcode that is the build's binary. */
cl_int wrap_object(Build *build, uint32_t flags);

/* All zeroes if `binary` is no object or library. */
ObjectHeader object_header(Blob binary);

/* zebin.c */

/* The text of .ze_info; empty if `binary` is no zebin. */
Blob zebin_metadata(Blob binary);

/* Whether the runtime will load `binary` as it is, with nothing to hand to IGC. */
bool is_native_zebin(Blob binary);

/* program.c */

typedef enum { FROM_SOURCE, FROM_IL, FROM_OBJECTS, FROM_LINK } Origin;

/* Programs made from executable binaries are the runtime's affair; these are all the others. */
typedef struct Program {
    struct Program *next;
    cl_program handle;
    Origin origin;
    Blob il, specialized_il;
    cl_program executable;    /* NULL until a build succeeds */
    size_t references;        /* to `handle`, those held for kernels included */
    size_t kernel_references; /* one for each reference to a kernel of `executable` */
    bool is_building;
    cl_uint device_count;
    Build builds[];
} Program;

/* A program with no source, for those devices of the context, or with NULL for all. The caller may
 * fill it in without the lock, until it gives out the handle. */
Program *create_program(Origin origin, cl_context context, cl_uint count,
                        const cl_device_id *devices, cl_int *status);

/* The error for a program that we do not list, where it cannot take part. */
cl_int unlisted_error(cl_program handle);

/* One lock guards the list of programs and all their fields. */
void lock_programs(void);
void unlock_programs(void);

/* With the lock held. Each gives NULL if there is none. */
Program *find_program(cl_program handle);
Program *find_program_of_kernel(cl_kernel kernel);
Build *find_build(Program *program, cl_device_id device);
cl_int retain_program(Program *program);

/* Without the lock, because it may run the application's callbacks. */
cl_int release_program(cl_program handle);

/* build.c */

typedef void(CL_CALLBACK *BuildCallback)(cl_program, void *);

typedef struct BuildRequest {
    cl_program handle;
    cl_uint device_count;
    const cl_device_id *devices; /* NULL for all the program's */
    const char *options;
    BuildCallback callback;
    void *user_data;
    unsigned origins; /* a bit for each that the program may have */
    cl_int (*step)(const struct BuildRequest *request, Build *build);
    cl_uint input_count; /* of headers, or of programs to link */
    const cl_program *inputs;
    const char **input_names;
} BuildRequest;

/* Makes a build for each device with `step`, and records the outcome in the program. */
cl_int run_build(const BuildRequest *request);

/* Every step fails with clBuildProgram's errors; this gives another call's in their place. */
cl_int rename_error(cl_int status, cl_int bad_options, cl_int failure);

/* link.c */

/* Links the object or library that the build was given, alone. */
cl_int link_given(Build *build);
