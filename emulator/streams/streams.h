/* Streams, events and host functions, and their restrictions during capture. */
#pragma once

#include "task.h"

enum { LEAST_PRIORITY = 0, GREATEST_PRIORITY = -5 };

/* A capture is live until it ends. */
struct capture {
    struct object object;
    CUgraph graph;
    bool owns_graph;
    CUstream origin;
    CUstreamCaptureMode mode;
    unsigned long long thread;
    bool invalidated;
};

/* The position of a stream or an event in a capture: the dependencies of the next node. */
struct capture_position {
    struct capture *capture;
    CUgraphNode *nodes;
    CUgraphEdgeData *edges;
    size_t count;
};

struct stream_attributes {
    int priority;
    CUaccessPolicyWindow window;
    CUsynchronizationPolicy policy;
    CUlaunchMemSyncDomain domain;
    CUlaunchMemSyncDomainMap domain_map;
};

struct CUstream_st {
    struct object object;
    enum stream_mode mode;
    unsigned long long thread; /* id of the owning thread, for a per-thread default stream */
    struct task *last;
    struct capture_position position;
    struct stream_attributes attributes;
};

struct CUevent_st {
    struct object object;
    unsigned flags;
    struct task *marker;
    struct shared_memory *shared_memory; /* of an interprocess event */
    uint64_t record_number;              /* of the record that marker stands for */
    struct capture_position position;
};

static inline bool is_captured(CUstream stream)
{
    return stream->position.capture;
}

static inline CUresult capture_invalidate(struct capture *capture, CUresult error)
{
    capture->invalidated = true;
    return error;
}

/* capture_position.c */
void capture_position_clear(struct capture_position *position);
CUresult capture_position_extend(struct capture_position *position, struct capture *capture,
                                 const CUgraphNode *nodes, size_t count);
/* Preserves the first retained_count nodes. */
CUresult capture_position_rebuild(struct capture_position *position, struct capture *capture,
                                  size_t retained_count, const CUgraphNode *nodes, size_t count);

/* stream.c */
extern struct kind stream_kind;
CUresult stream_create_in_context(CUstream *out, CUcontext context, enum stream_mode mode);
int stream_clamp_priority(int priority);
CUresult stream_create(CUstream *out, unsigned flags, int priority);
CUresult stream_destroy(CUstream stream);
void streams_end_thread(void);
/* Checks a handle, and turns a default stream's into its object. */
CUresult stream_resolve(CUstream *stream);
/* The job also waits for the earlier task, if there is one. */
CUresult stream_submit(CUstream stream, const struct job *job, struct task *earlier);

/* capture_rules.c. A rejected call also invalidates the capture. */
extern struct kind capture_kind;
bool capture_blocks_legacy(CUstream legacy);
CUresult capture_reject_stream(CUstream stream);
CUresult capture_reject_context(CUcontext context);
CUresult capture_reject_event(CUevent event);
CUresult capture_reject_unsafe_call(void);
CUresult capture_exchange_mode(CUstreamCaptureMode *mode);
/* Resolves a stream, and checks that no capture prohibits new work. */
CUresult stream_prepare(CUstream *stream);
/* For work that cannot be captured. */
CUresult stream_prepare_uncaptured(CUstream *stream);

/* stream_attributes.c */
CUresult stream_get_attribute(CUstream stream, CUstreamAttrID attribute, CUstreamAttrValue *out);
CUresult stream_set_attribute(CUstream stream, CUstreamAttrID attribute,
                              const CUstreamAttrValue *value);
CUresult stream_get_device(CUstream stream, CUdevice *out);
CUresult stream_copy_attributes(CUstream to, CUstream from);

/* event.c */
extern struct kind event_kind;
CUresult event_create(CUevent *out, unsigned flags);
CUresult event_check(CUevent event);
void event_set_marker(CUevent event, struct task *marker);
CUresult event_get_elapsed_time(float *milliseconds, CUevent start, CUevent end);

/* host.c */
struct job host_make_job(CUhostFn function, void *data);
CUresult host_add_callback(CUstream handle, CUstreamCallback callback, void *data, unsigned flags);
