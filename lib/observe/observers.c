#include "observe/observers.h"

#include "observe/common/call_depth.h"
#include "observe/common/call_sites.h"
#include "observe/common/functions.h"
#include "observe/common/process_label.h"
#include "observe/explain/explain.h"
#include "observe/inject/inject.h"
#include "observe/leaks/leaks.h"
#include "observe/resources/resource_table.h"
#include "observe/resources/tracking.h"
#include "observe/stats/stats.h"
#include "observe/trace/trace.h"
#include "util/clock.h"
#include "util/options.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

/* The same as LeakSanitizer's. */
enum { LEAK_EXIT_STATUS = 23 };

static atomic_bool is_started;

/* A child has its own trace, counts and leaks, and none of the threads that may hold a lock. */
static void reset_after_fork(void)
{
    call_sites_reset_after_fork();
    functions_reset_after_fork();
    inject_reset_after_fork();
    resource_table_reset_after_fork();
    stats_reset_after_fork();
    trace_reset_after_fork();
}

static void start_observers(void)
{
    if (options.trace)
        trace_start();
    if (options.fail)
        inject_start();
    pthread_atfork(NULL, NULL, reset_after_fork);
    is_started = true;
}

static void attach_front_end(const struct front_end *front_end)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_observers);
    process_label_add_front_end(front_end);
    if (options.fail)
        inject_check_rules(front_end->functions);
}

static uint64_t get_time_ns(void)
{
    return options.trace || options.stats ? (uint64_t)clock_get_ns() : 0;
}

static void begin_call(struct call *call)
{
    const struct front_end *front_end = call->traits->front_end;
    /* A driver call inside another call is part of that one. */
    if (front_end->functions->is_driver_api && call_depth > 0)
        return;
    call->function = functions_get(call->signature, front_end);
    if (!call->function)
        return;
    call_depth++;
    if (options.fail)
        inject_begin_call(call);
    if (options.leaks || options.stats)
        tracking_begin_call(call);
    call->start_ns = get_time_ns();
}

static void end_call(struct call *call)
{
    call->duration_ns = get_time_ns() - call->start_ns;
    if (options.trace)
        trace_write_call(call);
    if (options.stats)
        stats_count_call(call);
    if (options.leaks || options.stats)
        tracking_end_call(call);
    if (options.explain && call_has_failed(call))
        explain_call(call);
    call_depth--;
}

const struct observer_ops local_observer_ops = {attach_front_end, begin_call, end_call};

/* The reports then follow the program's output where stdout and stderr are one file. */
static void flush_stdout(void)
{
    if (ftrylockfile(stdout) == 0) {
        fflush(stdout);
        funlockfile(stdout);
    }
}

static void print_reports(int status, void *unused)
{
    (void)unused;
    if (options.trace)
        trace_finish();
    flush_stdout();
    if (options.stats)
        stats_print_report();
    inject_print_report();
    /* After a nested exit, glibc runs the remaining handlers and flushes every stream. */
    if (options.leaks && leaks_print_report() && (status & 0xff) == 0)
        exit(LEAK_EXIT_STATUS);
}

/* A handler that is registered here runs after every library's destructors. */
__attribute__((destructor)) static void schedule_reports(void)
{
    if (is_started)
        on_exit(print_reports, NULL);
}
