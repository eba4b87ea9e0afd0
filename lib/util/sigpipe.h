/* A write to a pipe with no reader raises SIGPIPE, which would terminate the program. */
#pragma once

#include <signal.h>
#include <stdbool.h>

/* Returns the thread's previous signal mask. */
sigset_t sigpipe_block(void);

/* Restores saved_mask, after consuming a pending SIGPIPE if discard is set. Preserves errno. */
void sigpipe_restore(const sigset_t *saved_mask, bool discard);
