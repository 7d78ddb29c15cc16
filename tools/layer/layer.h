/* An OpenCL loader layer that makes genpipe the kernel compiler of Intel's runtime.
 *
 * The program's handle is the runtime's own source program, which is never built. A build runs
 * `genpipe cc` and loads the result as a second, hidden program; kernels come from that one.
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

/* Each of these puts its file's entry points in the table. */
void install_arguments(cl_icd_dispatch *table);
void install_builds(cl_icd_dispatch *table);
void install_devices(cl_icd_dispatch *table);
void install_kernels(cl_icd_dispatch *table);
void install_programs(cl_icd_dispatch *table);
void install_queries(cl_icd_dispatch *table);
void install_refusals(cl_icd_dispatch *table);

/* device.c */

/* What we compile for to run on `device`, or NULL. */
const Device *target_of(cl_device_id device);

/* options.c */

/* The words of a build option string, ended by NULL; one free() releases them all. */
char **split_options(const char *options, size_t *count);

/* compiler.c */

/* One device's share of a program. It owns its strings, which may be NULL, and its binary. */
typedef struct {
    cl_device_id device;
    cl_build_status status;
    char *options, *log;
    Blob binary;
} Build;

/* Called once, before the application can change its working folder. */
void find_compiler(void);

/* Fills in the build's log and binary, from its device and options. */
cl_int compile(Build *build, Blob source);

void append_log(Build *build, const char *format, ...) PRINTF_LIKE(2);
void clear_build(Build *build);

/* zebin.c */

/* The text of .ze_info; empty if `binary` is no zebin. */
Blob zebin_metadata(Blob binary);

/* Whether the runtime will load `binary` as it is, with nothing to hand to IGC. */
bool is_native_zebin(Blob binary);

/* program.c */

/* A program made from source. Programs made from binaries are the runtime's affair. */
typedef struct Program {
    struct Program *next;
    cl_program handle;
    cl_program executable;    /* NULL until a build succeeds */
    size_t references;        /* to `handle`, those held for kernels included */
    size_t kernel_references; /* one for each reference to a kernel of `executable` */
    bool is_building;
    cl_uint device_count;
    Build builds[];
} Program;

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

typedef struct {
    cl_program handle;
    cl_uint device_count;
    const cl_device_id *devices; /* NULL for all the program's */
    const char *options;
    BuildCallback callback;
    void *user_data;
} BuildRequest;

/* Makes a build for each device with `step`, and records the outcome in the program. */
cl_int run_build(const BuildRequest *request, cl_int (*step)(Build *build, Blob source));
