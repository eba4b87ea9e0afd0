/* The main function of every unit test program. */
#include "suite.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct registration {
    const TTest *test;
    int first, end;
} tests[128];
static size_t test_count;

void suite_add(const TTest *test, int first, int end)
{
    if (test_count == COUNT_OF(tests))
        abort();
    tests[test_count++] = (struct registration){test, first, end};
}

static void assert_own_runtime(void)
{
    Dl_info info;
    if (dladdr(dlsym(RTLD_DEFAULT, "cudaGetDevice"), &info))
        ck_assert_msg(strstr(info.dli_fname, BUILD_DIRECTORY), "%s is outside the build directory",
                      info.dli_fname);
}

static void fail_test(const char *message)
{
    ck_abort_msg("%s", message);
}

int main(void)
{
    assertion_failure_handler = fail_test;
    setenv("OPENCUDART_DRIVER", BUILD_DIRECTORY "/tests/support/.libs/mock_driver.so", 1);
    unsetenv("OPENCUDART_EMULATE");
    setenv("OPENCUDART_CACHE", "1", 1);

    Suite *suite = suite_create(program_invocation_short_name);
    for (const struct registration *r = tests; r < tests + test_count; r++) {
        TCase *test_case = tcase_create(r->test->name);
        tcase_set_timeout(test_case, 120);
        tcase_add_checked_fixture(test_case, assert_own_runtime, NULL);
        tcase_add_loop_test(test_case, r->test, r->first, r->end);
        suite_add_tcase(suite, test_case);
    }
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    const int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
