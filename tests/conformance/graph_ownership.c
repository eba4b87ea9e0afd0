/* Which graphs may free an allocation, and which operations a child graph allows. */
#include "graph_fixtures.h"

static cudaGraphNode_t node;

static cudaError_t add_allocation(cudaGraph_t graph, size_t size, char **address)
{
    struct cudaMemAllocNodeParams request = {
        {.allocType = cudaMemAllocationTypePinned, .location.type = cudaMemLocationTypeDevice},
        .bytesize = size};
    const cudaError_t result = cudaGraphAddMemAllocNode(&node, graph, NULL, 0, &request);
    *address = request.dptr;
    return result;
}

static char *allocation_in(cudaGraph_t graph)
{
    char *address;
    ASSERT_SUCCESS(add_allocation(graph, 256, &address));
    return address;
}

/* The free node depends on the graph's first node, if there is one. */
static cudaError_t add_free(cudaGraph_t graph, void *address)
{
    cudaGraphNode_t first;
    size_t count = 1;
    ASSERT_SUCCESS(cudaGraphGetNodes(graph, &first, &count));
    return cudaGraphAddMemFreeNode(&node, graph, count ? &first : NULL, count, address);
}

static void test_free_in_owner(void)
{
    cudaGraph_t owner = new_graph();
    char *address = allocation_in(owner);
    PRINT_CALL(add_free(owner, address + 16));
    PRINT_CALL(add_free(owner, address));
    PRINT_CALL(add_free(owner, address));
    PRINT_CALL(add_free(new_graph(), address));
    PRINT_VALUE(node_count(owner));
    run_graph(owner);
    PRINT_CALL(cudaFreeAsync(address, NULL));
    PRINT_CALL(cudaFree(address));
}

static void test_free_in_other_graph(void)
{
    cudaGraph_t owner = new_graph(), second = new_graph(), third = new_graph();
    char *address = allocation_in(owner);
    PRINT_CALL(add_free(second, address));
    PRINT_CALL(add_free(second, address));
    PRINT_CALL(add_free(third, address));
    PRINT_CALL(add_free(owner, address));
    ASSERT_SUCCESS(cudaGraphDestroy(second));
    ASSERT_SUCCESS(cudaGraphDestroy(third));
    PRINT_CALL(add_free(owner, address));
}

static void test_free_after_owner_destruction(void)
{
    cudaGraph_t owner = new_graph(), other = new_graph();
    char *address = allocation_in(owner);
    run_graph(owner);
    ASSERT_SUCCESS(cudaGraphDestroy(owner));
    if (PRINT_CALL(add_free(other, address)) == cudaSuccess)
        run_graph(other);
    PRINT_CALL(cudaFree(address));
}

static void test_unordered_free(void)
{
    cudaGraph_t owner = new_graph();
    cudaGraphExec_t executable;
    char *address = allocation_in(owner);
    PRINT_CALL(cudaGraphAddMemFreeNode(&node, owner, NULL, 0, address));
    PRINT_CALL(cudaGraphInstantiate(&executable, owner, 0));
}

static void test_captured_free(void)
{
    cudaStream_t stream = cudaStreamPerThread;
    cudaGraph_t graph;
    void *address;
    ASSERT_SUCCESS(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    ASSERT_SUCCESS(cudaMallocAsync(&address, 256, stream));
    PRINT_CALL(cudaFreeAsync(address, stream));
    PRINT_CALL(cudaFreeAsync(address, stream));
    PRINT_CALL(cudaStreamEndCapture(stream, &graph));
}

SCENARIO(frees)
{
    test_free_in_owner();
    test_free_in_other_graph();
    test_free_after_owner_destruction();
    test_captured_free();
    test_unordered_free();
}

static cudaGraph_t round_trip(size_t size)
{
    cudaGraph_t graph = new_graph();
    char *address;
    ASSERT_SUCCESS(add_allocation(graph, size, &address));
    ASSERT_SUCCESS(add_free(graph, address));
    return graph;
}

static cudaGraph_t freeing(void *address)
{
    cudaGraph_t graph = new_graph();
    ASSERT_SUCCESS(add_free(graph, address));
    return graph;
}

static cudaError_t update(cudaGraphExec_t executable, cudaGraph_t graph)
{
    cudaGraphExecUpdateResultInfo info = {.result = 77};
    const cudaError_t result = cudaGraphExecUpdate(executable, graph, &info);
    printf("outcome %d, %s: ", info.result, info.errorNode ? "a node" : "no node");
    return result;
}

/* An allocation node's address belongs to one executable graph at a time. */
SCENARIO(lending)
{
    cudaGraph_t first = round_trip(256), second = round_trip(256), busy = round_trip(256);
    cudaGraphExec_t executable = instantiated(first), other = instantiated(busy), spare;
    PRINT_CALL(update(executable, first));
    PRINT_CALL(update(executable, busy));
    PRINT_CALL(update(executable, second));
    PRINT_CALL(update(executable, second));
    PRINT_CALL(cudaGraphInstantiate(&spare, second, 0));
    PRINT_CALL(update(other, second));
    PRINT_CALL(cudaGraphInstantiate(&spare, first, 0));
    PRINT_CALL(update(executable, round_trip(4 << 20)));
    PRINT_CALL(update(instantiated(freeing(allocation_in(new_graph()))),
                      freeing(allocation_in(new_graph()))));
    run_executable(executable);
    ASSERT_SUCCESS(cudaGraphExecDestroy(executable));
    PRINT_CALL(cudaGraphInstantiate(&spare, second, 0));
}

static struct cudaGraphNodeParams *moving(cudaGraph_t child)
{
    static struct cudaGraphNodeParams parameters = {.type = cudaGraphNodeTypeGraph};
    parameters.graph.graph = child;
    parameters.graph.ownership = cudaGraphChildGraphOwnershipMove;
    return &parameters;
}

static cudaError_t move_into(cudaGraph_t parent, cudaGraph_t child)
{
    return cudaGraphAddNode(&node, parent, NULL, NULL, 0, moving(child));
}

static cudaGraph_t plain(void)
{
    cudaGraph_t graph = new_graph();
    new_empty_node(graph);
    return graph;
}

/* Each create_*_child function creates a new `parent`, and returns its child graph. */
static cudaGraph_t parent;

static cudaGraph_t create_cloned_child(void)
{
    cudaGraph_t child;
    ASSERT_SUCCESS(cudaGraphAddChildGraphNode(&node, parent = new_graph(), NULL, 0, plain()));
    ASSERT_SUCCESS(cudaGraphChildGraphNodeGetGraph(node, &child));
    return child;
}

static cudaGraph_t create_moved_child(void)
{
    cudaGraph_t child = plain();
    ASSERT_SUCCESS(move_into(parent = new_graph(), child));
    return child;
}

static cudaGraph_t create_moved_child_with_memory(void)
{
    cudaGraph_t child = round_trip(256);
    ASSERT_SUCCESS(move_into(parent = new_graph(), child));
    return child;
}

static void test_child_operations(cudaGraph_t (*child)(void), cudaGraph_t alike)
{
    cudaGraphExec_t executable;
    cudaGraph_t graph;
    char *address;
    PRINT_CALL(cudaGraphInstantiate(&executable, child(), 0));
    PRINT_CALL(cudaGraphClone(&graph, child()));
    PRINT_CALL(cudaGraphAddChildGraphNode(&node, new_graph(), NULL, 0, child()));
    PRINT_CALL(move_into(new_graph(), child()));
    PRINT_CALL(update(instantiated(alike), child()));
    PRINT_CALL(cudaGraphAddEmptyNode(&node, child(), NULL, 0));
    PRINT_CALL(add_allocation(child(), 256, &address));
    PRINT_CALL(add_free(child(), allocation_in(new_graph())));
    PRINT_CALL(move_into(child(), plain()));
    PRINT_CALL(move_into(child(), round_trip(256)));
    PRINT_CALL(cudaGraphDestroy(child()));
}

static void test_parent_operations(cudaGraph_t (*child)(void))
{
    cudaGraphExec_t executable;
    cudaGraph_t graph = child();
    PRINT_CALL(cudaGraphAddChildGraphNode(&node, parent, NULL, 0, graph));
    PRINT_CALL((child(), cudaGraphClone(&graph, parent)));
    PRINT_CALL((child(), cudaGraphAddChildGraphNode(&node, new_graph(), NULL, 0, parent)));
    PRINT_CALL((child(), move_into(new_graph(), parent)));
    PRINT_CALL((child(), cudaGraphDestroyNode(only_node(parent))));
    graph = child();
    run_executable(executable = instantiated(parent));
    PRINT_CALL(cudaGraphExecChildGraphNodeSetParams(executable, only_node(parent), graph));
    PRINT_CALL(update(executable, parent));
    PRINT_CALL(cudaGraphInstantiate(&executable, parent, 0));
}

static void test_moving_allocations(void)
{
    cudaGraph_t child = new_graph(), busy = plain(), lent = round_trip(256);
    char *address = allocation_in(child);
    PRINT_CALL(move_into(parent = new_graph(), child));
    PRINT_CALL(add_free(parent, address));
    PRINT_CALL(add_free(parent, address));
    PRINT_CALL(add_free(new_graph(), address));
    address = allocation_in(parent = new_graph());
    ASSERT_SUCCESS(add_free(child = new_graph(), address));
    PRINT_CALL(move_into(parent, child));
    PRINT_CALL(add_free(parent, address));
    PRINT_CALL((instantiated(busy), move_into(new_graph(), busy)));
    PRINT_CALL((instantiated(lent), move_into(new_graph(), lent)));
}

static void test_moving_frees(void)
{
    char *address = allocation_in(new_graph());
    PRINT_CALL(move_into(parent = new_graph(), freeing(address)));
    PRINT_CALL(add_free(parent, address));
    PRINT_CALL(move_into(parent = freeing(address), freeing(address)));
}

static void test_child_replacement(cudaGraph_t (*child)(void))
{
    cudaGraph_t next = plain();
    child();
    PRINT_CALL(cudaGraphExecNodeSetParams(instantiated(parent), only_node(parent), moving(next)));
    PRINT_CALL(cudaGraphDestroy(next));
    PRINT_CALL((child(), cudaGraphNodeSetParams(only_node(parent), moving(plain()))));
    PRINT_CALL((child(), cudaGraphNodeSetParams(only_node(parent), moving(round_trip(256)))));
}

SCENARIO(children)
{
    cudaGraph_t (*const children[])(void) = {create_moved_child, create_moved_child_with_memory,
                                             create_cloned_child};
    const char *const names[] = {"moved", "moved with memory", "cloned"};
    PRINT_CALL(move_into(new_graph(), plain()));
    test_moving_allocations();
    test_moving_frees();
    for (int i = 0; i < 3; i++) {
        puts(names[i]);
        test_parent_operations(children[i]);
        test_child_operations(
            children[i], children[i] == create_moved_child_with_memory ? round_trip(256) : plain());
    }
}

SCENARIO(replacements)
{
    PRINT_CALL(move_into(new_graph(), plain()));
    test_child_replacement(create_cloned_child);
    test_child_replacement(create_moved_child);
    test_child_replacement(create_moved_child_with_memory);
}
