#include "observe/stats/copy_stats.h"

#include "observe/common/copies.h"
#include "util/clock.h"
#include "util/log.h"

#include <stdlib.h>

enum { SIZE_CLASS_COUNT = 6, FIRST_SIZE_LIMIT_BYTES = 4096, SIZE_CLASS_RATIO = 16 };

static const char *const size_class_names[SIZE_CLASS_COUNT] = {
    "under 4 KiB", "4 to 64 KiB",   "64 KiB to 1 MiB",
    "1 to 16 MiB", "16 to 256 MiB", "256 MiB and more",
};

static const char *const direction_names[DIRECTION_COUNT] = {"host to host", "host to device",
                                                             "device to host", "device to device"};

struct copy_class {
    enum copy_direction direction;
    enum memory_type host_memory;
    bool is_async;
    unsigned size_class;
};

enum { CLASS_COUNT = DIRECTION_COUNT * (MEMORY_DEVICE + 1) * 2 * SIZE_CLASS_COUNT };

static struct {
    struct {
        atomic_ullong count, bytes, total_ns;
    } by_class[CLASS_COUNT];
    atomic_ullong pageable_bytes_by_reason[STAGING_REASON_COUNT];
} counters;

static size_t encode_class(struct copy_class class)
{
    const size_t route = class.direction * (MEMORY_DEVICE + 1) + class.host_memory;
    return (route * 2 + class.is_async) * SIZE_CLASS_COUNT + class.size_class;
}

static struct copy_class decode_class(unsigned index)
{
    const unsigned route = index / SIZE_CLASS_COUNT / 2;
    return (struct copy_class){route / (MEMORY_DEVICE + 1), route % (MEMORY_DEVICE + 1),
                               index / SIZE_CLASS_COUNT % 2, index % SIZE_CLASS_COUNT};
}

static unsigned get_size_class(size_t bytes)
{
    unsigned size_class = 0;
    for (bytes /= FIRST_SIZE_LIMIT_BYTES; bytes && size_class + 1 < SIZE_CLASS_COUNT; size_class++)
        bytes /= SIZE_CLASS_RATIO;
    return size_class;
}

static void count_staging(const struct copy_outcome *outcome, size_t pageable_bytes)
{
    const size_t staged_bytes =
        outcome->staged_bytes < pageable_bytes ? outcome->staged_bytes : pageable_bytes;
    /* Only the last copy of a batch has a reason. If it was staged, the others were smaller. */
    const enum staging_reason reason =
        outcome->reason == STAGING_DONE ? STAGING_TOO_SMALL : outcome->reason;
    counters.pageable_bytes_by_reason[STAGING_DONE] += staged_bytes;
    counters.pageable_bytes_by_reason[reason] += pageable_bytes - staged_bytes;
}

/* A batch's time is divided among its copies by their bytes. */
void copy_stats_count_call(const struct call *call)
{
    const size_t total_bytes = copies_get_total_bytes(call);
    size_t pageable_bytes = 0;
    for (size_t i = 0; total_bytes > 0 && i < copies_get_count(call); i++) {
        const struct copy_info copy = copies_get_info(call, i);
        const size_t index = encode_class((struct copy_class){
            copy.direction, copy.host_memory, call->traits->is_async, get_size_class(copy.bytes)});
        counters.by_class[index].count += copy.bytes > 0;
        counters.by_class[index].bytes += copy.bytes;
        counters.by_class[index].total_ns +=
            (uint64_t)((double)call->duration_ns * (double)copy.bytes / (double)total_bytes);
        pageable_bytes += copy.host_memory == MEMORY_PAGEABLE ? copy.bytes : 0;
    }
    if (pageable_bytes > 0)
        count_staging(&call->copy_outcome, pageable_bytes);
}

void copy_stats_reset(void)
{
    memset(&counters, 0, sizeof counters);
}

struct row {
    struct copy_class class;
    unsigned long long count, bytes, total_ns;
};

static int compare_by_time(const void *first, const void *second)
{
    const struct row *one = first, *other = second;
    return (one->total_ns < other->total_ns) - (one->total_ns > other->total_ns);
}

static size_t copy_rows(struct row rows[CLASS_COUNT])
{
    size_t count = 0;
    for (unsigned i = 0; i < CLASS_COUNT; i++)
        if (counters.by_class[i].count > 0)
            rows[count++] = (struct row){decode_class(i), counters.by_class[i].count,
                                         counters.by_class[i].bytes, counters.by_class[i].total_ns};
    qsort(rows, count, sizeof *rows, compare_by_time);
    return count;
}

/* Otherwise the call only enqueues the copy, and its time gives no bandwidth. */
static bool blocks_for_transfer(struct copy_class class)
{
    return class.direction != DIRECTION_DEVICE_TO_DEVICE &&
           (!class.is_async || class.host_memory == MEMORY_PAGEABLE);
}

static struct fragment format_bandwidth(unsigned long long bytes, unsigned long long ns)
{
    struct fragment bandwidth;
    if (ns > 0)
        fragment_printf(&bandwidth, "%.2f", (double)bytes / (double)ns);
    else
        fragment_printf(&bandwidth, "-");
    return bandwidth;
}

/* Returns the bytes. */
static unsigned long long print_direction(enum copy_direction direction, const struct row *rows,
                                          size_t count)
{
    unsigned long long bytes = 0, blocking_bytes = 0, blocking_ns = 0;
    for (const struct row *row = rows; row < rows + count; row++) {
        if (row->class.direction != direction)
            continue;
        bytes += row->bytes;
        blocking_bytes += blocks_for_transfer(row->class) ? row->bytes : 0;
        blocking_ns += blocks_for_transfer(row->class) ? row->total_ns : 0;
    }
    log_message("%19llu %12s  %s", bytes, format_bandwidth(blocking_bytes, blocking_ns).bytes,
                direction_names[direction]);
    return bytes;
}

static void print_class(const struct row *row)
{
    const struct copy_class class = row->class;
    const bool has_host_memory = class.host_memory != MEMORY_DEVICE;
    log_message("%10llu %15llu %12.3f %8s  %s, %s%s%s, %s", row->count, row->bytes,
                (double)row->total_ns / NS_PER_MS,
                format_bandwidth(row->bytes, blocks_for_transfer(class) ? row->total_ns : 0).bytes,
                direction_names[class.direction],
                has_host_memory ? copies_get_memory_name(class.host_memory) : "",
                has_host_memory ? ", " : "", class.is_async ? "async" : "sync",
                size_class_names[class.size_class]);
}

static void print_share(unsigned long long bytes, unsigned long long total_bytes,
                        const char *prefix, const char *outcome)
{
    log_message("%19llu %11.1f%%  %s%s", bytes, 100 * (double)bytes / (double)total_bytes, prefix,
                outcome);
}

static void print_staging(unsigned long long total_bytes)
{
    unsigned long long pageable_bytes = counters.pageable_bytes_by_reason[STAGING_DONE];
    log_message("%19s %12s  %s", "bytes", "share", "fast path");
    print_share(pageable_bytes, total_bytes, "", "staged");
    for (enum staging_reason reason = 0; reason < STAGING_REASON_COUNT; reason++) {
        const unsigned long long bytes = counters.pageable_bytes_by_reason[reason];
        if (reason == STAGING_DONE || bytes == 0)
            continue;
        print_share(bytes, total_bytes, "not staged: ", copies_get_reason_text(reason));
        pageable_bytes += bytes;
    }
    if (total_bytes > pageable_bytes)
        print_share(total_bytes - pageable_bytes, total_bytes,
                    "not needed: ", "no pageable memory");
}

void copy_stats_print(void)
{
    static struct row rows[CLASS_COUNT];
    const size_t count = copy_rows(rows);
    unsigned long long total_bytes = 0;
    log_message("%19s %12s  %s", "bytes", "GB/s", "copies");
    for (enum copy_direction direction = 0; direction < DIRECTION_COUNT; direction++)
        total_bytes += print_direction(direction, rows, count);
    if (total_bytes == 0)
        return;
    log_message("%10s %15s %12s %8s  %s", "copies", "bytes", "blocked ms", "GB/s", "class");
    for (size_t i = 0; i < count; i++)
        print_class(&rows[i]);
    print_staging(total_bytes);
}
