/* Guards the lists of modules, writes to the tables of symbols, and our exit handlers. No other
 * lock of ours is taken while it is held.
 *
 * A fork waits for it, since a child still registers and unregisters as it opens libraries and as
 * it exits. */
#pragma once

#include <stdbool.h>

void registry_lock(void);
void registry_unlock(void);

/* Calls exit_detection_start with the lock held: a fork during it would leave the child unable to
 * exit. */
void registry_detect_exit(bool *is_exiting);
