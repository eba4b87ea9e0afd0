/* Loaded device code, and its launches. A library and its kernels belong to no context. A module
   and its functions are their instances in one context. */
#pragma once

#include "../memory/memory.h"
#include "../simt/simt.h"
#include "image.h"

enum { MAX_PARAMETER_BYTES = 32764 };

struct CUlib_st {
    struct object object;
    struct ptx_program *program;
    struct simt_program *code;
    char *missing_code; /* see struct source_list */
    CUkernel *kernels;  /* indexed as program->functions, and created on first use */
    struct variable_set *managed_variables;
    LIST_HEAD(, CUmod_st) modules;
    bool is_private; /* it exists only for the module that cuModuleLoad returned */
};

struct CUmod_st {
    struct object object;
    CUlibrary library;
    CUfunction *functions; /* indexed as program->functions, and created on first use */
    struct variable_set *variables;
    LIST_ENTRY(CUmod_st) link;
};

/* The attributes that the program has set. */
struct function_settings {
    int values[CU_FUNC_ATTRIBUTE_MAX];
    uint32_t is_set_mask;
};

struct CUkern_st {
    struct object object;
    CUlibrary library;
    const struct ptx_function *entry;
    struct simt_resources resources;
    bool is_decoded;
    struct function_settings *device_settings; /* one for each device */
};

/* What cuFuncSetBlockShape and cuParamSet* store for cuLaunchGrid. */
struct deprecated_launch_state {
    int block_size[3];
    unsigned shared_bytes;
    size_t parameter_bytes;
    char parameters[MAX_PARAMETER_BYTES];
};

struct CUfunc_st {
    struct object object;
    CUmodule module;
    CUkernel kernel;
    struct function_settings settings; /* these override the kernel's */
    struct deprecated_launch_state *deprecated_state;
};

/* A validated launch with a copy of its arguments. It is immutable, so queued work and graphs share
   it. */
struct launch {
    struct object object;
    CUfunction function;
    uint32_t grid_size[3], block_size[3];
    uint32_t shared_bytes;
    void **arguments; /* pointers into parameters */
    char *parameters;
    CUlaunchAttribute *attributes;
    unsigned attribute_count;
};

/* variables.c. The variables of a program, indexed as program->variables. */
struct variable_set {
    uint64_t *addresses;
    struct block **blocks; /* NULL for those that the set does not own */
    size_t count;
};
CUresult variables_create_managed(CUlibrary library);
CUresult variables_create_in_context(CUmodule module);
/* The addresses stay readable, for the kernels that are still queued. */
void variables_retire(struct variable_set *set);
void variables_free(struct variable_set *set);

/* variable_lookup.c */
CUresult variable_locate_in_module(CUdeviceptr *address, size_t *size, CUmodule module,
                                   const char *name);
CUresult variable_locate_managed(CUdeviceptr *address, size_t *size, CUlibrary library,
                                 const char *name);

/* library.c. The source is path if that is not NULL, and otherwise image. */
CUresult library_load(CUlibrary *out, const void *image, const char *path, unsigned option_count,
                      const CUjit_option *keys, void **values);
CUresult library_check_options(unsigned count, const CUlibraryOption *keys, void **values);
CUresult library_check(CUlibrary library);
/* The result for a name that the library lacks. It may be in code that the emulator cannot run. */
CUresult library_report_missing(CUlibrary library, const char *name);
CUresult library_get_kernel(CUkernel *out, CUlibrary library, const char *name);
unsigned library_count_kernels(CUlibrary library);
CUresult library_list_kernels(CUkernel *out, unsigned capacity, CUlibrary library);
CUresult kernel_check(CUkernel kernel);
CUresult kernel_get_parameter(CUkernel kernel, size_t index, size_t *offset, size_t *size);

/* module.c */
extern struct kind module_kind;
CUresult module_load(CUmodule *out, const void *image, const char *path, unsigned option_count,
                     const CUjit_option *keys, void **values);
CUresult module_check(CUmodule module);
CUresult module_unload(CUmodule module);
CUresult module_get_instance(CUmodule *out, CUlibrary library, CUcontext context);
CUresult module_locate_global(CUdeviceptr *address, size_t *size, CUlibrary library,
                              const char *name);
CUresult module_get_function(CUfunction *out, CUmodule module, const char *name);
CUresult module_list_functions(CUfunction *out, unsigned capacity, CUmodule module);
CUresult function_get_instance(CUfunction *out, CUkernel kernel, CUcontext context);
CUresult function_check(CUfunction function);
/* Also accepts a kernel, and replaces it with its function in context. */
CUresult function_resolve(CUfunction *function, CUcontext context);

/* linker.c */
CUresult linker_create(CUlinkState *out, unsigned option_count, const CUjit_option *keys,
                       void **values);
CUresult linker_check(CUlinkState state);
CUresult linker_add(CUlinkState state, CUjitInputType type, const void *image, size_t size,
                    const char *path);
CUresult linker_complete(CUlinkState state, void **image, size_t *size);

/* function_attributes.c */
int function_get_value(CUfunction function, CUfunction_attribute attribute);
CUresult function_get_attribute(int *out, CUfunction_attribute attribute, CUfunction function);
CUresult function_set_attribute(CUfunction function, CUfunction_attribute attribute, int value);
CUresult kernel_get_attribute(int *out, CUfunction_attribute attribute, CUkernel kernel,
                              CUdevice device);
CUresult kernel_set_attribute(CUfunction_attribute attribute, int value, CUkernel kernel,
                              CUdevice device);

/* occupancy.c */
int occupancy_count_blocks(CUfunction function, int thread_count, size_t dynamic_shared_bytes);
CUresult occupancy_get_max_blocks(int *out, CUfunction function, int thread_count,
                                  size_t dynamic_shared_bytes, unsigned flags);
CUresult occupancy_get_best_block(int *block_count, int *thread_count, CUfunction function,
                                  CUoccupancyB2DSize get_shared_bytes, size_t dynamic_shared_bytes,
                                  int max_thread_count, unsigned flags);
CUresult occupancy_get_available_shared(size_t *out, CUfunction function, int block_count,
                                        int thread_count);

/* launch.c. The caller of the first two must release the launch. */
CUresult launch_create(struct launch **out, CUfunction function, const CUlaunchConfig *config,
                       void **arguments, void **extra);
CUresult launch_copy_with_attributes(struct launch **out, const struct launch *launch,
                                     CUlaunchAttribute *attributes, unsigned attribute_count);
bool launch_is_cooperative(const struct launch *launch);
int launch_count_resident_blocks(const struct launch *launch);

/* launch_attributes.c */
/* Checks the attributes, and that the emulator can run the function. */
CUresult launch_check_runnable(const struct launch *launch);

/* execution.c */
/* Decodes the function on first use. One that cannot run fails its context and the process. */
CUresult execution_check_function(CUfunction function);
struct job execution_make_job(struct launch *launch);

/* heap.c. The heap of kernels' malloc. Only the last function needs the lock. */
uint64_t heap_allocate(CUcontext context, uint64_t size);
bool heap_free(CUcontext context, uint64_t address);
bool heap_find_region(CUcontext context, uint64_t address, struct simt_region *region);
/* Returns false if address is outside the heap. */
bool heap_describe_address(char *text, size_t text_size, CUcontext context, uint64_t address);
void heap_release(CUcontext context);
