#include "measure.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdlib.h>
#include <time.h>

/* In nanoseconds. */
enum { SHORTEST_SAMPLE = 50 * 1000, TIME_FOR_A_ROW = 12 * 1000 * 1000 };
enum { FEWEST_SAMPLES = 3 };

static double read_clock(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

double now(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

double cpu_time(void)
{
    return read_clock(CLOCK_PROCESS_CPUTIME_ID);
}

static void print(const char *group, const char *label, const char *role, const char *unit,
                  double value)
{
    printf("%s\t%s\t%s\t%s\t%.2f\n", group, label, role, unit, value);
}

void report(const char *group, const char *label, const char *unit, double value)
{
    print(group, label, "time", unit, value);
}

void report_limit(const char *group, const char *label, double nanoseconds)
{
    print(group, label, "limit", "ns", nanoseconds);
}

struct timer timer_for(const char *group, const char *role, const char *format, ...)
{
    struct timer timer = {.group = group, .role = role, .repeats = 1};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(timer.label, sizeof timer.label, format, arguments);
    va_end(arguments);
    return timer;
}

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

bool timer_wants_more(struct timer *timer)
{
    if (timer->count < FEWEST_SAMPLES ||
        (timer->count < MOST_SAMPLES && timer->spent < TIME_FOR_A_ROW))
        return true;
    qsort(timer->samples, (size_t)timer->count, sizeof *timer->samples, by_value);
    print(timer->group, timer->label, timer->role, "ns", timer->samples[timer->count / 2]);
    return false;
}

long timer_start(struct timer *timer)
{
    timer->started = now();
    return timer->repeats;
}

/* Repeats a short statement more often until it outweighs reading the clock. */
void timer_stop(struct timer *timer)
{
    const double elapsed = now() - timer->started;
    if (timer->repeats && elapsed < SHORTEST_SAMPLE) {
        timer->repeats *= 2;
        timer->count = 0;
        return;
    }
    timer->samples[timer->count++] = elapsed / (double)(timer->repeats ? timer->repeats : 1);
    timer->spent += elapsed;
}

const char *size_text(size_t size)
{
    static const char *const units[] = {"B", "kB", "MB", "GB"};
    static char text[32];
    double value = (double)size;
    size_t unit = 0;
    for (; value >= KB; unit++)
        value /= KB;
    snprintf(text, sizeof text, "%.3g %s", value, units[unit]);
    return text;
}

static void (*thread_function)(size_t);

static void *run_thread(void *number)
{
    thread_function((size_t)number);
    return NULL;
}

void in_threads(void (*function)(size_t), size_t count)
{
    pthread_t threads[16];
    thread_function = function;
    for (size_t i = 0; i < count; i++)
        ASSERT_SUCCESS(pthread_create(&threads[i], NULL, run_thread, (void *)i));
    for (size_t i = 0; i < count; i++)
        ASSERT_SUCCESS(pthread_join(threads[i], NULL));
}
