/* Formats kernels and variables by name. Demangling is slow, so the names are cached. */
#pragma once

#include "util/strbuf.h"

/* Appends the demangled name of the symbol that handle identifies, or handle itself if mangled_name
 * is null. */
void symbol_names_append(struct strbuf *buffer, const void *handle, const char *mangled_name);
