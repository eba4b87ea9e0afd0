#include "fastpath/staging/hot_buffer.h"

#include "fastpath/staging/page_faults.h"
#include "fastpath/tuning.h"

#include <string.h>

enum { HISTORY_LENGTH = 8, SAMPLE_COUNT = 8, SAMPLE_STRIDE_BYTES = 20000 };
static_assert(SAMPLE_COUNT * SAMPLE_STRIDE_BYTES <= MIN_DOWNLOAD_BYTES, "samples are in bounds");

static _Thread_local struct {
    struct buffer {
        const char *start;
        size_t size;
        uint64_t digest;
        int uploads_until_recheck;
    } buffers[HISTORY_LENGTH];
    unsigned next_index;
} history;

static struct buffer *find_buffer(const char *start, size_t size)
{
    struct buffer *buffers = history.buffers;
    for (struct buffer *buffer = buffers; buffer < buffers + HISTORY_LENGTH; buffer++)
        if (buffer->start == start && buffer->size == size)
            return buffer;
    return NULL;
}

static uint64_t compute_digest(const char *end)
{
    uint64_t digest = 0, sample;
    for (size_t index = 1; index <= SAMPLE_COUNT; index++) {
        memcpy(&sample, end - index * SAMPLE_STRIDE_BYTES, sizeof sample);
        digest = digest * 31 + sample;
    }
    return digest;
}

bool hot_buffer_check(const struct region *region)
{
    const char *start = region->host.host;
    const size_t size = region_get_size(region);
    if (!region->is_upload || size != region->extent.width || size > MAX_HOT_BUFFER_BYTES)
        return false;
    struct buffer *buffer = find_buffer(start, size);
    if (!buffer) {
        history.buffers[history.next_index++ % HISTORY_LENGTH] =
            (struct buffer){start, size, compute_digest(start + size), 0};
        return false;
    }

    /* A page fault means a new mapping at the same address, such as another process's batch. */
    const long fault_count = page_faults_get_count();
    const uint64_t digest = compute_digest(start + size);
    const bool is_hot = digest != buffer->digest && page_faults_get_count() == fault_count;
    *buffer = (struct buffer){start, size, digest, is_hot ? HOT_BUFFER_RECHECK_INTERVAL - 1 : 0};
    return is_hot;
}

bool hot_buffer_was_hot(const char *start, size_t size)
{
    struct buffer *buffer = find_buffer(start, size);
    return buffer && buffer->uploads_until_recheck && buffer->uploads_until_recheck--;
}
