/* The exports that have been called. */
#pragma once

#include "observe/event/call.h"

/* Creates the record at the first call. Returns null if allocation fails. */
struct function *functions_get(const struct signature *signature,
                               const struct front_end *front_end);

/* Returns the head of the list of all records. */
struct function *functions_get_all(void);

void functions_reset_after_fork(void);
