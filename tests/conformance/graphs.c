/* Graph topology, executable graphs and user objects. */
#include "graph_fixtures.h"

#include <semaphore.h>
#include <stdlib.h>
#include <unistd.h>

static cudaGraph_t graph;
static cudaGraphExec_t executable;
static cudaGraphNode_t a, b, c, node, nodes[4], others[4];
static cudaGraphEdgeData edges[4];
static size_t count;
static int calls;

static void test_creation(void)
{
    enum cudaGraphNodeType type = 77;
    ASSERT_SUCCESS(cudaSetDevice(0));
    PRINT_CALL(cudaGraphCreate(NULL, 0));
    PRINT_CALL(cudaGraphCreate(&graph, 1));
    PRINT_UNBOUND_CALL(cudaGraphCreate(&graph, 0));
    PRINT_UNBOUND_CALL(cudaGraphAddEmptyNode(&a, graph, NULL, 0));
    PRINT_CALL(cudaGraphAddEmptyNode(&b, graph, &a, 1));
    PRINT_CALL(cudaGraphAddEmptyNode(&c, graph, NULL, 0));
    PRINT_CALL(cudaGraphAddEmptyNode(NULL, graph, NULL, 0));
    PRINT_CALL(cudaGraphAddEmptyNode(&node, NULL, NULL, 0));
    PRINT_CALL(cudaGraphAddEmptyNode(&node, graph, NULL, 1));
    PRINT_CALL(cudaGraphAddEmptyNode(&node, graph, (cudaGraphNode_t[]){a, a}, 2));
    PRINT_CALL(cudaGraphAddEmptyNode(&node, new_graph(), &a, 1));
    PRINT_CALL(cudaGraphNodeGetType(NULL, &type));
    PRINT_VALUE(type);
    PRINT_CALL(cudaGraphNodeGetType(a, NULL));
    PRINT_UNBOUND_CALL(cudaGraphNodeGetType(a, &type));
    PRINT_VALUE(type);
}

static void test_node_lists(void)
{
    count = 4, nodes[3] = a;
    PRINT_UNBOUND_CALL(cudaGraphGetNodes(graph, nodes, &count));
    PRINT_VALUE(count), PRINT_VALUE(nodes[0] == a && nodes[1] == b && nodes[2] == c && !nodes[3]);
    count = 0;
    PRINT_CALL(cudaGraphGetNodes(graph, nodes, &count));
    PRINT_VALUE(count);
    PRINT_CALL(cudaGraphGetNodes(graph, nodes, NULL));
    PRINT_CALL(cudaGraphGetNodes(NULL, NULL, &count));
    count = 4;
    PRINT_UNBOUND_CALL(cudaGraphGetRootNodes(graph, nodes, &count));
    PRINT_VALUE(count), PRINT_VALUE(nodes[0] != nodes[1] && nodes[0] != b && nodes[1] != b);
    PRINT_CALL(cudaGraphGetRootNodes(graph, nodes, NULL));
    PRINT_CALL(cudaGraphGetRootNodes(NULL, NULL, &count));
}

static void test_edge_updates(void)
{
    const cudaGraphEdgeData plain = {0}, unknown = {.type = 9};
    PRINT_UNBOUND_CALL(cudaGraphAddDependencies(graph, &a, &c, &plain, 1));
    PRINT_CALL(cudaGraphAddDependencies(graph, &a, &c, NULL, 1));
    PRINT_CALL(cudaGraphAddDependencies(graph, &b, &c, &unknown, 1));
    PRINT_CALL(cudaGraphAddDependencies(graph, &b, &b, NULL, 1));
    PRINT_CALL(cudaGraphAddDependencies(graph, NULL, &c, NULL, 1));
    PRINT_CALL(cudaGraphAddDependencies(graph, NULL, NULL, NULL, 0));
    PRINT_CALL(cudaGraphAddDependencies(NULL, NULL, NULL, NULL, 0));
    PRINT_CALL(cudaGraphAddDependencies(graph, &b, &c, NULL, 1));
    PRINT_UNBOUND_CALL(cudaGraphRemoveDependencies(graph, &a, &c, &plain, 1));
    PRINT_CALL(cudaGraphRemoveDependencies(graph, &a, &c, NULL, 1));
    PRINT_CALL(cudaGraphRemoveDependencies(graph, &a, NULL, NULL, 1));
    PRINT_CALL(cudaGraphRemoveDependencies(graph, NULL, NULL, NULL, 0));
    PRINT_CALL(cudaGraphRemoveDependencies(NULL, NULL, NULL, NULL, 0));
}

static void test_edge_lists(void)
{
    count = 4;
    PRINT_UNBOUND_CALL(cudaGraphGetEdges(graph, nodes, others, edges, &count));
    PRINT_VALUE(count),
        PRINT_VALUE(nodes[0] == a && others[0] == b && nodes[1] == b && others[1] == c);
    PRINT_CALL(cudaGraphGetEdges(graph, nodes, NULL, NULL, &count));
    PRINT_CALL(cudaGraphGetEdges(graph, NULL, NULL, edges, &count));
    PRINT_CALL(cudaGraphGetEdges(graph, NULL, NULL, NULL, NULL));
    PRINT_CALL(cudaGraphGetEdges(NULL, NULL, NULL, NULL, &count));
    PRINT_UNBOUND_CALL(cudaGraphNodeGetDependencies(b, nodes, edges, &count));
    PRINT_VALUE(count), PRINT_VALUE(nodes[0] == a);
    PRINT_CALL(cudaGraphNodeGetDependencies(b, NULL, edges, &count));
    PRINT_CALL(cudaGraphNodeGetDependencies(b, nodes, NULL, NULL));
    PRINT_CALL(cudaGraphNodeGetDependencies(NULL, NULL, NULL, &count));
    PRINT_UNBOUND_CALL(cudaGraphNodeGetDependentNodes(b, nodes, edges, &count));
    PRINT_VALUE(count), PRINT_VALUE(nodes[0] == c);
    PRINT_CALL(cudaGraphNodeGetDependentNodes(b, nodes, NULL, NULL));
    PRINT_CALL(cudaGraphNodeGetDependentNodes(NULL, NULL, NULL, &count));
}

static void test_clone_and_destroy(void)
{
    cudaGraph_t clone;
    PRINT_CALL(cudaGraphClone(NULL, graph));
    PRINT_CALL(cudaGraphClone(&clone, NULL));
    PRINT_UNBOUND_CALL(cudaGraphClone(&clone, graph));
    PRINT_CALL(cudaGraphNodeFindInClone(NULL, b, clone));
    PRINT_CALL(cudaGraphNodeFindInClone(&node, NULL, clone));
    PRINT_CALL(cudaGraphNodeFindInClone(&node, b, new_graph()));
    PRINT_UNBOUND_CALL(cudaGraphNodeFindInClone(&node, b, clone));
    PRINT_UNBOUND_CALL(cudaGraphDestroyNode(node));
    PRINT_CALL(cudaGraphDestroyNode(NULL));
    PRINT_VALUE(node_count(graph)), PRINT_VALUE(node_count(clone));
    PRINT_UNBOUND_CALL(cudaGraphDestroy(clone));
    PRINT_CALL(cudaGraphDestroy(NULL));
}

static void test_dot_output(void)
{
    char path[] = "/tmp/graph-XXXXXX", start[8] = "";
    const int file = mkstemp(path);
    PRINT_UNBOUND_CALL(cudaGraphDebugDotPrint(graph, path, cudaGraphDebugDotFlagsVerbose));
    PRINT_VALUE(read(file, start, 7)), puts(start);
    PRINT_CALL(cudaGraphDebugDotPrint(NULL, path, 0));
    PRINT_CALL(cudaGraphDebugDotPrint(graph, NULL, 0));
    PRINT_CALL(cudaGraphDebugDotPrint(graph, "/dev/null/graph", 0));
    unlink(path);
}

SCENARIO(shape)
{
    test_creation();
    test_node_lists();
    test_edge_updates();
    test_edge_lists();
    test_clone_and_destroy();
    test_dot_output();
}

static void test_instantiation(void)
{
    unsigned long long flags = 77;
    PRINT_CALL(cudaGraphInstantiate(NULL, graph, 0));
    PRINT_CALL(cudaGraphInstantiate(&executable, NULL, 0));
    PRINT_CALL(cudaGraphInstantiate(&executable, graph, 1 << 20));
    PRINT_CALL(cudaGraphInstantiate(&executable, graph, cudaGraphInstantiateFlagUpload));
    PRINT_UNBOUND_CALL(cudaGraphInstantiate(&executable, graph, 0));
    PRINT_UNBOUND_CALL(cudaGraphExecDestroy(executable));
    PRINT_CALL(cudaGraphExecDestroy(NULL));
    PRINT_CALL(cudaGraphInstantiateWithFlags(NULL, graph, 0));
    PRINT_CALL(cudaGraphInstantiateWithFlags(&executable, graph, cudaGraphInstantiateFlagUpload));
    PRINT_UNBOUND_CALL(cudaGraphInstantiateWithFlags(&executable, graph, 1));
    PRINT_CALL(cudaGraphExecGetFlags(NULL, &flags));
    PRINT_CALL(cudaGraphExecGetFlags(executable, NULL));
    PRINT_UNBOUND_CALL(cudaGraphExecGetFlags(executable, &flags));
    PRINT_VALUE(flags);
}

static void instantiate_with(cudaGraphExec_t *out, cudaGraph_t source, unsigned long long flags)
{
    cudaGraphInstantiateParams options = {flags, NULL, a, 77};
    PRINT_CALL(cudaGraphInstantiateWithParams(out, source, &options));
    PRINT_VALUE(options.flags), PRINT_VALUE(!options.errNode_out), PRINT_VALUE(options.result_out);
}

static void test_instantiation_parameters(void)
{
    cudaGraph_t cycle = new_graph();
    cudaGraphNode_t ring[] = {new_empty_node(cycle), new_empty_node(cycle), ring[0]};
    ASSERT_SUCCESS(cudaGraphAddDependencies(cycle, ring, ring + 1, NULL, 2));
    instantiate_with(&executable, cycle, 0);
    instantiate_with(NULL, graph, 0);
    instantiate_with(&executable, NULL, 0);
    instantiate_with(&executable, graph, 1 << 20);
    instantiate_with(&executable, graph, cudaGraphInstantiateFlagUpload);
    PRINT_CALL(cudaGraphInstantiateWithParams(&executable, graph, NULL));
    PRINT_UNBOUND_CALL(
        cudaGraphInstantiateWithParams(&executable, graph, &(cudaGraphInstantiateParams){0}));
}

static void test_launch(void)
{
    PRINT_UNBOUND_CALL(cudaGraphUpload(executable, NULL));
    PRINT_CALL(cudaGraphUpload(NULL, NULL));
    PRINT_UNBOUND_CALL(cudaGraphLaunch(executable, NULL));
    PRINT_CALL(cudaGraphLaunch(NULL, NULL));
    ASSERT_SUCCESS(cudaDeviceSynchronize());
    PRINT_VALUE(calls);
}

static void update_from(cudaGraphExec_t target, cudaGraph_t source)
{
    cudaGraphExecUpdateResultInfo info = {77, a, a};
    PRINT_UNBOUND_CALL(cudaGraphExecUpdate(target, source, &info));
    PRINT_VALUE(info.result), PRINT_VALUE(!info.errorNode), PRINT_VALUE(!info.errorFromNode);
}

static void test_updates(void)
{
    static int other_calls;
    cudaGraph_t alike = new_graph(), retyped = new_graph();
    create_counting_node(alike, &other_calls);
    new_empty_node(retyped);
    update_from(executable, alike);
    run_executable(executable);
    PRINT_VALUE(calls), PRINT_VALUE(other_calls);
    update_from(executable, retyped);
    update_from(executable, new_graph());
    update_from(executable, NULL);
    update_from(NULL, alike);
    PRINT_CALL(cudaGraphExecUpdate(executable, alike, NULL));
}

static void announce(void *semaphore)
{
    sem_post(semaphore);
}

static void test_user_objects(void)
{
    const unsigned flags = cudaUserObjectNoDestructorSync;
    static sem_t destroyed;
    cudaUserObject_t object;
    sem_init(&destroyed, 0, 0);
    PRINT_CALL(cudaUserObjectCreate(NULL, &destroyed, announce, 1, flags));
    PRINT_CALL(cudaUserObjectCreate(&object, &destroyed, NULL, 1, flags));
    PRINT_CALL(cudaUserObjectCreate(&object, &destroyed, announce, 0, flags));
    PRINT_CALL(cudaUserObjectCreate(&object, &destroyed, announce, 1, 0));
    PRINT_UNBOUND_CALL(cudaUserObjectCreate(&object, &destroyed, announce, 1, flags));
    PRINT_CALL(cudaUserObjectRetain(NULL, 1));
    PRINT_CALL(cudaUserObjectRetain(object, 0));
    PRINT_UNBOUND_CALL(cudaUserObjectRetain(object, 2));
    PRINT_CALL(cudaUserObjectRelease(NULL, 1));
    PRINT_CALL(cudaUserObjectRelease(object, 0));
    PRINT_UNBOUND_CALL(cudaUserObjectRelease(object, 2));

    cudaGraph_t owner = new_graph();
    PRINT_CALL(cudaGraphRetainUserObject(NULL, object, 1, 0));
    PRINT_CALL(cudaGraphRetainUserObject(owner, NULL, 1, 0));
    PRINT_CALL(cudaGraphRetainUserObject(owner, object, 0, 0));
    PRINT_CALL(cudaGraphRetainUserObject(owner, object, 1, 2));
    PRINT_UNBOUND_CALL(cudaGraphRetainUserObject(owner, object, 2, 0));
    PRINT_CALL(cudaGraphRetainUserObject(owner, object, 1, cudaGraphUserObjectMove));
    PRINT_CALL(cudaGraphReleaseUserObject(NULL, object, 1));
    PRINT_CALL(cudaGraphReleaseUserObject(owner, object, 0));
    PRINT_UNBOUND_CALL(cudaGraphReleaseUserObject(owner, object, 2));
    PRINT_VALUE(sem_trywait(&destroyed));
    ASSERT_SUCCESS(cudaGraphDestroy(owner));
    PRINT_VALUE(sem_wait(&destroyed));
}

SCENARIO(executables)
{
    graph = new_graph();
    a = create_counting_node(graph, &calls);
    test_instantiation();
    test_instantiation_parameters();
    test_launch();
    test_updates();
    test_user_objects();
}
