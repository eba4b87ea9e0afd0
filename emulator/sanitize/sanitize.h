/* What the driver tells the checks of --sanitize. Call these only if options.sanitize is set. Each
   needs global_lock, unless it says otherwise. */
#pragma once

#include "../simt/simt.h"

/* instrument.c. Call once, before any kernel is decoded. */
void sanitizer_initialize(void);

/* shadow.c: the access history of one allocation. */
struct shadow;

struct sanitizer_allocation {
    uint64_t address, size;
    char *bytes;
    const char *type_name;     /* such as "device" */
    const char *variable_name; /* NULL unless it is a module's variable */
    bool is_initialized;       /* also if it can be written where the checks do not see it */
};

/* Returns NULL if memory runs out. */
struct shadow *sanitizer_create_shadow(const struct sanitizer_allocation *allocation);
void sanitizer_destroy_shadow(struct shadow *shadow);

/* tasks.c: the order that the program has requested between tasks, whenever they really run. */
struct sanitizer_task;

/* A task follows all that the host has waited for. Its dependencies are added before it is
   submitted, whether or not they have finished. */
struct sanitizer_task *sanitizer_create_task(void);
void sanitizer_destroy_task(struct sanitizer_task *task);
void sanitizer_add_dependency(struct sanitizer_task *task, const struct sanitizer_task *earlier);
/* A task without a stream is a graph's node. stream_id is 0 for the legacy stream. */
void sanitizer_set_stream(struct sanitizer_task *task, uint64_t stream_id);
void sanitizer_submit_task(struct sanitizer_task *task, bool may_access_memory);
/* Returns a task that stands for the set of tasks with this key, which can be any address. */
struct sanitizer_task *sanitizer_get_task_set(const void *key);
/* Orders task before all tasks that are created later. */
void sanitizer_synchronize_host(const struct sanitizer_task *task);
void sanitizer_begin_task(struct sanitizer_task *task);
void sanitizer_end_task(void);

/* The functions below need no lock, and are called between the last two. */

/* For a wait on a value, which any task that has begun may have set: orders them all before all
   later accesses. */
void sanitizer_assume_order(void);

/* Returns the shadow of the allocation that contains address, or NULL. */
typedef struct shadow *sanitizer_shadow_finder(void *host_context, uint64_t address);

/* Attaches task to launch. */
void sanitizer_prepare_launch(struct sanitizer_task *task, struct simt_launch *launch,
                              sanitizer_shadow_finder *find_shadow);

/* transfers.c. The pointers are into the allocations' bytes, and a shadow may be NULL. */
struct sanitizer_range {
    struct shadow *shadow;
    const char *bytes;
};

void sanitizer_check_copy(struct sanitizer_task *task, struct sanitizer_range target,
                          struct sanitizer_range source, size_t size);
void sanitizer_check_fill(struct sanitizer_task *task, struct sanitizer_range target, size_t size);
void sanitizer_mark_written(struct sanitizer_range target, size_t size);
void sanitizer_check_free(struct sanitizer_task *task, struct shadow *shadow);
/* For a graph's allocation, which is uninitialized again in each launch. */
void sanitizer_reuse_shadow(struct shadow *shadow);
