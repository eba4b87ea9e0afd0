/* Detects tools that report every failed driver call as an error of the program. */
#pragma once

#include <stdbool.h>

bool is_under_compute_sanitizer(void);
bool is_under_debugger(void);
