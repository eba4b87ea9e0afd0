#include "fastpath/copy_outcome.h"

static _Thread_local struct copy_outcome outcome;
static struct copy_outcome (*_Atomic source)(void);

void copy_outcome_set_source(struct copy_outcome (*take)(void))
{
    source = take;
}

struct copy_outcome copy_outcome_take(void)
{
    if (source)
        return source();
    const struct copy_outcome taken = outcome;
    outcome = (struct copy_outcome){0};
    return taken;
}

void copy_outcome_record(enum staging_reason reason, size_t size)
{
    outcome.reason = reason;
    if (reason == STAGING_DONE)
        outcome.staged_bytes += size;
}
