/* Maps between a function's name in source code and the exports that a call of it can reach. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Returns the length of export_name without _v2, _ptsz and similar suffixes. */
size_t function_name_get_stem_length(const char *export_name);

bool function_name_resolves_to(const char *source_name, const char *export_name);
