#include "runtime/registry/registry_lock.h"

#include "util/exit_detection.h"

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void acquire_lock(void)
{
    pthread_mutex_lock(&lock);
}

void registry_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

static void register_fork_handlers(void)
{
    pthread_atfork(acquire_lock, registry_unlock, registry_unlock);
}

void registry_lock(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, register_fork_handlers);
    acquire_lock();
}

void registry_detect_exit(bool *is_exiting)
{
    registry_lock();
    exit_detection_start(is_exiting);
    registry_unlock();
}
