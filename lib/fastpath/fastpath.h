/* The fast paths, as layers over the driver's dispatch tables. */
#pragma once

#include "fastpath/copy_outcome.h"

#include <stdbool.h>

/* What the interposer exports under this name, for a runtime that calls the driver through it. */
#define FASTPATH_INTERFACE_SYMBOL "opencudart_interposer"
struct fastpath_interface {
    struct copy_outcome (*take_copy_outcome)(void);
};

/* Replaces entries of driver and driver_per_thread, as the options say. Call it once, after
 * driver_bind. sees_every_call states that no caller in the process can bypass these tables. */
void fastpath_install(bool sees_every_call);

/* The same in two halves, so that a call passes through each layer once. The interposer installs
 * staged copies and large pinned blocks, and a runtime above it installs the block cache. */
void fastpath_install_transfers(bool sees_every_call);
void fastpath_install_above(const struct fastpath_interface *interposer);

/* Releases the threads and the memory that no call is using, before this code is unloaded. */
void fastpath_shut_down(void);
