/* Cases that fork, exec, exit, start threads or close descriptors. */
#include "test_program.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* The C library flushes its streams after every exit handler. */
static ssize_t call_while_flushing(void *cookie, const char *bytes, size_t size)
{
    (void)cookie, (void)bytes;
    cudaPeekAtLastError();
    return (ssize_t)size;
}

TEST_CASE(calls_after_report)
{
    repeat_get_device(1);
    fputs("x", fopencookie(NULL, "w", (cookie_io_functions_t){.write = call_while_flushing}));
}

static void wait_for_child(void)
{
    int status;
    wait(&status);
    PRINT_RESULT(status);
}

TEST_CASE(forks)
{
    void *memory = allocate_memory(100), *other;
    if (fork() == 0)
        exit(cudaMalloc(&other, 5) != cudaErrorInitializationError);
    wait_for_child();
    ASSERT_SUCCESS(cudaFree(memory));
}

/* Calls each function that the arguments name, in its own child, with all arguments zero. */
TEST_CASE(passes_zeros)
{
    struct stack_arguments {
        long on_stack[32];
    };
    typedef int function(long, long, long, long, long, long, long, long, struct stack_arguments);
    for (char **name = program_arguments + 2; *name; name++) {
        function *export = __extension__(function *) dlsym(RTLD_DEFAULT, *name);
        if (fork() == 0)
            _exit(export(0, 0, 0, 0, 0, 0, 0, 0, (struct stack_arguments){{0}}) != 0);
        wait_for_child();
    }
}

TEST_CASE(execs)
{
    repeat_get_device(1);
    execl(program_arguments[0], program_arguments[0], "repeats_call", "2", NULL);
}

static void *allocate_and_free(void *unused)
{
    for (int i = 0; i < 500; i++)
        ASSERT_SUCCESS(cudaFree(allocate_memory(64)));
    return unused;
}

TEST_CASE(allocates_in_threads)
{
    pthread_t all[4];
    for (int i = 0; i < 4; i++)
        ASSERT_SUCCESS(pthread_create(&all[i], NULL, allocate_and_free, NULL));
    for (int i = 0; i < 4; i++)
        pthread_join(all[i], NULL);
}

TEST_CASE(repeats_call)
{
    struct rusage usage;
    repeat_get_device(strtol(program_arguments[2], NULL, 10));
    getrusage(RUSAGE_SELF, &usage);
    printf("%ld", usage.ru_maxrss);
}

TEST_CASE(is_killed)
{
    repeats_call();
    raise(SIGKILL);
}

TEST_CASE(closes_descriptors)
{
    repeat_get_device(1);
    for (int descriptor = 3; descriptor < 16; descriptor++)
        close(descriptor);
    for (int descriptor = 3; descriptor < 16; descriptor++)
        open("own", O_RDWR | O_CREAT, 0600);
    repeat_get_device(2000);
}

TEST_CASE(closes_pipe)
{
    int pipe_ends[2];
    ASSERT_SUCCESS(pipe(pipe_ends));
    dup2(pipe_ends[1], (int)strtol(program_arguments[2], NULL, 10));
    repeat_get_device(1);
    close(pipe_ends[0]);
    repeat_get_device(2);
}

static void *query_while_cancelled(void *unused)
{
    pthread_cancel(pthread_self());
    repeat_get_device(1000);
    return unused;
}

TEST_CASE(is_cancelled)
{
    pthread_t thread;
    ASSERT_SUCCESS(pthread_create(&thread, NULL, query_while_cancelled, NULL));
    pthread_join(thread, NULL);
    repeat_get_device(1);
}

/* As setproctitle does, between the first call and the first that needs the driver. */
TEST_CASE(overwrites_environment)
{
    cudaCreateChannelDesc(8, 0, 0, 0, cudaChannelFormatKindSigned);
    char *driver = getenv("OPENCUDART_DRIVER");
    if (driver)
        *driver = '?';
    repeat_get_device(1);
}
