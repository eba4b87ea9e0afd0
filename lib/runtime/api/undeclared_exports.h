/* Hidden exports that nvcc never calls, and that no header of the Toolkit declares. */
#pragma once

#include "runtime/core/status.h"

/* Makes a module's undefined variable `name` stand for the host's. LLVM's Flang calls this. */
void host_variable_register(void **module, const char *name, char *host, size_t size);

/* Names the host's tables of the functions and data whose addresses a module shares with it. */
void unified_table_register(void **module, void *functions, size_t functions_size, void *data,
                            size_t data_size);

/* For Windows. NVIDIA's also returns NULL on Linux. */
void *runtime_function_find(const char *name);
