/* Passes each call to the observers that the options enable, and prints their reports at exit. */
#pragma once

#include "observe/event/call.h"

struct observer_ops {
    /* Precedes a front end's first call. May be repeated. */
    void (*attach)(const struct front_end *front_end);
    void (*begin_call)(struct call *call);
    /* Only if begin_call has set call->function. */
    void (*end_call)(struct call *call);
};

extern const struct observer_ops local_observer_ops;
