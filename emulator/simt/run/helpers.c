#include "helpers.h"

#include "util/cpu_count.h"

#include <pthread.h>
#include <signal.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t job_posted = PTHREAD_COND_INITIALIZER,
                      helper_finished = PTHREAD_COND_INITIALIZER;
static TAILQ_HEAD(, helper_job) open_jobs = TAILQ_HEAD_INITIALIZER(open_jobs);
static unsigned thread_count, cpu_count;

static _Noreturn void *run_helper(void *unused)
{
    (void)unused;
    pthread_mutex_lock(&lock);
    for (;;) {
        while (TAILQ_EMPTY(&open_jobs))
            pthread_cond_wait(&job_posted, &lock);
        struct helper_job *job = TAILQ_FIRST(&open_jobs);
        if (!--job->open_count)
            TAILQ_REMOVE(&open_jobs, job, link);
        job->running_count++;
        pthread_mutex_unlock(&lock);
        job->run(job->argument);
        pthread_mutex_lock(&lock);
        if (!--job->running_count)
            pthread_cond_broadcast(&helper_finished);
    }
}

/* The program's signals are for its own threads. */
static bool spawn_helper(void)
{
    sigset_t blocked, previous;
    pthread_t thread;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    pthread_sigmask(SIG_SETMASK, &blocked, &previous);
    const bool is_spawned = pthread_create(&thread, NULL, run_helper, NULL) == 0;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    if (is_spawned)
        pthread_detach(thread);
    return is_spawned;
}

void helpers_post_job(struct helper_job *job)
{
    pthread_mutex_lock(&lock);
    if (!cpu_count)
        cpu_count = (unsigned)cpu_count_usable();
    if (job->open_count > cpu_count - 1)
        job->open_count = cpu_count - 1;
    while (thread_count < job->open_count && spawn_helper())
        thread_count++;
    if (job->open_count)
        TAILQ_INSERT_TAIL(&open_jobs, job, link);
    pthread_mutex_unlock(&lock);
    pthread_cond_broadcast(&job_posted);
}

void helpers_finish_job(struct helper_job *job)
{
    pthread_mutex_lock(&lock);
    if (job->open_count)
        TAILQ_REMOVE(&open_jobs, job, link);
    while (job->running_count)
        pthread_cond_wait(&helper_finished, &lock);
    pthread_mutex_unlock(&lock);
}
