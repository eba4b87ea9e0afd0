/* The process-wide state that context/startup.c sets. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

extern atomic_bool runtime_running;

/* 0 until the runtime has started. A forked child keeps its parent's count. */
extern atomic_int runtime_device_count;

/* Whether a debugger or sanitizer would report our failing driver calls. */
extern bool runtime_is_debugged;

/* Whether this process was forked from one that had started the runtime. */
extern bool runtime_is_forked;
