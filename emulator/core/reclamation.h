/* Epoch-based reclamation of what kernels read without the lock. The caller holds global_lock. */
#pragma once

#include "object.h"

/* One for each submitted kernel. Its id orders it among the other objects' ids. */
struct reader {
    unsigned long long id;
    TAILQ_ENTRY(reader) link;
};

struct deferred_call {
    void (*function)(void *argument);
    void *argument;
    unsigned long long id;
    STAILQ_ENTRY(deferred_call) link;
};

void reclamation_add_reader(struct reader *reader);
void reclamation_remove_reader(struct reader *reader);
/* Calls function when all current readers have been removed, which may be at once. */
void reclamation_defer(struct deferred_call *call, void (*function)(void *), void *argument);
