/* The library writes beside a trace that is not empty, so the last run's must go. */
#pragma once

#include <stdbool.h>

/* False, with a message, if the file is a program. */
bool old_trace_empty(const char *path);
