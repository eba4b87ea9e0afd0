/* Why an allocation, a free, a copy or a fill failed. */
#pragma once

#include "observe/event/call.h"

bool explain_memory(struct strbuf *explanation, const struct call *call);
