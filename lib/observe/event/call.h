/* One call: the event that the observers consume. */
#pragma once

#include "fastpath/copy_outcome.h"
#include "observe/event/front_end.h"
#include "observe/event/signature.h"
#include "observe/event/traits.h"

#include <stdatomic.h>

struct parameter {
    const char *type;
    const char *name;
    unsigned char shape;
    enum parameter_role role;

    /* How it is formatted. The arrays are indexed by strbuf.is_json. */
    struct fragment labels[2];
    bool label_opens_quote[2];
    bool is_plain; /* Whether the decoder formats the argument itself, whatever its value. */
    const struct decoder *decoder;
    const struct enumerator *enumerators;
    enum { BY_VALUE, READ_BY_CALL, WRITTEN_BY_CALL } passing;
};

/* The run-time description of an export, built from its signature at its first call. */
struct function {
    struct function *next;
    const struct front_end *front_end;
    const char *name;
    char source_name[FUNCTION_NAME_SIZE]; /* Without _v2, _ptsz and similar suffixes. */
    struct fragment name_fragment;
    struct parameter result;
    struct parameter parameters[MAX_PARAMETER_COUNT + 1]; /* Ends with a null name. */

    atomic_bool has_no_fail_rule;
    atomic_ullong call_count, error_count, total_ns;
    char prototype[]; /* Split into the types and names above. */
};

struct call {
    const struct signature *signature;
    const struct call_traits *traits;
    const void *const *arguments;
    void *result;
    const void *caller; /* The return address. */

    /* Set by front_end.finish_call. The two APIs number their errors alike. */
    int error;
    struct copy_outcome copy_outcome; /* Only for an observed copy. */

    /* Set by the observers. */
    struct function *function; /* Null if the call is not observed. */
    uint64_t start_ns, duration_ns;
    const struct fail_rule *injected_by;
    struct resource *pending_release;
};

static inline bool call_has_failed(const struct call *call)
{
    return call->error != CUDA_SUCCESS && call->error != CUDA_ERROR_NOT_READY;
}

static inline bool call_is_copy(const struct call *call)
{
    const enum call_action action = call->traits->action;
    return (action == ACTION_COPY || action == ACTION_COPY_LIST) && !call->traits->is_graph_node;
}

static inline const struct driver_access *call_get_driver(const struct call *call)
{
    return call->traits->front_end->get_driver();
}
