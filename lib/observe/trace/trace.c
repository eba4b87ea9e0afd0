#include "observe/trace/trace.h"

#include "observe/trace/trace_file.h"
#include "observe/trace/trace_record.h"
#include "util/cancellation.h"
#include "util/macros.h"
#include "util/options.h"

#include <fnmatch.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool is_json;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool is_open;
/* Written with the next other call, so a process that only registers code has no trace. */
static struct registration_batch pending_registrations;

/* Empty until the thread's first record. */
static _Thread_local struct fragment thread_label;

void trace_start(void)
{
    is_json = fnmatch("*.json", options.trace, FNM_CASEFOLD) == 0;
}

static __attribute__((noinline)) void open_trace(void)
{
    is_open = true;
    trace_file_open(options.trace, is_json ? "]\n" : "");
    if (!is_json)
        return;
    struct strbuf header;
    strbuf_init(&header, true);
    trace_record_format_header(&header);
    trace_file_append(&header);
}

static void add_registration(const struct call *call)
{
    struct registration_batch *batch = &pending_registrations;
    pthread_mutex_lock(&lock);
    if (batch->call_count++ == 0) {
        batch->start_ns = call->start_ns;
        batch->thread_id = syscall(SYS_gettid);
    }
    batch->counts[call->traits->registration]++;
    batch->duration_ns += call->duration_ns;
    pthread_mutex_unlock(&lock);
}

static __attribute__((noinline)) void write_registrations(void)
{
    struct strbuf record;
    strbuf_init(&record, is_json);
    trace_record_format_registrations(&record, &pending_registrations);
    trace_file_append(&record);
    pending_registrations = (struct registration_batch){0};
}

static void write_record(const struct call *call)
{
    struct fragment *label = &thread_label;
    if (UNLIKELY(label->length == 0))
        trace_record_format_thread(label, is_json, syscall(SYS_gettid));
    struct strbuf record;
    strbuf_init(&record, is_json);
    trace_record_format_call(&record, call, label);

    pthread_mutex_lock(&lock);
    if (UNLIKELY(!is_open))
        WITHOUT_CANCELLATION(open_trace());
    if (UNLIKELY(pending_registrations.call_count > 0))
        write_registrations();
    trace_file_append(&record);
    pthread_mutex_unlock(&lock);
}

void trace_write_call(const struct call *call)
{
    if (call->traits->action == ACTION_REGISTER)
        add_registration(call);
    else
        write_record(call);
}

void trace_finish(void)
{
    pthread_mutex_lock(&lock);
    if (is_open && pending_registrations.call_count > 0)
        write_registrations();
    WITHOUT_CANCELLATION(trace_file_finish());
    pthread_mutex_unlock(&lock);
}

void trace_reset_after_fork(void)
{
    pthread_mutex_init(&lock, NULL);
    trace_file_close();
    thread_label.length = 0;
    pending_registrations = (struct registration_batch){0};
    is_open = false;
}
