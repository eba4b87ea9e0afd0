/* Linked into the coverage build with --wrap. The observers print their reports from an exit
 * handler that runs after gcov's destructor, so this writes the counters after that handler. */
#include <stdbool.h>

typedef void exit_handler(int status, void *argument);

int __real_on_exit(exit_handler *handler, void *argument);
int __wrap_on_exit(exit_handler *handler, void *argument);
void __real___gcov_exit(void);
void __wrap___gcov_exit(void);

static bool is_deferred;

static void write_counters(int status, void *argument)
{
    (void)status, (void)argument;
    __real___gcov_exit();
}

int __wrap_on_exit(exit_handler *handler, void *argument)
{
    is_deferred = __real_on_exit(write_counters, 0) == 0;
    return __real_on_exit(handler, argument);
}

void __wrap___gcov_exit(void)
{
    if (!is_deferred)
        __real___gcov_exit();
}
