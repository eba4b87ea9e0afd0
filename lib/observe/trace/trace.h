/* Writes each call to the trace. */
#pragma once

#include "observe/event/call.h"

void trace_start(void);
void trace_write_call(const struct call *call);

/* Later calls are still written. */
void trace_finish(void);

void trace_reset_after_fork(void);
