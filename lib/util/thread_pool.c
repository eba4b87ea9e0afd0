#include "util/thread_pool.h"

#include "util/backoff.h"
#include "util/cpu_count.h"
#include "util/options.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <string.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    /* More cost CPU time and make no copy faster. */
    DEFAULT_WORKER_COUNT = 9,
    MAX_WORKER_COUNT = 64,
    WAKE_FAN_OUT = 3,
    SPAWN_RETRY_INTERVAL_NS = 1000 * NS_PER_MS,
};

struct priority {
    int policy, nice;
};

/* Taken before pool_lock. Guards the two variables below, which change only with no worker alive.
 */
static pthread_mutex_t configuration_lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;
static struct priority worker_priority = {.policy = -1};
static struct cpu_mask worker_mask;

static pthread_mutex_t pool_lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;
static sem_t wakeups;
static TAILQ_HEAD(, pool_job) jobs = TAILQ_HEAD_INITIALIZER(jobs);
static pthread_t joinable[MAX_WORKER_COUNT];
static int joinable_count, sleeping_worker_count, worker_limit;
static atomic_int requested_worker_count; /* The sum over jobs. */
static atomic_int spinning_worker_count;  /* Includes workers that are waking or starting. */
static atomic_int started_worker_count;
static atomic_bool is_stopping;
static atomic_int_least64_t spawn_failure_ns; /* 0 if pthread_create has never failed. */

static void *run_worker(void *unused);

static bool may_spawn(void)
{
    return !spawn_failure_ns || clock_get_ns() - spawn_failure_ns > SPAWN_RETRY_INTERVAL_NS;
}

/* Counts a worker that started_worker_count and spinning_worker_count already include. */
static void spawn_worker(void)
{
    /* Blocking a synchronous signal would bypass crash reporters. */
    sigset_t blocked, previous;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);

    pthread_t worker;
    pthread_sigmask(SIG_SETMASK, &blocked, &previous);
    const bool is_created = may_spawn() && pthread_create(&worker, NULL, run_worker, NULL) == 0;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    if (is_created)
        pthread_setaffinity_np(worker, sizeof worker_mask.sets, worker_mask.sets);

    pthread_mutex_lock(&pool_lock);
    if (is_created) {
        joinable[joinable_count++] = worker;
    } else {
        spawn_failure_ns = clock_get_ns();
        started_worker_count--;
        spinning_worker_count--;
    }
    pthread_mutex_unlock(&pool_lock);
}

/* Wakes or starts up to max_count workers, if more are requested than are spinning. */
static void unlock_and_wake_workers(int max_count)
{
    const int missing = is_stopping ? 0 : requested_worker_count - spinning_worker_count;
    const int count = MAX(0, MIN(max_count, missing));
    int wake_count = MIN(count, sleeping_worker_count);
    int spawn_count =
        may_spawn() ? MIN(count - wake_count, worker_limit - started_worker_count) : 0;
    sleeping_worker_count -= wake_count;
    started_worker_count += spawn_count;
    spinning_worker_count += wake_count + spawn_count;
    pthread_mutex_unlock(&pool_lock);

    while (wake_count--)
        sem_post(&wakeups);
    while (spawn_count--)
        spawn_worker();
}

static void set_requested_count(struct pool_job *job, int count)
{
    if (job->requested_worker_count && !count)
        TAILQ_REMOVE(&jobs, job, link);
    else if (count && !job->requested_worker_count)
        TAILQ_INSERT_TAIL(&jobs, job, link);
    requested_worker_count += count - job->requested_worker_count;
    job->requested_worker_count = count;
}

/* Returns with pool_lock held, and returns NULL on timeout. Waking others is slow, so it precedes
 * joining the job, whose caller would have to wait for it. */
static struct pool_job *poll_for_job(void)
{
    const int64_t start_ns = clock_get_ns();
    for (;;) {
        bool timed_out = false;
        while (!timed_out && !requested_worker_count)
            timed_out = backoff_wait(start_ns, INT64_MAX) > WORKER_POLL_TIMEOUT_NS;
        pthread_mutex_lock(&pool_lock);
        if (requested_worker_count > spinning_worker_count) {
            unlock_and_wake_workers(WAKE_FAN_OUT);
            pthread_mutex_lock(&pool_lock);
        }
        if (requested_worker_count || timed_out)
            return TAILQ_FIRST(&jobs);
        pthread_mutex_unlock(&pool_lock);
    }
}

static void unlock_and_run(struct pool_job *job)
{
    job->active_worker_count++;
    set_requested_count(job, job->requested_worker_count - 1);
    pthread_mutex_unlock(&pool_lock);
    job->run(job);
    spinning_worker_count++;
    job->active_worker_count--;
}

static void unlock_and_sleep(void)
{
    sleeping_worker_count++;
    pthread_mutex_unlock(&pool_lock);
    TEMP_FAILURE_RETRY(sem_wait(&wakeups));
}

static void *run_worker(void *unused)
{
    pthread_setname_np(pthread_self(), "opencudart");
    for (;;) {
        struct pool_job *job = poll_for_job();
        spinning_worker_count--;
        if (is_stopping)
            break;
        if (job)
            unlock_and_run(job);
        else
            unlock_and_sleep();
    }
    pthread_mutex_unlock(&pool_lock);
    return unused;
}

/* With configuration_lock held. */
static void join_workers(void)
{
    pthread_mutex_lock(&pool_lock);
    is_stopping = true;
    for (; sleeping_worker_count; sleeping_worker_count--, spinning_worker_count++)
        sem_post(&wakeups);
    for (const int64_t start_ns = clock_get_ns(); started_worker_count;) {
        const pthread_t worker = joinable_count ? joinable[--joinable_count] : 0;
        pthread_mutex_unlock(&pool_lock);
        if (worker)
            WITHOUT_CANCELLATION(pthread_join(worker, NULL));
        else
            backoff_wait(start_ns, 0);
        pthread_mutex_lock(&pool_lock);
        started_worker_count -= !!worker;
    }
    is_stopping = false;
    pthread_mutex_unlock(&pool_lock);
}

void thread_pool_stop(void)
{
    pthread_mutex_lock(&configuration_lock);
    join_workers();
    pthread_mutex_unlock(&configuration_lock);
}

/* A thread_id of 0 is the caller. */
static struct priority get_priority(pid_t thread_id)
{
    return (struct priority){sched_getscheduler(thread_id),
                             getpriority(PRIO_PROCESS, (id_t)thread_id)};
}

static bool is_same_priority(struct priority a, struct priority b)
{
    return a.policy == b.policy && a.nice == b.nice;
}

/* With configuration_lock held. Replaces the workers if the main thread's scheduling changed. */
static bool configure_for(struct priority caller, const struct cpu_mask *mask)
{
    if (is_same_priority(caller, worker_priority) && !memcmp(mask, &worker_mask, sizeof *mask))
        return true;
    if (!is_same_priority(caller, get_priority(getpid())))
        return false;
    join_workers();
    worker_priority = caller;
    worker_mask = *mask;
    return true;
}

int thread_pool_get_capacity(void)
{
    struct cpu_mask mask;
    cpu_mask_get(&mask);
    const int configured =
        options.threads == OPTION_AUTOMATIC ? DEFAULT_WORKER_COUNT : options.threads;
    const int obtainable = may_spawn() ? MAX_WORKER_COUNT : started_worker_count;
    const int spare = cpu_mask_count_usable(&mask) - 1;
    const int capacity = MIN(MIN(configured, obtainable), spare);
    if (!capacity)
        return 0;

    const struct priority caller = get_priority(0);
    if (caller.policy != SCHED_OTHER && caller.policy != SCHED_BATCH && caller.policy != SCHED_IDLE)
        return 0;
    pthread_mutex_lock(&configuration_lock);
    const bool is_eligible = configure_for(caller, &mask);
    pthread_mutex_unlock(&configuration_lock);
    return is_eligible ? capacity : 0;
}

static void initialize_wakeups(void)
{
    sem_init(&wakeups, 0, 0);
}

/* One worker wakes the others, which keeps most system calls off the caller. */
void thread_pool_request_workers(struct pool_job *job, int worker_count)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, initialize_wakeups);
    pthread_mutex_lock(&pool_lock);
    worker_limit = MAX(worker_limit, worker_count);
    const int missing = worker_count - job->active_worker_count;
    set_requested_count(job, MAX(missing, 0));
    unlock_and_wake_workers(spinning_worker_count ? 0 : 1);
}

void thread_pool_wait_for_workers(struct pool_job *job)
{
    pthread_mutex_lock(&pool_lock);
    set_requested_count(job, 0);
    pthread_mutex_unlock(&pool_lock);
    for (const int64_t start_ns = clock_get_ns(); job->active_worker_count;)
        backoff_wait(start_ns, BACKOFF_SLEEP_AFTER_NS);
}
