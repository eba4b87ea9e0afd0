/* The benchmark is a scenario program whose scenarios print figures, one a line:
 *
 *     group <tab> label <tab> role <tab> unit <tab> value
 *
 * bench.py knows each group's goal. A figure in the role "limit" is the best that the one with the
 * same label could be: the bare driver call, or a pinned copy. One in the role "nvidia" is of
 * NVIDIA's library, whichever the program was started under. */
#pragma once

#include "scenario.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { KB = 1000, MB = 1000 * KB, MOST_SAMPLES = 41 };

struct timer {
    const char *group, *role;
    char label[96];
    long repeats; /* In each sample. */
    double started, spent, samples[MOST_SAMPLES];
    int count;
};

/* Reports the median time of a statement. The arguments after `group` are a label's printf. */
#define MEASURE(group, ...) REPEAT(timer_for(group, "time", __VA_ARGS__))
#define LIMIT(group, ...) REPEAT(timer_for(group, "limit", __VA_ARGS__))
#define REPEAT(timer_)                                                              \
    for (struct timer timer = timer_; timer_wants_more(&timer); timer_stop(&timer)) \
        for (long repeat = timer_start(&timer); repeat--;)

/* For work that needs untimed preparing: `prepare` runs before each single run of the statement. */
#define MEASURE_AFTER(prepare, group, ...)                                                     \
    for (struct timer timer = timer_for(group, "time", __VA_ARGS__); timer_wants_more(&timer); \
         timer.repeats = 0, timer_stop(&timer))                                                \
        for (long repeat = ((prepare), timer_start(&timer), 1); repeat--;)

__attribute__((format(printf, 3, 4))) struct timer timer_for(const char *group, const char *role,
                                                             const char *format, ...);
bool timer_wants_more(struct timer *timer);
long timer_start(struct timer *timer);
void timer_stop(struct timer *timer);

void report(const char *group, const char *label, const char *unit, double value);
void report_limit(const char *group, const char *label, double nanoseconds);

/* In nanoseconds: by the wall, and the CPU time of all threads. */
double now(void);
double cpu_time(void);

/* As "38 MB". Holds until the next call. */
const char *size_text(size_t size);

/* Starts the threads, waits for them, and gives each its number. */
void in_threads(void (*function)(size_t), size_t count);

/* From kernels.cu: the host address of a kernel that adds one to each of `size` bytes. */
const void *increment_kernel(void);
void increment(unsigned char *bytes, size_t size, cudaStream_t stream);

#ifdef __cplusplus
}
#endif
