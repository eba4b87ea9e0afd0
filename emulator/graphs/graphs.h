/* Graphs, their executable copies, and the capture of streams into them. */
#pragma once

#include "../kernels/kernels.h"

/* A node of any type is described as the driver's generic calls describe it. */
#define NODE(kind, ...) (&(CUgraphNodeParams){.type = CU_GRAPH_NODE_TYPE_##kind, __VA_ARGS__})
#define EMPTY_NODE NODE(EMPTY, .reserved2 = 0)
#define COPY_NODE(copy) NODE(MEMCPY, .memcpy.copyParams = (copy))
#define FILL_NODE(...) NODE(MEMSET, .memset = __VA_ARGS__)
#define HOST_NODE(function, data) NODE(HOST, .host = {function, data})
#define CHILD_NODE(child) NODE(GRAPH, .graph.graph = (child))
#define RECORD_NODE(recorded) NODE(EVENT_RECORD, .eventRecord.event = (recorded))
#define WAIT_NODE(awaited) NODE(WAIT_EVENT, .eventWait.event = (awaited))
#define ALLOCATION_NODE(...) NODE(MEM_ALLOC, .alloc = __VA_ARGS__)
#define FREE_NODE(address) NODE(MEM_FREE, .free.dptr = (address))

/* The owner of a copy's or a memset's memory when its node was created. */
struct memory_owner {
    enum { PAGEABLE, OF_CONTEXT, OF_POOL, OF_GRAPH } kind;
    CUdevice device;
    unsigned long long context_id;
};

/* What a node does. It owns the child graph that its parameters name. */
struct content {
    CUgraphNodeParams parameters;
    void *held; /* an event, a reservation, a launch, an operation batch or a conditional */
    struct memory_owner memory_owners[2];
};

/* A programmatic edge is run as a full dependency, which is one of the orders that it allows. */
struct edge {
    CUgraphNode from, to;
    CUgraphEdgeData data;
    TAILQ_ENTRY(edge) in_graph, in_from, in_to;
};
TAILQ_HEAD(edges, edge);

struct CUgraphNode_st {
    struct object object;
    CUgraph graph;
    struct content content;
    struct edges incoming, outgoing;
    TAILQ_ENTRY(CUgraphNode_st) link;
    unsigned long long original; /* the id of the node that this one copies */
    bool disabled;
    CUgraphNode next_to_run;
    /* For the duration of one call. */
    size_t mark;
    CUgraphNode counterpart, next_to_compare;
    struct task *task;
};

struct CUgraph_st {
    struct object object;
    TAILQ_HEAD(nodes, CUgraphNode_st) nodes;
    struct edges edges;
    SLIST_HEAD(, graph_reference) user_object_references;
    bool is_child;
    CUgraphNode first_to_run;
};

struct CUgraphExec_st {
    struct object object;
    CUgraph graph;               /* its own sorted copy */
    unsigned long long original; /* the id of the graph that it was last made or updated from */
    cuuint64_t flags;
    struct task *last_launch;
};

/* An address that a graph's allocation node keeps for as long as any node names it. */
struct reservation {
    struct object object;
    struct block *block;
    CUmemAccessDesc *access_descriptors;
    unsigned long long owner; /* the id of the allocation node's graph */
    enum freed_by { FREED_BY_NONE, FREED_BY_OWNER, FREED_BY_OTHER_GRAPHS } freed_by;
};

static inline CUgraphNodeType node_get_type(CUgraphNode node)
{
    return node->content.parameters.type;
}

static inline CUgraph node_get_child(CUgraphNode node)
{
    return node_get_type(node) == CU_GRAPH_NODE_TYPE_GRAPH ? node->content.parameters.graph.graph
                                                           : NULL;
}

static inline bool is_conditional_node(CUgraphNode node)
{
    return node_get_type(node) == CU_GRAPH_NODE_TYPE_CONDITIONAL;
}

/* A node's subgraphs are its child graph, or the bodies of a conditional node. */
static inline unsigned node_count_subgraphs(CUgraphNode node)
{
    return is_conditional_node(node) ? node->content.parameters.conditional.size
                                     : node_get_child(node) != NULL;
}

static inline CUgraph node_get_subgraph(CUgraphNode node, unsigned index)
{
    return is_conditional_node(node) ? node->content.parameters.conditional.phGraph_out[index]
                                     : node_get_child(node);
}

/* For a kernel node. */
static inline CUcontext content_get_context(const struct content *content)
{
    return content->parameters.kernel.ctx;
}

static inline bool is_memory_node(CUgraphNode node)
{
    return node_get_type(node) == CU_GRAPH_NODE_TYPE_MEM_ALLOC ||
           node_get_type(node) == CU_GRAPH_NODE_TYPE_MEM_FREE;
}

/* graph.c */
CUresult graph_check(CUgraph graph);
CUresult graph_create(CUgraph *out, unsigned flags);
/* True unless a child graph node or a capture owns the graph. */
bool graph_is_user_owned(CUgraph graph);
CUresult graph_destroy(CUgraph graph);
bool graph_owns_memory(CUgraph graph);
bool graph_contains(CUgraph graph, CUgraph inner);
/* Links the nodes in an order to run in. Returns a node that a cycle blocks, or NULL. */
CUgraphNode graph_sort(CUgraph graph);

/* node.c */
CUresult node_check(CUgraphNode node);
CUresult node_check_type(CUgraphNode node, CUgraphNodeType type);
CUresult nodes_check(CUgraph graph, const CUgraphNode *nodes, const CUgraphEdgeData *data,
                     size_t count);
CUresult node_create(CUgraphNode *out, CUgraph graph);
void content_release(struct content *content);

/* clone.c */
CUresult graph_copy(CUgraph *out, CUgraph graph);
CUresult graph_clone(CUgraph *out, CUgraph graph);
/* Looks in child graphs too. */
CUgraphNode graph_find_copy(CUgraph graph, CUgraphNode original);
CUresult graph_find_in_clone(CUgraphNode *out, CUgraphNode original, CUgraph clone);

/* editing.c */
CUresult node_add(CUgraphNode *out, CUgraph graph, const CUgraphNode *dependencies,
                  const CUgraphEdgeData *data, size_t count, CUgraphNodeParams *parameters);
CUresult node_add_allocation(CUgraphNode *out, CUgraph graph, const CUgraphNode *dependencies,
                             size_t count, CUDA_MEM_ALLOC_NODE_PARAMS *request);
CUresult node_make_replacement(struct content *content, CUgraphNode node,
                               const CUgraphNodeParams *parameters);
CUresult node_replace(CUgraphNode node, const struct content *content);
CUresult node_set(CUgraphNode node, const CUgraphNodeParams *parameters);
/* For the parameters that begin with those of an older struct. */
CUresult node_get(void *out, size_t size, CUgraphNode node);
CUresult node_destroy(CUgraphNode node);
CUresult edges_add(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to,
                   const CUgraphEdgeData *data, size_t count);
CUresult edges_remove(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to,
                      const CUgraphEdgeData *data, size_t count);

/* ownership.c */
CUresult node_check_memory_ownership(CUgraphNode node);
CUresult graph_check_child(CUgraph graph, CUgraph child);

/* content.c */
/* For generic parameters from the program. */
CUresult content_check_padding(const CUgraphNodeParams *parameters);
CUresult content_make(struct content *content, const CUgraphNodeParams *parameters);
const char *content_get_name(const struct content *content);
CUresult content_make_job(struct job *job, const struct content *content);

/* kernel_node.c */
CUresult kernel_node_initialize(struct content *content);
void kernel_node_set_launch(struct content *content, struct launch *launch);
CUresult kernel_node_copy_attributes(struct content *destination, const struct content *source);
CUresult kernel_node_get_attribute(CUgraphNode node, CUkernelNodeAttrID id,
                                   CUkernelNodeAttrValue *out);
CUresult kernel_node_set_attribute(CUgraphNode node, CUkernelNodeAttrID id,
                                   const CUkernelNodeAttrValue *value);

/* edges.c */
struct edge *edge_find(CUgraphNode from, CUgraphNode to);
/* data may be NULL. */
CUresult edge_add(CUgraphNode from, CUgraphNode to, const CUgraphEdgeData *data);
size_t node_count_dependencies(CUgraphNode node);
CUresult edges_remove_each(const CUgraphNode *from, const CUgraphNode *to, size_t count);
void edges_remove_all(CUgraphNode node);

/* listing.c */
CUresult list_nodes(CUgraph graph, CUgraphNode *nodes, size_t *count, bool only_roots);
CUresult list_edges(CUgraph graph, CUgraphNode *from, CUgraphNode *to, CUgraphEdgeData *data,
                    size_t *count);
CUresult list_dependencies(CUgraphNode node, CUgraphNode *nodes, CUgraphEdgeData *data,
                           size_t *count);
CUresult list_dependents(CUgraphNode node, CUgraphNode *nodes, CUgraphEdgeData *data,
                         size_t *count);
CUresult graph_print(CUgraph graph, const char *path);

/* executable.c */
CUresult executable_check(CUgraphExec executable);
CUresult executable_create(CUgraphExec *out, CUgraph graph, cuuint64_t flags);
CUresult executable_create_with(CUgraphExec *out, CUgraph graph,
                                CUDA_GRAPH_INSTANTIATE_PARAMS *params);
/* Only one executable at a time can use an allocation node's address or a conditional handle. */
bool graph_is_memory_in_use(CUgraph graph, CUgraphExec except);

/* update_rules.c */
bool content_is_change_allowed(const struct content *old, const struct content *new);

/* matching.c */
enum match_by { BY_EDGES, BY_ORDER };
/* Sets each node's counterpart to the node of the old graph that it can replace. */
CUresult graph_match(CUgraph graph, CUgraph old, enum match_by by,
                     CUgraphExecUpdateResultInfo *report);

/* update.c */
CUresult executable_update(CUgraphExec executable, CUgraph graph,
                           CUgraphExecUpdateResultInfo *report);
CUresult executable_set(CUgraphExec executable, CUgraphNode node,
                        const CUgraphNodeParams *parameters);
/* Replaces *node with the executable's copy, if its type can be disabled. */
CUresult executable_find_switchable_node(CUgraphExec executable, CUgraphNode *node);

/* launch.c */
/* Call node_release_job once the job's objects have been retained. */
CUresult node_make_job(struct job *job, CUgraphNode node);
void node_release_job(const struct job *job, CUgraphNode node);
CUresult executable_launch(CUgraphExec executable, CUstream stream);

/* graph_memory.c */
CUresult reservation_create(struct content *content);
CUresult reservation_find(struct content *content);
CUresult graph_memory_trim(CUdevice device);
CUresult graph_memory_get_attribute(CUdevice device, CUgraphMem_attribute attribute, void *out);
CUresult graph_memory_set_attribute(CUdevice device, CUgraphMem_attribute attribute,
                                    const void *value);

/* user_object.c */
CUresult user_object_create(CUuserObject *out, void *data, CUhostFn destructor, unsigned count,
                            unsigned flags);
CUresult user_object_retain(CUuserObject object, unsigned count);
CUresult user_object_release(CUuserObject object, unsigned count);
CUresult graph_retain_user_object(CUgraph graph, CUuserObject object, unsigned count,
                                  unsigned flags);
CUresult graph_release_user_object(CUgraph graph, CUuserObject object, unsigned count);
CUresult graph_copy_user_objects(CUgraph copy, CUgraph graph);
void graph_release_user_objects(CUgraph graph);

/* capture.c */
CUresult capture_begin(CUstream stream, CUgraph graph, const CUgraphNode *dependencies,
                       const CUgraphEdgeData *data, size_t count, CUstreamCaptureMode mode);
CUresult capture_end(CUstream stream, CUgraph *out);
CUresult capture_get_info(CUstream stream, CUstreamCaptureStatus *status, cuuint64_t *id,
                          CUgraph *graph, const CUgraphNode **nodes, const CUgraphEdgeData **data,
                          size_t *count);

/* recording.c */
CUresult capture_add(CUstream stream, CUgraphNodeParams *parameters);
CUresult capture_update_dependencies(CUstream stream, const CUgraphNode *nodes,
                                     const CUgraphEdgeData *data, size_t count, unsigned flags);
CUresult capture_add_launch(CUstream stream, struct launch *launch);
CUresult capture_record(CUstream stream, CUevent event, unsigned flags);
CUresult capture_wait(CUstream stream, CUevent event, unsigned flags);
