#include "runtime/core/thread_state.h"

/* LeakSanitizer misreads the bounds of a less aligned block in a library that dlopen loaded. */
_Alignas(32) _Thread_local struct thread thread;
