/* The report of resources that were never released. */
#pragma once

#include <stdbool.h>

/* Returns whether there is a leak that is not suppressed. */
bool leaks_print_report(void);
