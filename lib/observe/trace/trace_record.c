#include "observe/trace/trace_record.h"

#include "observe/common/copies.h"
#include "observe/format/arguments.h"
#include "util/clock.h"
#include "util/strbuf_numbers.h"

#include <errno.h>
#include <unistd.h>

void trace_record_format_thread(struct fragment *thread_label, bool is_json, long thread_id)
{
    if (is_json)
        fragment_printf(thread_label, "\",\"ph\":\"X\",\"pid\":%d,\"tid\":%ld,\"ts\":", getpid(),
                        thread_id);
    else
        fragment_printf(thread_label, "%ld ", thread_id);
}

void trace_record_format_header(struct strbuf *record)
{
    strbuf_printf(record,
                  "[{\"name\":\"process_name\",\"ph\":\"M\",\"pid\":%d,\"args\":{\"name\":\"",
                  getpid());
    strbuf_append_escaped(record, program_invocation_short_name);
    strbuf_append(record, "\"}}\n");
}

/* Appends everything before the arguments. */
static inline void begin_record(struct strbuf *record, const struct fragment *name,
                                const struct fragment *thread_label, uint64_t start_ns,
                                uint64_t duration_ns)
{
    if (record->is_json) {
        strbuf_append(record, ",{\"name\":\"");
        strbuf_append_fragment(record, name);
        strbuf_append_fragment(record, thread_label);
        strbuf_append_thousandths(record, start_ns);
        strbuf_append(record, ",\"dur\":");
        strbuf_append_thousandths(record, duration_ns);
        strbuf_append(record, ",\"args\":{");
    } else {
        strbuf_append_fragment(record, thread_label);
        strbuf_append_millionths(record, start_ns / NS_PER_US);
        strbuf_append(record, " ");
        strbuf_append_fragment(record, name);
        strbuf_append(record, "(");
    }
}

static inline void end_record(struct strbuf *record, uint64_t duration_ns)
{
    if (record->is_json) {
        strbuf_append(record, "}}\n");
    } else {
        strbuf_append(record, " <");
        strbuf_append_billionths(record, duration_ns);
        strbuf_append(record, ">\n");
    }
}

/* A batch counts as pageable if any of its copies is. */
static enum memory_type get_host_memory(const struct call *call, size_t copy_count)
{
    enum memory_type host_memory = MEMORY_DEVICE;
    for (size_t i = 0; i < copy_count && host_memory != MEMORY_PAGEABLE; i++) {
        const struct copy_info copy = copies_get_info(call, i);
        if (copy.bytes > 0 && copy.host_memory < host_memory)
            host_memory = copy.host_memory;
    }
    return host_memory;
}

static void append_copy_outcome(struct strbuf *record, const struct call *call, size_t copy_count)
{
    const enum memory_type host_memory = get_host_memory(call, copy_count);
    const bool is_json = record->is_json;
    if (host_memory == MEMORY_DEVICE)
        return;
    strbuf_append(record, is_json ? ",\"hostMemory\":\"" : " (");
    strbuf_append(record, copies_get_memory_name(host_memory));
    if (call->copy_outcome.staged_bytes > 0) {
        strbuf_append(record, is_json ? "\",\"staged\":true" : ", staged)");
    } else if (host_memory == MEMORY_PAGEABLE) {
        strbuf_append(record, is_json ? "\",\"staged\":false,\"reason\":\"" : ", not staged: ");
        strbuf_append(record, copies_get_reason_text(call->copy_outcome.reason));
        strbuf_append(record, is_json ? "\"" : ")");
    } else {
        strbuf_append(record, is_json ? "\",\"staged\":false" : ")");
    }
}

void trace_record_format_call(struct strbuf *record, const struct call *call,
                              const struct fragment *thread_label)
{
    const size_t copy_count = copies_get_count(call);
    begin_record(record, &call->function->name_fragment, thread_label, call->start_ns,
                 call->duration_ns);
    arguments_append_all(record, call);
    if (!record->is_json)
        strbuf_append(record, ")");
    arguments_append_result(record, call);
    if (copy_count > 0)
        append_copy_outcome(record, call, copy_count);
    if (call->injected_by)
        strbuf_append(record, record->is_json ? ",\"injected\":true" : " (injected)");
    end_record(record, call->duration_ns);
}

void trace_record_format_registrations(struct strbuf *record,
                                       const struct registration_batch *batch)
{
    struct fragment name, thread_label;
    fragment_printf(&name, "registration");
    trace_record_format_thread(&thread_label, record->is_json, batch->thread_id);
    begin_record(record, &name, &thread_label, batch->start_ns, batch->duration_ns);
    strbuf_printf(record,
                  record->is_json
                      ? "\"calls\":%zu,\"binaries\":%zu,\"kernels\":%zu,\"variables\":%zu"
                      : "calls=%zu, binaries=%zu, kernels=%zu, variables=%zu)",
                  batch->call_count, batch->counts[REGISTRATION_BINARY],
                  batch->counts[REGISTRATION_KERNEL], batch->counts[REGISTRATION_VARIABLE]);
    end_record(record, batch->duration_ns);
}
