/* Why a launch, or another call on a kernel, failed. */
#pragma once

#include "observe/event/call.h"

bool explain_kernel(struct strbuf *explanation, const struct call *call);
