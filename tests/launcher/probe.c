/* A program that says which libraries serve it. Each argument is an action:
 *   linked        the runtime that it was linked to (if built with -DLINKED)
 *   open=NAME     the runtime that dlopen(NAME) gives
 *   apart=NAME    the same, from dlmopen in a new namespace
 *   plugin=NAME   the runtime of NAME, which is this file built as a library
 *   driver=NAME   the driver that dlopen(NAME) gives
 *   chdir=PATH    changes directory
 *   thread        runs a thread on the smallest stack that there is room for by default */
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef LINKED
int cudaGetDeviceCount(int *count);
#endif
void *linked_function(void);

void *linked_function(void)
{
#ifdef LINKED
    return __extension__(void *) cudaGetDeviceCount;
#else
    return NULL;
#endif
}

static const char *file_of(void *function)
{
    Dl_info place;
    return function && dladdr(function, &place) ? place.dli_fname : "none";
}

static void print_runtime(void *function)
{
    int count = 0;
    if (function && getenv("OPENCUDART_EMULATE"))
        (__extension__(int (*)(int *)) function)(&count);
    printf("%s %d\n", file_of(function), count);
}

static void *function_in(const char *name, const char *symbol)
{
    void *library = dlopen(name, RTLD_NOW);
    return library ? dlsym(library, symbol) : NULL;
}

static void *plugin_function(const char *name)
{
    void *(*get)(void) = __extension__(void *(*)(void)) function_in(name, "linked_function");
    return get ? get() : NULL;
}

static void *do_nothing(void *argument)
{
    return argument;
}

static int run_small_thread(void)
{
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, (size_t)PTHREAD_STACK_MIN);
    return pthread_create(&thread, &attributes, do_nothing, NULL) || pthread_join(thread, NULL);
}

static int perform(const char *action, const char *name)
{
    if (strcmp(action, "linked") == 0)
        print_runtime(linked_function());
    else if (strcmp(action, "open") == 0)
        print_runtime(function_in(name, "cudaGetDeviceCount"));
    else if (strcmp(action, "apart") == 0)
        puts(file_of(dlsym(dlmopen(LM_ID_NEWLM, name, RTLD_NOW), "cudaGetDeviceCount")));
    else if (strcmp(action, "plugin") == 0)
        print_runtime(plugin_function(name));
    else if (strcmp(action, "driver") == 0)
        puts(file_of(function_in(name, "cuInit")));
    else
        return strcmp(action, "chdir") == 0 ? chdir(name) : run_small_thread();
    return 0;
}

int main(int count, char **words)
{
    for (int i = 1; i < count; i++) {
        char *equals = strchrnul(words[i], '=');
        const char *name = *equals ? equals + 1 : equals;
        *equals = '\0';
        if (perform(words[i], name) != 0)
            return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
