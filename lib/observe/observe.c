#include "observe/observe.h"

#include "observe/observers.h"
#include "observe/runtime_instances.h"
#include "util/macros.h"
#include "util/options.h"

atomic_bool observe_enabled = true;

/* Possibly those of another copy of this code in the process. Null until they have started. */
static _Atomic(const struct observer_ops *) observers;

/* Idempotent, and holds no lock: a constructor may call it with the loader's lock held, while
 * another thread waits here for that lock. */
static void start_observing(const struct front_end *front_end)
{
    observe_enabled = options_read() && options_has_observer();
    if (!observe_enabled)
        return;
    const struct observer_ops *elected = runtime_instances_elect(&local_observer_ops);
    elected->attach(front_end);
    observers = elected;
}

bool observe_begin(struct call *call, const struct signature *signature,
                   const struct call_traits *traits, const void *const *arguments, void *result,
                   const void *caller)
{
    /* Not a compound literal: zeroing the whole struct costs 15 ns on x86-64. */
    call->signature = signature;
    call->traits = traits;
    call->arguments = arguments;
    call->result = result;
    call->caller = caller;
    call->error = 0;
    call->function = NULL;
    call->injected_by = NULL;
    call->pending_release = NULL;
    if (UNLIKELY(!observers))
        start_observing(traits->front_end);
    if (LIKELY(observers))
        observers->begin_call(call);
    return !call->injected_by;
}

void observe_end(struct call *call)
{
    call->traits->front_end->finish_call(call);
    if (call->function)
        observers->end_call(call);
}
