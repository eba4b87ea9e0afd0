#include "exit_status.h"

#include "util/log.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

/* A forked child inherits the exit handler, but not the failure. */
static _Atomic pid_t failed_process;

/* glibc continues with the remaining exit handlers, and flushes every stream. */
static void replace_status(int status, void *argument)
{
    const int replacement = (int)(intptr_t)argument;
    if ((status & 0xff) || failed_process != getpid())
        return;
    if (replacement == EXIT_STATUS_UNSUPPORTED)
        log_message("exit status %d replaces 0, because the emulator could not run part of %s; "
                    "--emulate-strict=0 turns this off",
                    replacement, program_invocation_short_name);
    else
        log_message("exit status %d replaces 0, because --sanitize found defects in %s",
                    replacement, program_invocation_short_name);
    exit(replacement);
}

void exit_status_override(enum exit_status status)
{
    if (atomic_exchange(&failed_process, getpid()) != getpid())
        on_exit(replace_status, (void *)(intptr_t)status);
}
