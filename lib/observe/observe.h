/* The hook through which a front end reports its calls. rows.h generates the calls to it. */
#pragma once

#include "observe/event/call.h"

/* True until the first call has read the options, and afterwards if any observer is enabled. */
extern __attribute__((visibility("hidden"))) atomic_bool observe_enabled;

static inline bool observe_is_enabled(void)
{
    return atomic_load_explicit(&observe_enabled, memory_order_relaxed);
}

/* Returns false if a failure was injected: *result is set, and the call must have no effect. */
bool observe_begin(struct call *call, const struct signature *signature,
                   const struct call_traits *traits, const void *const *arguments, void *result,
                   const void *caller);

void observe_end(struct call *call);
