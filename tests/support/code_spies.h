/* Counts the runtime's calls that load and launch device code. The emulator still runs them. */
#pragma once

#include <stdatomic.h>

extern atomic_int loaded_library_count, launch_count, rejected_launch_count;

/* If set, each cuLibraryLoadData calls this first. */
extern void (*_Atomic library_load_hook)(void);
