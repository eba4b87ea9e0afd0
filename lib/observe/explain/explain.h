/* Logs why a call failed. Each explain_ function of this directory appends a cause and returns
 * true, or appends nothing and returns false. */
#pragma once

#include "observe/event/call.h"

void explain_call(const struct call *call);
