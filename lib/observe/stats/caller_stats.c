#include "observe/stats/caller_stats.h"

#include "observe/common/call_sites.h"
#include "util/clock.h"
#include "util/log.h"

#include <stdlib.h>

enum { MAX_REPORTED_CALLER_COUNT = 3, FRAME_INDENT_WIDTH = 27 };

enum category { CATEGORY_NONE, CATEGORY_COPY, CATEGORY_SYNCHRONIZATION, CATEGORY_ALLOCATION };

static enum category get_category(const struct call_traits *traits)
{
    switch (traits->action) {
    case ACTION_COPY:
    case ACTION_COPY_LIST:
        return traits->is_graph_node ? CATEGORY_NONE : CATEGORY_COPY;
    case ACTION_SYNCHRONIZE:
        return CATEGORY_SYNCHRONIZATION;
    case ACTION_CREATE:
    case ACTION_FREE:
    case ACTION_RELEASE:
        return traits->resource.kind <= RESOURCE_ARRAY ? CATEGORY_ALLOCATION : CATEGORY_NONE;
    default:
        return CATEGORY_NONE;
    }
}

void caller_stats_count_call(const struct call *call)
{
    const enum category category = get_category(call->traits);
    struct call_site *site = category ? call_sites_get(call, MIN_STACK_DEPTH) : NULL;
    if (!site)
        return;
    site->call_count++;
    site->total_ns += call->duration_ns;
    site->category = (int)category;
}

struct row {
    struct call_origin origin;
    unsigned long long call_count, total_ns;
};

static int compare_by_origin(const void *first, const void *second)
{
    return call_origin_compare(&((const struct row *)first)->origin,
                               &((const struct row *)second)->origin);
}

static int compare_by_time(const void *first, const void *second)
{
    const struct row *one = first, *other = second;
    return (one->total_ns < other->total_ns) - (one->total_ns > other->total_ns);
}

/* Moves the counts of rows with the same origin into the last of them. */
static void merge_rows(struct row *rows, size_t count)
{
    qsort(rows, count, sizeof *rows, compare_by_origin);
    for (size_t i = 1; i < count; i++) {
        if (compare_by_origin(&rows[i - 1], &rows[i]) != 0)
            continue;
        rows[i].call_count += rows[i - 1].call_count;
        rows[i].total_ns += rows[i - 1].total_ns;
        rows[i - 1].call_count = rows[i - 1].total_ns = 0;
    }
}

/* rows has space for all sites. */
static void print_category(const struct call_site *sites, struct row *rows, enum category category,
                           const char *name)
{
    size_t count = 0;
    for (const struct call_site *site = sites; site; site = site->next)
        if (site->category == (int)category)
            rows[count++] =
                (struct row){call_site_get_origin(site), site->call_count, site->total_ns};
    merge_rows(rows, count);
    qsort(rows, count, sizeof *rows, compare_by_time);
    if (count > 0)
        log_message("%10s %12s  callers that block longest in %s", "calls", "blocked ms", name);
    for (size_t i = 0; i < count && i < MAX_REPORTED_CALLER_COUNT && rows[i].call_count; i++) {
        log_message("%10llu %12.3f  %s", rows[i].call_count, (double)rows[i].total_ns / NS_PER_MS,
                    rows[i].origin.function_name);
        call_origin_print_frames(&rows[i].origin, FRAME_INDENT_WIDTH);
    }
}

void caller_stats_print(void)
{
    const struct call_site *sites = call_sites_get_all();
    size_t site_count = 0;
    for (const struct call_site *site = sites; site; site = site->next)
        site_count++;
    struct row *rows = calloc(site_count + 1, sizeof *rows);
    if (!rows)
        return;
    print_category(sites, rows, CATEGORY_COPY, "copies");
    print_category(sites, rows, CATEGORY_SYNCHRONIZATION, "synchronizations");
    print_category(sites, rows, CATEGORY_ALLOCATION, "allocations and frees");
    free(rows);
}
