#include "fastpath/staging/page_faults.h"

#include "fastpath/staging/cpu_features.h"
#include "util/debugger_detection.h"

#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

/* glibc names these from 2.35. */
#ifndef MADV_POPULATE_READ
#define MADV_POPULATE_READ 22
#define MADV_POPULATE_WRITE 23
#endif

static bool is_debugged;

static void detect_debugger(void)
{
    is_debugged = is_under_debugger();
}

static bool has_handler(int signal_number)
{
    struct sigaction action;
    return sigaction(signal_number, NULL, &action) || action.sa_handler != SIG_DFL;
}

bool page_faults_need_probe(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, detect_debugger);
    return is_debugged || cpu_may_use_protection_keys() || has_handler(SIGSEGV) ||
           has_handler(SIGBUS);
}

static bool populate(char *start, size_t size, bool is_write)
{
    const size_t misalignment = (uintptr_t)start % (size_t)getpagesize();
    return !madvise(start - misalignment, size + misalignment,
                    is_write ? MADV_POPULATE_WRITE : MADV_POPULATE_READ);
}

bool page_faults_probe(struct host_rows rows, bool is_write)
{
    /* A gap below the page size contains no page that the copy leaves alone. */
    if (rows.count == 1 || rows.pitch - rows.width < (size_t)getpagesize())
        return populate(rows.start, (rows.count - 1) * rows.pitch + rows.width, is_write);
    for (size_t row = 0; row < rows.count; row++)
        if (!populate(rows.start + row * rows.pitch, rows.width, is_write))
            return false;
    return true;
}

void page_faults_touch_ends(const struct region *region)
{
    const volatile char *start = endpoint_get_base(&region->host);
    (void)start[0];
    (void)start[region_get_span(region, &region->host) - 1];
}

long page_faults_get_count(void)
{
    struct rusage usage;
    return getrusage(RUSAGE_THREAD, &usage) == 0 ? usage.ru_minflt : 0;
}
