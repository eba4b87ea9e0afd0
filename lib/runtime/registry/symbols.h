/* Registered kernels and variables, and finding them by the addresses that programs use. */
#pragma once

#include "runtime/core/status.h"
#include "util/address_table.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/queue.h>

enum symbol_kind { SYMBOL_KERNEL, SYMBOL_VARIABLE, SYMBOL_MANAGED, SYMBOL_HOST };

/* A symbol's instance in one context. It has one for each context handle, renewed after a reset. */
struct binding {
    CUcontext context;
    atomic_ullong context_id;
    struct binding *next;
    union {
        struct {
            CUkernel kernel;
            CUfunction function;
            /* Its first attributes when it was bound. Only the constant ones are read. */
            int fixed[CU_FUNC_ATTRIBUTE_CLUSTER_SIZE_MUST_BE_SET + 1];
        };
        struct {
            CUdeviceptr address;
            size_t size;
        };
    };
};

struct symbol {
    const void *host; /* The address that the program passes. */
    const char *name;
    struct module *module;
    struct symbol *next;       /* In its module. */
    struct symbol *next_alias; /* At the same host address, in a module registered later. */
    enum symbol_kind kind;
    union {
        _Atomic(CUkernel) kernel;
        void **managed_pointer; /* Through which host code reads the variable. */
    };
    _Atomic(struct binding *) bindings;
};

struct module {
    void *wrapper; /* First, since nvcc's handle for a module is the address of this. */
    _Atomic(CUlibrary) library;
    pthread_mutex_t lock; /* Held while loading it, or binding one of its symbols. */
    struct symbol *symbols;
    CUlibraryHostUniversalFunctionAndDataTable host_tables;
    bool has_host_tables;
    bool is_complete;
    bool is_exiting;
    LIST_ENTRY(module) link;
};

/* Indexes symbol by `host`, or removes it if that is NULL. Returns false if out of memory.
 */
bool symbol_set_host_address(struct symbol *symbol, const void *host);

void symbols_remove_module(const struct module *module);

/* Requires the registry lock, and that no thread looks up a symbol. */
void symbols_free_tables(void);

extern struct address_table symbols_by_host;

/* Takes no lock. Null for an address that was not registered. */
static inline struct symbol *symbol_find(const void *host)
{
    return address_table_find(&symbols_by_host, host);
}

/* Records a kernel's handle. Returns false if out of memory. */
bool symbol_set_kernel(struct symbol *symbol, CUkernel kernel);

/* Takes no lock. Null for anything but a handle that symbol_set_kernel recorded. */
const void *kernel_find_host_address(const void *kernel);
