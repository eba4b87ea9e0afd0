/* Every queued item has an idle worker, so a host function or a kernel that blocks delays only its
   own stream. */
#include "workers.h"

#include <signal.h>

enum { MAX_IDLE_WORKER_COUNT = 4 };

static TAILQ_HEAD(, work_item) queue = TAILQ_HEAD_INITIALIZER(queue);
static pthread_cond_t item_queued = PTHREAD_COND_INITIALIZER;
static unsigned idle_worker_count;
static bool is_started;

static void wake_worker(void);

bool workers_cancel(struct work_item *item)
{
    if (!item->is_queued)
        return false;
    TAILQ_REMOVE(&queue, item, link);
    item->is_queued = false;
    return true;
}

static void run_next_item(void)
{
    while (TAILQ_EMPTY(&queue))
        pthread_cond_wait(&item_queued, &global_lock);
    struct work_item *item = TAILQ_FIRST(&queue);
    workers_cancel(item);
    idle_worker_count--;
    if (!TAILQ_EMPTY(&queue))
        wake_worker();
    item->run(item->argument);
    idle_worker_count++;
    item->finish(item->argument);
}

static void *run_worker(void *unused)
{
    this_thread.is_worker = true;
    pthread_mutex_lock(&global_lock);
    do
        run_next_item();
    while (idle_worker_count <= MAX_IDLE_WORKER_COUNT || !TAILQ_EMPTY(&queue));
    idle_worker_count--;
    pthread_mutex_unlock(&global_lock);
    return unused;
}

/* Workers block asynchronous signals, which belong to the program's threads. */
static bool spawn_worker(void)
{
    static const int synchronous_signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
    sigset_t blocked, previous;
    pthread_t thread;
    sigfillset(&blocked);
    for (size_t i = 0; i < COUNT_OF(synchronous_signals); i++)
        sigdelset(&blocked, synchronous_signals[i]);
    pthread_sigmask(SIG_SETMASK, &blocked, &previous);
    const bool is_created = pthread_create(&thread, NULL, run_worker, NULL) == 0;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    if (is_created)
        pthread_detach(thread);
    idle_worker_count += is_created;
    return is_created;
}

/* If pthread_create fails, the item waits for a busy worker. */
static void wake_worker(void)
{
    if (idle_worker_count)
        pthread_cond_signal(&item_queued);
    else
        spawn_worker();
}

CUresult workers_ensure(void)
{
    is_started = is_started || spawn_worker();
    return UNLESS(is_started, CUDA_ERROR_OPERATING_SYSTEM);
}

void workers_submit(struct work_item *item)
{
    TAILQ_INSERT_TAIL(&queue, item, link);
    item->is_queued = true;
    wake_worker();
}
