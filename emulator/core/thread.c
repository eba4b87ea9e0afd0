/* What belongs to one thread, and the lock that all of them share. */
#include "core.h"

pthread_mutex_t global_lock = PTHREAD_MUTEX_INITIALIZER;

/* GCC 12's LeakSanitizer crashes on a loaded library's thread storage that starts 16 bytes into a
   page. This alignment rules that out. */
_Alignas(32) _Thread_local struct thread_state this_thread;

static pthread_key_t exit_key;

CUresult threads_initialize(void (*end_thread)(void *))
{
    return UNLESS(pthread_key_create(&exit_key, end_thread) == 0, CUDA_ERROR_OPERATING_SYSTEM);
}

CUresult thread_register(void)
{
    if (!this_thread.id)
        this_thread.id = object_allocate_id();
    return UNLESS(pthread_setspecific(exit_key, &this_thread) == 0, CUDA_ERROR_OUT_OF_MEMORY);
}
