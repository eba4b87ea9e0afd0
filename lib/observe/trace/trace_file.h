/* The trace's file. An appended record is in the page cache, so a crash does not lose it. An error
 * is logged once, and ends the trace. The caller serializes all calls. */
#pragma once

#include "util/strbuf.h"

enum { MAX_TRAILER_BYTES = 2 };

/* trailer is rewritten after each record, so that the file is always well formed. */
void trace_file_open(const char *name, const char *trailer);

void trace_file_append(struct strbuf *record);

/* Removes a file's padding and stops padding it, or writes a stream's trailer. */
void trace_file_finish(void);

/* Closes the file without changing it, as a forked child must. */
void trace_file_close(void);
