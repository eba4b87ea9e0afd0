/* What a call does, in terms common to the runtime and driver APIs. A row fills this in from its
 * arguments, before the call, with the macros of trait_macros.h. */
#pragma once

#include <cuda.h>
#include <stdbool.h>
#include <stddef.h>

enum call_action {
    ACTION_NONE,
    /* These use `resource`. */
    ACTION_CREATE,
    ACTION_FREE,
    ACTION_RELEASE,
    ACTION_BEGIN_CAPTURE,
    ACTION_BEGIN_CAPTURE_TO_GRAPH,
    ACTION_END_CAPTURE,
    ACTION_DESTROY_CONTEXT,
    /* These use `transfer`. */
    ACTION_COPY,
    ACTION_FILL,
    /* These use `transfer_list`, `launch` and `registration`. */
    ACTION_COPY_LIST,
    ACTION_LAUNCH,
    ACTION_REGISTER,

    ACTION_RELEASE_CONTEXT,
    ACTION_SYNCHRONIZE,
};

enum resource_kind {
    RESOURCE_DEVICE_MEMORY,
    RESOURCE_MANAGED_MEMORY,
    RESOURCE_PINNED_MEMORY,
    RESOURCE_LAST_MEMORY = RESOURCE_PINNED_MEMORY,
    RESOURCE_ARRAY,
    RESOURCE_STREAM,
    RESOURCE_EVENT,
    RESOURCE_GRAPH,
    RESOURCE_GRAPH_EXEC,
    RESOURCE_LAST_REPORTED = RESOURCE_GRAPH_EXEC,
    /* Graphs that a stream is being captured into. The driver destroys one if its capture fails. */
    RESOURCE_OWNED_CAPTURE_GRAPH,
    RESOURCE_UNOWNED_CAPTURE_GRAPH, /* Such as a child graph, which the program must not destroy. */
};

struct resource_request {
    enum resource_kind kind;
    unsigned dimension_count;
    const void *handle;
    const void *output; /* Where the call stores the handle, if it does. */
    size_t extent[3];   /* In elements for an array, and otherwise in bytes. */
    size_t bytes;
    const size_t *pitch; /* Where the call stores the pitch, which then determines the bytes. */
};

/* Numbered as cudaMemcpyKind is. */
enum copy_direction {
    DIRECTION_HOST_TO_HOST,
    DIRECTION_HOST_TO_DEVICE,
    DIRECTION_DEVICE_TO_HOST,
    DIRECTION_DEVICE_TO_DEVICE,
    DIRECTION_INFERRED,
    DIRECTION_COUNT = DIRECTION_INFERRED,
};

struct operand {
    enum { OPERAND_NONE, OPERAND_POINTER, OPERAND_ARRAY, OPERAND_VARIABLE } type;
    const void *handle;
    const char *name;       /* The parameter's. */
    const char *pitch_name; /* Null unless the memory is pitched. */
    union {
        size_t pitch;
        size_t offset; /* Into a variable. */
    };
};

struct transfer {
    struct operand dst, src;
    size_t width_bytes, row_count;
    unsigned direction; /* A copy_direction, unless the argument is invalid. */
};

/* Copies that structs or arrays describe. They are read only after the call has succeeded. */
struct transfer_list {
    struct transfer (*get_transfer)(const void *const arguments[], size_t index);
    size_t count;
    const void *arguments[3];
};

struct launch_shape {
    bool is_known;
    unsigned grid[3], block[3];
    size_t shared_bytes;
};

enum registration {
    REGISTRATION_BINARY,
    REGISTRATION_KERNEL,
    REGISTRATION_VARIABLE,
    REGISTRATION_OTHER,
    REGISTRATION_COUNT,
};

struct call_traits {
    const struct front_end *front_end;
    enum call_action action;
    int default_error;  /* What --fail injects, if not the action's default. */
    bool is_release;    /* Succeeds once the driver has shut down. */
    bool is_async;      /* A copy or fill that is ordered in a stream. */
    bool is_per_thread; /* A null stream is the per-thread default stream. */
    bool is_graph_node; /* Records the action in a graph node, and does not perform it. */
    CUstream stream;
    const void *kernel;
    union {
        struct resource_request resource;
        struct transfer transfer;
        struct transfer_list transfer_list;
        struct launch_shape launch;
        enum registration registration;
    };
};
