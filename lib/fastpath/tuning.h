/* The fast paths' tunables. docs/fastpath.md names the benchmark rows for the heuristics. */
#pragma once

#include "util/clock.h"

enum {
    /* Staged copies: which ones. */
    MIN_DOWNLOAD_BYTES = 256 << 10,
    MIN_UPLOAD_BYTES = 384 << 10,
    /* Waking the workers pays off for one copy, or consecutive ones, of this total. */
    MIN_DOWNLOAD_BURST_BYTES = 1 << 20,
    MIN_UPLOAD_BURST_BYTES = 2 << 20,
    DRIVER_BYTES_PER_NS = 8,
    /* The driver buffers an upload of 2 MiB and returns. From this size on it waits. */
    BLOCKING_UPLOAD_BYTES = 3 << 20,
    /* Narrower rows are bound by the GPU. */
    MIN_ROW_BYTES = 64,
    /* Little of a larger buffer stays in any CPU cache. */
    MAX_HOT_BUFFER_BYTES = 20 << 20,
    HOT_BUFFER_RECHECK_INTERVAL = 32,
    STREAM_POLL_TIMEOUT_NS = 50 * NS_PER_US,
    MAX_STREAM_POLL_INTERVAL = 128,

    /* Staged copies: rings. */
    RING_BYTES = 16 << 20,
    RINGS_PER_DEVICE = 4,
    RING_EVENT_COUNT = 3,
    /* Allocating a ring takes as long as staging saves on this many bytes. */
    RING_THRESHOLD_BYTES = 32 << 20,
    RING_EXTENSION_THRESHOLD_FACTOR = 8,
    /* The GPU writes at half speed to lines that a core has cached, so each worker must read more
     * of the ring than its cache holds before the GPU wraps around. */
    RING_BYTES_PER_WORKER = 4 << 20,

    /* Staged copies: the pipeline. */
    MIN_CHUNK_BYTES = 32 << 10,
    /* Small enough that the caller keeps the GPU busy between its own chunks. */
    MAX_CHUNK_BYTES = 128 << 10,
    /* Each transfer costs a few microseconds, and nothing overlaps the first and the last. */
    MIN_TRANSFER_BYTES = 256 << 10,
    /* With the caller, enough to saturate the link. More compete with the GPU for memory. */
    LINK_WORKER_COUNT = 7,
    MIN_PAGE_FAULT_CHECK_BYTES = 2 << 20,
    WORKER_IDLE_TIMEOUT_NS = 200 * NS_PER_US,
    /* A small upload whose transfers take longer is queued behind another stream's copy. */
    DETACH_TIMEOUT_NS = 200 * NS_PER_US,

    /* Large pinned blocks. */
    MIN_PINNED_BLOCK_BYTES = 64 << 20,

    /* The block cache. */
    MAX_CACHED_BLOCK_BYTES = MIN_PINNED_BLOCK_BYTES - 1,
    MAX_CACHE_BYTES = 128 << 20,
    BLOCK_TABLE_CAPACITY = 32,
    /* Other libraries cannot flush the cache, so 1/N of the device's memory must be free. */
    FREE_MEMORY_DIVISOR = 8,
};
