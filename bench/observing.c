/* What lib/observe adds to a call, against its goals: with everything off, and with a trace going
 * to a file in the current folder. */
#include <cuda_runtime_api.h>

#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { ROUNDS = 15, CALLS = 10000 };
enum { GOAL_WHEN_OFF = 2, GOAL_OF_A_TRACE = 300 };

void *__cudaGetProcAddress(const char *name);

/* In nanoseconds a call. */
struct times {
    double empty_call, bare_entry, no_arguments, empty_copy;
};

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

/* A call into a shared library that does nothing. */
static void empty_call(void)
{
    static int (*volatile absolute)(int) = abs;
    (void)absolute(0);
}

/* The one export that has nothing behind its hook, called in the same way. */
static void bare_entry(void)
{
    static void *(*volatile find)(const char *) = __cudaGetProcAddress;
    find("");
}

static void no_arguments(void)
{
    cudaPeekAtLastError();
}

/* As many arguments as a typical call has, and no work for the device. */
static void empty_copy(void)
{
    char byte = 0;
    cudaMemcpyAsync(&byte, &byte, 0, cudaMemcpyHostToDevice, NULL);
}

/* The best round. Each is long enough to include the growth of the file. */
static double nanoseconds(void (*call)(void))
{
    double best = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        const double start = now();
        for (int i = 0; i < CALLS; i++)
            call();
        best = fmin(best, (now() - start) / CALLS);
    }
    return best;
}

static void measure(const char *trace, struct times *times)
{
    setenv("OPENCUDART_TRACE", trace, 1);
    const cudaError_t error = cudaFree(NULL);
    if (error)
        fprintf(stderr, "%s\n", cudaGetErrorString(error));
    else
        *times = (struct times){nanoseconds(empty_call), nanoseconds(bare_entry),
                                nanoseconds(no_arguments), nanoseconds(empty_copy)};
    /* A trace that could not be written would have cost next to nothing. */
    exit((*trace && unlink(trace) != 0) || error);
}

/* Each setting has a process of its own, since the options are read once. */
static struct times times_with(const char *trace)
{
    int status;
    struct times *times =
        mmap(NULL, sizeof *times, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    fflush(stdout);
    if (times != MAP_FAILED && fork() == 0)
        measure(trace, times);
    if (wait(&status) < 0 || status != 0)
        exit(EXIT_FAILURE);
    return *times;
}

static void print_row(const char *setting, const char *call, double without, double with, int goal)
{
    printf("| %s | %s | %.1f ns | %.1f ns | %.1f ns%s | %d ns |\n", setting, call, without, with,
           with - without, with - without > goal ? " !" : "", goal);
}

static void print_trace(const char *setting, struct times off, struct times on)
{
    print_row(setting, "`cudaPeekAtLastError`", off.no_arguments, on.no_arguments, GOAL_OF_A_TRACE);
    print_row(setting, "`cudaMemcpyAsync` of 0 bytes", off.empty_copy, on.empty_copy,
              GOAL_OF_A_TRACE);
}

int main(void)
{
    Dl_info library;
    if (!dladdr(dlsym(RTLD_DEFAULT, "cudaFree"), &library) ||
        !strstr(library.dli_fname, "opencudart"))
        return fputs("the runtime is not opencudart\n", stderr), EXIT_FAILURE;

    const struct times off = times_with("");
    puts("| Setting | Call | Without | With | Cost | Goal |\n|---|---|--:|--:|--:|--:|");
    print_row("Everything off", "An empty export, against an empty function of libc",
              off.empty_call, off.bare_entry, GOAL_WHEN_OFF);
    print_trace("Text trace", off, times_with("observing.txt"));
    print_trace("`.json` trace", off, times_with("observing.json"));
    return EXIT_SUCCESS;
}
