/* Formats records: lines of text, or events in Chrome's trace format if record->is_json. */
#pragma once

#include "observe/event/call.h"

/* A run of consecutive registration calls, which the trace shows as one record. */
struct registration_batch {
    size_t call_count;
    size_t counts[REGISTRATION_COUNT];
    uint64_t start_ns, duration_ns;
    long thread_id; /* Of the first call. */
};

/* The part of each record that identifies its thread. */
void trace_record_format_thread(struct fragment *thread_label, bool is_json, long thread_id);

void trace_record_format_header(struct strbuf *record);
void trace_record_format_call(struct strbuf *record, const struct call *call,
                              const struct fragment *thread_label);
void trace_record_format_registrations(struct strbuf *record,
                                       const struct registration_batch *batch);
