#include "observe/stats/stats.h"

#include "observe/common/functions.h"
#include "observe/common/process_label.h"
#include "observe/resources/resource_table.h"
#include "observe/stats/caller_stats.h"
#include "observe/stats/copy_stats.h"
#include "util/clock.h"
#include "util/log.h"

#include <stdlib.h>

enum { MAX_ROW_COUNT = 2048 };

static atomic_ullong registration_count, registration_ns;

void stats_count_call(const struct call *call)
{
    struct function *function = call->function;
    if (call->traits->action == ACTION_REGISTER) {
        registration_count++;
        registration_ns += call->duration_ns;
        return;
    }
    function->call_count++;
    function->total_ns += call->duration_ns;
    if (call_has_failed(call))
        function->error_count++;
    copy_stats_count_call(call);
    caller_stats_count_call(call);
}

void stats_reset_after_fork(void)
{
    for (struct function *function = functions_get_all(); function; function = function->next)
        function->call_count = function->error_count = function->total_ns = 0;
    registration_count = registration_ns = 0;
    copy_stats_reset();
}

struct row {
    const char *name;
    unsigned long long call_count, error_count, total_ns;
};

static int compare_by_time(const void *first, const void *second)
{
    const struct row *one = first, *other = second;
    return (one->total_ns < other->total_ns) - (one->total_ns > other->total_ns);
}

/* Other threads may still be counting, so a copy is sorted. */
static size_t copy_rows(struct row rows[MAX_ROW_COUNT])
{
    size_t count = 0;
    for (const struct function *f = functions_get_all(); f && count < MAX_ROW_COUNT; f = f->next)
        if (f->call_count > 0)
            rows[count++] = (struct row){f->name, f->call_count, f->error_count, f->total_ns};
    qsort(rows, count, sizeof *rows, compare_by_time);
    return count;
}

static void print_calls(const struct row *rows, size_t count)
{
    log_message("%10s %8s %12s %12s  %s", "calls", "errors", "total ms", "us a call", "function");
    for (const struct row *row = rows; row < rows + count; row++)
        log_message("%10llu %8llu %12.3f %12.3f  %s", row->call_count, row->error_count,
                    (double)row->total_ns / NS_PER_MS,
                    (double)row->total_ns / NS_PER_US / (double)row->call_count, row->name);
}

void stats_print_report(void)
{
    static struct row rows[MAX_ROW_COUNT];
    const size_t count = copy_rows(rows);
    if (count == 0)
        return;
    log_message("statistics of %s", process_label_get());
    print_calls(rows, count);
    copy_stats_print();
    caller_stats_print();
    if (registration_count > 0)
        log_message("registration of device code: %llu calls, %.3f ms",
                    (unsigned long long)registration_count, (double)registration_ns / NS_PER_MS);
    log_message("peak memory: %zu bytes device, %zu pinned, %zu managed",
                resource_table_get_peak_bytes(RESOURCE_DEVICE_MEMORY),
                resource_table_get_peak_bytes(RESOURCE_PINNED_MEMORY),
                resource_table_get_peak_bytes(RESOURCE_MANAGED_MEMORY));
}
