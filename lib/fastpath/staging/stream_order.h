/* Orders a staged copy after its stream's earlier work, implicit dependencies included. Both
 * functions return false if a driver call fails. */
#pragma once

#include "driver/driver.h"

bool stream_order_is_idle(CUstream stream);

/* Does not wait for work that other threads submit meanwhile. */
bool stream_order_wait(CUstream stream, bool has_blocking_sync);
