#include "util/sigpipe.h"

#include <errno.h>
#include <pthread.h>

static sigset_t make_sigpipe_set(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGPIPE);
    return signals;
}

sigset_t sigpipe_block(void)
{
    sigset_t signals = make_sigpipe_set(), saved_mask;
    pthread_sigmask(SIG_BLOCK, &signals, &saved_mask);
    return saved_mask;
}

void sigpipe_restore(const sigset_t *saved_mask, bool discard)
{
    const int saved_errno = errno;
    const sigset_t signals = make_sigpipe_set();
    if (discard)
        sigtimedwait(&signals, NULL, &(struct timespec){0});
    pthread_sigmask(SIG_SETMASK, saved_mask, NULL);
    errno = saved_errno;
}
