/* The callers that block longest in copies, synchronizations and allocations. */
#pragma once

#include "observe/event/call.h"

void caller_stats_count_call(const struct call *call);
void caller_stats_print(void);
