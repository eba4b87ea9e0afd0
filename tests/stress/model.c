/* Usage: model SEED OPERATIONS. The threads run in rounds, and contexts are destroyed between
 * rounds. SEED determines each thread's calls, but not their interleaving. */
#include "model.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { THREAD_COUNT = 4, MAX_STEPS_PER_ROUND = 500, MIN_ROUND_COUNT = 3 };

#define OPERATION(function, weight, is_exclusive) \
    {                                             \
        function, #function, weight, is_exclusive \
    }
static const struct operation {
    void (*run)(void);
    const char *name;
    size_t weight;
    bool
        is_exclusive; /* It would invalidate other threads' captures, or they would make it fail. */
} operations[] = {
    OPERATION(copy_random_blocks, 1800, false),
    OPERATION(copy_large_blocks, 100, false),
    OPERATION(copy_batch, 30, false),
    OPERATION(copy_to_peer, 300, false),
    OPERATION(fill_block, 400, false),
    OPERATION(replace_block, 400, false),
    OPERATION(reallocate_block, 20, false),
    OPERATION(pin_large_block, 1, false),
    OPERATION(verify_block, 200, false),
    OPERATION(check_pointer_attributes, 300, false),
    OPERATION(replace_stream, 100, false),
    OPERATION(enqueue_host_function, 200, false),
    OPERATION(synchronize_stream, 200, false),
    OPERATION(synchronize_device, 15, true),
    OPERATION(switch_context, 40, false),
    OPERATION(capture_in_local_mode, 100, false),
    OPERATION(capture_in_global_mode, 10, true),
    OPERATION(invalidate_capture, 50, false),
    OPERATION(pass_invalid_argument, 200, false),
    OPERATION(overrun_block, 100, false),
    OPERATION(use_after_free, 15, true),
};

struct shared_state shared_state;
_Thread_local struct thread_state *self;
static struct thread_state thread_states[THREAD_COUNT];
static unsigned long round_count, steps_per_round;
static pthread_barrier_t barrier;
static pthread_rwlock_t operation_lock = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;

static const struct operation *pick_operation(void)
{
    const struct operation *chosen = operations;
    size_t total = 0;
    for (const struct operation *o = operations; o < operations + COUNT_OF(operations); o++)
        if (random_below(total += o->weight) < o->weight)
            chosen = o;
    return chosen;
}

static void run_step(void)
{
    const struct operation *operation = pick_operation();
    self->step++;
    self->operation = operation->name;
    (operation->is_exclusive ? pthread_rwlock_wrlock : pthread_rwlock_rdlock)(&operation_lock);
    operation->run();
    pthread_rwlock_unlock(&operation_lock);
}

/* A thread keeps its current device across a reset, if the next round uses that device. */
static void run_round(bool next_has_one_device)
{
    for (unsigned long step = 0; step < steps_per_round; step++)
        run_step();
    pthread_barrier_wait(&barrier);
    self->operation = "end of round";
    for (struct block *block = self->blocks; block < self->blocks + BLOCK_COUNT; block++)
        if (block->allocation)
            block_verify(block);
    stream_synchronize_all();
    if (next_has_one_device || self->context_index == USER_CONTEXT)
        context_switch_to(0);
}

/* The block cache caches device memory only while one device is active. */
static bool has_one_device(unsigned long round)
{
    return round % 3 == 0;
}

static void *run_worker(void *thread_state)
{
    self = thread_state;
    if (self->thread_index == 0)
        pin_large_block();
    for (unsigned long round = 0; round < round_count; round++) {
        pthread_barrier_wait(&barrier);
        run_round(has_one_device(round + 1));
        pthread_barrier_wait(&barrier);
    }
    pthread_barrier_wait(&barrier);
    for (struct block *block = self->blocks; block < self->blocks + BLOCK_COUNT; block++)
        block_release(block);
    return NULL;
}

static void destroy_context(int context_index)
{
    if (context_index == USER_CONTEXT) {
        ASSERT_SUCCESS(cuCtxDestroy(shared_state.user_context));
    } else if (random_below(2)) {
        ASSERT_SUCCESS(cuDevicePrimaryCtxReset(context_index));
    } else {
        ASSERT_RUNTIME_SUCCESS(cudaSetDevice(context_index));
        ASSERT_RUNTIME_SUCCESS(cudaDeviceReset());
    }
    for (struct thread_state *thread_state = thread_states;
         thread_state < thread_states + THREAD_COUNT; thread_state++) {
        block_discard_for_context(thread_state, context_index);
        memset(thread_state->streams[context_index], 0,
               sizeof thread_state->streams[context_index]);
    }
}

static void create_user_context(void)
{
    ASSERT_SUCCESS(cuCtxCreate(&shared_state.user_context, NULL, 0, 0));
    ASSERT_SUCCESS(cuCtxPopCurrent(NULL));
}

static void reconfigure_contexts(unsigned long next_round, int device_count)
{
    const int next_device_count = has_one_device(next_round) ? 1 : device_count;
    for (int device = 0; device < shared_state.active_device_count; device++)
        if (device >= next_device_count || random_below(2))
            destroy_context(device);
    shared_state.active_device_count = next_device_count;
    if (random_below(3) == 0) {
        destroy_context(USER_CONTEXT);
        create_user_context();
    }
}

static void coordinate_rounds(void)
{
    int device_count;
    ASSERT_RUNTIME_SUCCESS(cudaGetDeviceCount(&device_count));
    shared_state.active_device_count = 1;
    create_user_context();
    for (unsigned long round = 0; round < round_count; round++) {
        for (int i = 0; i < 3; i++)
            pthread_barrier_wait(&barrier);
        if (round + 1 < round_count)
            reconfigure_contexts(round + 1,
                                 device_count < MAX_DEVICE_COUNT ? device_count : MAX_DEVICE_COUNT);
    }
    pthread_barrier_wait(&barrier);
}

static void abort_model(const char *message)
{
    fprintf(stderr, "thread %d, step %lu, %s in context %d: %s\n", self->thread_index, self->step,
            self->operation, self->context_index, message);
    _Exit(EXIT_FAILURE);
}

int main(int argc, char **argv)
{
    static struct thread_state coordinator = {.thread_index = THREAD_COUNT,
                                              .operation = "reconfiguration"};
    pthread_t threads[THREAD_COUNT];
    if (argc != 3) {
        fprintf(stderr, "usage: %s SEED OPERATIONS\n", argv[0]);
        return EXIT_FAILURE;
    }
    self = &coordinator;
    assertion_failure_handler = abort_model;
    self->random_state = strtoull(argv[1], NULL, 10);
    const unsigned long steps = howmany(strtoul(argv[2], NULL, 10), THREAD_COUNT);
    round_count = MAX(MIN_ROUND_COUNT, howmany(steps, MAX_STEPS_PER_ROUND));
    steps_per_round = howmany(steps, round_count);
    paths_prepare();
    random_init_bytes();
    pthread_barrier_init(&barrier, NULL, THREAD_COUNT + 1);
    for (int i = 0; i < THREAD_COUNT; i++) {
        thread_states[i] = (struct thread_state){
            .thread_index = i, .random_state = random_below(SIZE_MAX), .operation = "start-up"};
        ASSERT_TRUE(pthread_create(&threads[i], NULL, run_worker, &thread_states[i]) == 0);
    }
    coordinate_rounds();
    for (int i = 0; i < THREAD_COUNT; i++)
        pthread_join(threads[i], NULL);
    paths_print();
    return EXIT_SUCCESS;
}
