/* Tells exit from dlclose, in code that runs for both. */
#pragma once

#include <stdbool.h>

/* From now on, exit sets *is_exiting before it runs any earlier handler or any destructor. A call
 * before main, from a library that the program links to, comes too early to precede destructors. */
void exit_detection_start(bool *is_exiting);

/* Must be called before *is_exiting or this code is unloaded. It sets *is_exiting. */
void exit_detection_stop(bool *is_exiting);
