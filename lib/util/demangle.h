/* C++ names as they are written in source code. */
#pragma once

#include "util/strbuf.h"

/* Returns the name with its template arguments and parameters if the process has loaded a C++
 * runtime, and otherwise without them. The caller frees it. Returns null if allocation fails. */
char *demangle_symbol(const char *name);

/* Appends the qualified name alone, such as "solver::scale". */
void demangle_append_name(struct strbuf *buffer, const char *name);
