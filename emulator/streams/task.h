/* The scheduler. All work is a task that starts when its dependencies have finished. A
   task is live until it finishes. */
#pragma once

#include "../core/reclamation.h"
#include "workers.h"

#include <time.h>

/* How a stream is ordered with the legacy stream. */
enum stream_mode { STREAM_MODE_LEGACY, STREAM_MODE_BLOCKING, STREAM_MODE_NON_BLOCKING };

struct extent {
    size_t width, height, depth;
};

/* Where the rows of a copy or a memset lie in the host's memory. */
struct rows {
    char *bytes;
    size_t pitch, layer_pitch;
};

/* What a task does. Without a function it is only a marker in the stream. */
struct job {
    void (*run)(const struct job *job); /* called without the lock */
    bool runs_in_caller;
    bool runs_after_fault;
    bool is_kernel;
    bool is_reader;  /* finds its memory when it runs, as a kernel does */
    CUresult status; /* the context's fault when it starts */
    CUresult fault;  /* what it does to its context */
    void *held[2];   /* objects that it needs */
    void *owned;     /* memory to free after it */
    /* That of its task, with --sanitize. */
    struct sanitizer_task *sanitizer_task;
    union {
        struct {
            struct rows to, from;
            struct extent extent;
            unsigned value, element_size;
        };
        struct {
            CUhostFn function;
            CUstreamCallback callback;
            CUstream stream;
            void *data;
        };
        struct {
            struct reader reader;
            size_t stack_limit_bytes;
            unsigned max_resident_blocks;
        };
        uint64_t record_number; /* of an interprocess event */
    };
};

static inline bool job_has_reader(const struct job *job)
{
    return job->is_kernel || job->is_reader;
}

struct task {
    struct object object;
    struct job job;
    enum stream_mode mode;
    unsigned pending_dependency_count;
    bool out_of_memory;
    struct timespec finished;
    SLIST_HEAD(, dependent) dependents;
    STAILQ_ENTRY(task) queue;
    struct work_item work_item;
};

/* The caller of task_create holds the task, and must start it and release it. */
CUresult task_create(struct task **out, CUcontext context, const struct job *job);
/* The earlier task may be NULL or finished. A failure here is reported by task_start. */
void task_add_dependency(struct task *task, struct task *earlier);
void task_add_blocking_dependencies(struct task *task);
CUresult task_start(struct task *task);
bool task_is_pending(const struct task *task);
/* The waits drop the lock, and return the context's fault. No context means every context. */
CUresult task_run_in_caller(struct task *task);
CUresult task_wait(struct task *task);
CUresult tasks_wait(CUcontext context, enum stream_mode max_mode);
bool tasks_are_pending(CUcontext context, enum stream_mode max_mode);
