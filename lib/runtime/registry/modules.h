/* The fat binaries that nvcc's code registers, and the kernels and variables in them. Registering
 * only records: a fat binary reaches the driver when something in it is first used. */
#pragma once

#include "runtime/registry/symbols.h"

/* Returns NULL if out of memory, which the other three functions accept. */
struct module *module_register(void *wrapper);
void module_add(struct module *module, enum symbol_kind kind, void *host, const char *name);
void module_complete(struct module *module);
void module_unregister(struct module *module);

/* Frees the registry's memory, if every module has been unregistered. */
void modules_free_if_empty(void);

/* Honours CUDA_MODULE_LOADING=EAGER. A module that fails to load says so when it is used. */
void modules_load_if_eager(void);

/* The first symbol that `matches` accepts, among those of loaded modules. */
struct symbol *symbol_search(bool (*matches)(const struct symbol *, const void *), const void *key);
