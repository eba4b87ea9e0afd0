/* Passes a module to the driver, with the host's variables and tables that its code refers to. */
#pragma once

#include "runtime/registry/symbols.h"

cudaError_t module_link(const struct module *module, CUlibrary *library);
