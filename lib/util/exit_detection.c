#include "util/exit_detection.h"

/* The C++ ABI's exit handlers. Unlike those of atexit, dlclose does not run one that has its own
 * owner. */
int __cxa_atexit(void (*handler)(void *), void *argument, void *owner);
void __cxa_finalize(void *owner);

static void set_flag(void *is_exiting)
{
    *(bool *)is_exiting = true;
}

void exit_detection_start(bool *is_exiting)
{
    __cxa_atexit(set_flag, is_exiting, is_exiting);
}

void exit_detection_stop(bool *is_exiting)
{
    __cxa_finalize(is_exiting);
}
