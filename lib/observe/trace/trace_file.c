/* A system call for each record would cost a microsecond. Instead, the file is padded with spaces,
 * which detects a full disk, and records are stored into a shared mapping of the padding. */
#include "observe/trace/trace_file.h"

#include "observe/trace/trace_claim.h"
#include "observe/trace/trace_stream.h"
#include "util/cancellation.h"
#include "util/log.h"
#include "util/macros.h"
#include "util/sigpipe.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23
#endif

/* A window starts at a multiple of every page size. */
enum {
    WINDOW_ALIGNMENT_BYTES = 128 << 10,
    MIN_GROWTH_BYTES = 16 << 10,
    MAX_GROWTH_BYTES = 1 << 20
};

static struct file {
    enum { CLOSED, STREAMED, WRITTEN, MAPPED } mode;
    const char *name;
    struct fragment trailer;
    int descriptor;
    struct stat status_at_open;
    size_t end; /* Of the records. */
    char *window;
    size_t window_start, window_end;
} file;

/* A program may close descriptors that are not its own, and then reuse their numbers. */
static bool is_descriptor_unchanged(void)
{
    struct stat status;
    errno = EBADF;
    return fstat(file.descriptor, &status) == 0 && status.st_dev == file.status_at_open.st_dev &&
           status.st_ino == file.status_at_open.st_ino;
}

/* Beyond the limit, a write would raise SIGXFSZ. */
static bool is_within_size_limit(size_t size)
{
    struct rlimit limit;
    errno = EFBIG;
    return getrlimit(RLIMIT_FSIZE, &limit) != 0 || size <= limit.rlim_cur;
}

static ssize_t write_to_stream(const char *bytes, size_t count)
{
    const sigset_t saved_mask = sigpipe_block();
    const ssize_t written = write(file.descriptor, bytes, count);
    /* A partial write may also have raised SIGPIPE. */
    sigpipe_restore(&saved_mask, written != (ssize_t)count);
    return written;
}

static bool write_all(const char *bytes, size_t count, size_t offset)
{
    const bool streamed = file.mode == STREAMED;
    if (!is_descriptor_unchanged() || !(streamed || is_within_size_limit(offset + count)))
        return false;
    for (size_t done = 0; done < count;) {
        const ssize_t written = TEMP_FAILURE_RETRY(
            streamed ? write_to_stream(bytes + done, count - done)
                     : pwrite(file.descriptor, bytes + done, count - done, (off_t)(offset + done)));
        if (written <= 0)
            return false;
        done += (size_t)written;
    }
    return true;
}

static void unmap_window(void)
{
    if (file.window)
        munmap(file.window, file.window_end - file.window_start);
    file.window = NULL;
}

static bool truncate_after_records(void)
{
    const size_t length = file.end ? file.trailer.length : 0;
    return write_all(file.trailer.bytes, length, file.end) &&
           ftruncate(file.descriptor, (off_t)(file.end + length)) == 0;
}

static void remove_padding(void)
{
    if (file.mode != MAPPED)
        return;
    unmap_window();
    file.mode = WRITTEN;
    truncate_after_records();
}

void trace_file_close(void)
{
    if (file.mode != CLOSED && is_descriptor_unchanged())
        close(file.descriptor);
    file = (struct file){0};
}

static void close_after_error(void)
{
    log_message("cannot write the trace to %s: %s", file.name, strerror(errno));
    if (file.mode == WRITTEN)
        truncate_after_records();
    trace_file_close();
}

void trace_file_finish(void)
{
    remove_padding();
    if (file.mode == STREAMED && file.trailer.length &&
        !write_all(file.trailer.bytes, file.trailer.length, 0))
        close_after_error();
}

static bool write_padding(size_t from, size_t to)
{
    /* Larger writes make larger folios, and ext4 may walk all of a folio at each page's fault. */
    static char spaces[128 << 10];
    if (!*spaces)
        memset(spaces, ' ', sizeof spaces);
    /* Preallocation avoids per-block bookkeeping. The writes below report any failure. */
    if (is_descriptor_unchanged() && is_within_size_limit(to))
        fallocate(file.descriptor, FALLOC_FL_KEEP_SIZE, (off_t)from, (off_t)(to - from));
    for (size_t count; from < to; from += count) {
        count = to - from < sizeof spaces ? to - from : sizeof spaces;
        if (!write_all(spaces, count, from))
            return false;
    }
    return true;
}

/* The padding grows with the file, because a killed process does not remove it. */
static bool advance_window(void)
{
    const size_t padded_size = file.window_end;
    const size_t growth = padded_size < MAX_GROWTH_BYTES ? padded_size : MAX_GROWTH_BYTES;
    const size_t start = file.end / WINDOW_ALIGNMENT_BYTES * WINDOW_ALIGNMENT_BYTES;
    const size_t end = padded_size ? padded_size + growth : MIN_GROWTH_BYTES;
    unmap_window();
    if (!write_padding(padded_size, end))
        return false;
    char *window =
        mmap(NULL, end - start, PROT_READ | PROT_WRITE, MAP_SHARED, file.descriptor, (off_t)start);
    if (window == MAP_FAILED)
        return false;
    file.window = window;
    file.window_start = start;
    file.window_end = end;
    madvise(window, end - start, MADV_DONTFORK);
    /* Prefaults the window, and returns an error where a store would raise SIGBUS. */
    return madvise(window, end - start, MADV_POPULATE_WRITE) == 0 || errno == EINVAL;
}

/* The first byte is stored last: until then, the previous trailer terminates the file. */
static void store_record(const struct strbuf *record)
{
    char *destination = file.window + (file.end - file.window_start);
    memcpy(destination + 1, record->bytes + 1, record->length - 1);
    atomic_signal_fence(memory_order_release);
    *destination = *record->bytes;
}

static bool fits_window(const struct strbuf *record)
{
    return file.mode == MAPPED && file.end + record->length <= file.window_end;
}

static void append_by_system_call(const struct strbuf *record)
{
    if (file.mode == MAPPED && !advance_window())
        remove_padding();
    if (file.mode == MAPPED)
        store_record(record);
    else if (!write_all(record->bytes, record->length, file.end))
        close_after_error();
}

void trace_file_append(struct strbuf *record)
{
    const size_t length = record->length;
    if (file.mode == CLOSED)
        return;
    if (file.mode != STREAMED)
        strbuf_append_prefix(record, file.trailer.bytes, MAX_TRAILER_BYTES, file.trailer.length);
    if (LIKELY(fits_window(record)))
        store_record(record);
    else
        WITHOUT_CANCELLATION(append_by_system_call(record));
    file.end += length;
}

/* On these file systems a store to a written page allocates, and raises SIGBUS on a full disk. */
static bool is_copy_on_write(int descriptor)
{
    enum { BTRFS = 0x1123683e, ZFS = 0x2fc12fc1, BCACHEFS = 0x4a451a4e, LOW_31_BITS = 0x7fffffff };
    struct statfs status = {0};
    fstatfs(descriptor, &status);
    const long type = status.f_type & LOW_31_BITS;
    return type == BTRFS || type == ZFS || type == BCACHEFS;
}

void trace_file_open(const char *name, const char *trailer)
{
    const bool streamed = trace_is_stream(name);
    file = (struct file){.name = name};
    fragment_printf(&file.trailer, "%.*s", MAX_TRAILER_BYTES, trailer);
    file.descriptor = streamed ? trace_open_stream(name) : trace_claim_file(name);
    if (file.descriptor < 0 || fstat(file.descriptor, &file.status_at_open) != 0)
        close_after_error();
    else
        file.mode = streamed ? STREAMED : is_copy_on_write(file.descriptor) ? WRITTEN : MAPPED;
}
