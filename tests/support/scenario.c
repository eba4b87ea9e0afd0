/* The main function of every scenario program. "PROGRAM" lists its scenarios. "PROGRAM SCENARIO
 * LIBRARY" checks that LIBRARY is the active runtime, and runs one scenario. */
#include "scenario.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <sys/stat.h>

static struct scenario {
    const char *name;
    const char *kind;
    void (*run)(void);
} scenarios[64];
static size_t scenario_count;

void scenario_add(const char *name, const char *kind, void (*run)(void))
{
    if (scenario_count == COUNT_OF(scenarios))
        abort();
    scenarios[scenario_count++] = (struct scenario){name, kind, run};
}

/* Makes stringified source independent of formatting and compiler: drops a space after an opening
 * bracket, and prints NULL's expansion as GCC does. */
static void print_source(const char *text)
{
    for (const char *c = text; *c; c++) {
        if (*c == '*' && c - text >= 4 && strncmp(c - 4, "void", 4) == 0)
            putchar(' ');
        if (*c != ' ' || (c[-1] != '(' && c[-1] != '{'))
            putchar(*c);
    }
}

cudaError_t scenario_print_call(const char *text, cudaError_t result)
{
    const cudaError_t last = cudaGetLastError();
    print_source(text);
    printf(" -> %s", cudaGetErrorName(result));
    if (last != result)
        printf(", last error %s", cudaGetErrorName(last));
    putchar('\n');
    return result;
}

void scenario_print_value(const char *text, long long value)
{
    print_source(text);
    printf(" = %lld\n", value);
}

static void (*child_function)(void *);
static void *child_argument;

static void call_child_function(void)
{
    child_function(child_argument);
}

int print_child_status(void (*function)(void *), void *argument)
{
    child_function = function;
    child_argument = argument;
    const int status = run_in_child(call_child_function);
    printf("the child's status is %d\n", status);
    return status;
}

/* The message goes to stdout, so that it appears in the transcript's diff. */
static void abort_scenario(const char *message)
{
    puts(message);
    exit(EXIT_FAILURE);
}

static bool is_active_runtime(const char *library)
{
    Dl_info info;
    struct stat expected, actual;
    if (strcmp(library, "static") == 0)
        return !dlsym(RTLD_DEFAULT, "cudaMalloc");
    return dladdr(dlsym(RTLD_DEFAULT, "cudaMalloc"), &info) && stat(library, &expected) == 0 &&
           stat(info.dli_fname, &actual) == 0 && expected.st_dev == actual.st_dev &&
           expected.st_ino == actual.st_ino;
}

int main(int argc, char **argv)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    assertion_failure_handler = abort_scenario;
    if (argc == 3 && !is_active_runtime(argv[2])) {
        printf("the runtime in use is not %s\n", argv[2]);
        return EXIT_FAILURE;
    }
    for (const struct scenario *s = scenarios; s < scenarios + scenario_count; s++) {
        if (argc == 1) {
            printf("%s %s\n", s->name, s->kind);
        } else if (argc == 3 && strcmp(argv[1], s->name) == 0) {
            s->run();
            return EXIT_SUCCESS;
        }
    }
    return argc == 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
