/* Formats a call's arguments and result, by their types and roles. */
#pragma once

#include "observe/event/call.h"

/* Selects each parameter's decoder. Pointers are dereferenced only if returns_status is set. */
void arguments_prepare(struct function *function, bool returns_status);

/* Appends `size=16, flags=0x1`, or the members of a JSON object. */
void arguments_append_all(struct strbuf *buffer, const struct call *call);

/* Appends ` = cudaSuccess`, or one more member, unless the function returns void. */
void arguments_append_result(struct strbuf *buffer, const struct call *call);
