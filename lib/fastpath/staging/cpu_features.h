/* The CPU features that staged copies depend on. */
#pragma once

#include <stdbool.h>

bool cpu_has_cldemote(void);

/* Whether the calling thread may have access to a protection key that a worker lacks. */
bool cpu_may_use_protection_keys(void);
