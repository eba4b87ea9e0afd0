/* How a trace formats the runtime's types. */
#pragma once

#include "observe/event/front_end.h"
#include "runtime/registry/symbols.h"

extern const struct decoder runtime_decoders[];
extern const struct enumerator runtime_enumerators[];

void format_symbol(struct strbuf *buffer, const void *value);

/* Accepts a host address, a CUkernel or a CUfunction. Returns null if it is not registered. */
struct symbol *find_symbol_by_handle(const void *handle);
