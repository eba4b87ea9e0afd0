/* Loads a module into the driver when one of its symbols is first used. */
#pragma once

#include "runtime/registry/symbols.h"

/* Does nothing the second time. */
cudaError_t module_load(struct module *module);

void module_unload(struct module *module);
