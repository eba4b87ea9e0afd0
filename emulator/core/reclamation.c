/* Both queues are ordered by id, so only their heads are compared. */
#include "reclamation.h"

static TAILQ_HEAD(, reader) readers = TAILQ_HEAD_INITIALIZER(readers);
static STAILQ_HEAD(, deferred_call) calls = STAILQ_HEAD_INITIALIZER(calls);

void reclamation_add_reader(struct reader *reader)
{
    reader->id = object_allocate_id();
    TAILQ_INSERT_TAIL(&readers, reader, link);
}

static bool is_due(const struct deferred_call *call)
{
    return call && (TAILQ_EMPTY(&readers) || call->id < TAILQ_FIRST(&readers)->id);
}

void reclamation_remove_reader(struct reader *reader)
{
    TAILQ_REMOVE(&readers, reader, link);
    for (struct deferred_call *call; is_due(call = STAILQ_FIRST(&calls));) {
        STAILQ_REMOVE_HEAD(&calls, link);
        call->function(call->argument);
    }
}

void reclamation_defer(struct deferred_call *call, void (*function)(void *), void *argument)
{
    *call = (struct deferred_call){function, argument, .id = object_allocate_id()};
    if (TAILQ_EMPTY(&readers))
        function(argument);
    else
        STAILQ_INSERT_TAIL(&calls, call, link);
}
