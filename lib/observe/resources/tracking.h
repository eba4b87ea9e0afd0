/* Applies each call to the resource table, for the leak report and for peak memory. */
#pragma once

#include "observe/event/call.h"

void tracking_begin_call(struct call *call);
void tracking_end_call(const struct call *call);
