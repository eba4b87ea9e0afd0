#include "test_program.h"

#include <string.h>

char **program_arguments;

static struct test_case {
    const char *name;
    void (*run)(void);
} test_cases[64];
static size_t test_case_count;

void add_test_case(const char *name, void (*run)(void))
{
    ASSERT_TRUE(test_case_count < COUNT_OF(test_cases));
    test_cases[test_case_count++] = (struct test_case){name, run};
}

NOINLINE char *allocate_memory(size_t size)
{
    void *memory;
    ASSERT_SUCCESS(cudaMalloc(&memory, size));
    return memory;
}

void repeat_get_device(long count)
{
    int device;
    for (long i = 0; i < count; i++)
        ASSERT_SUCCESS(cudaGetDevice(&device));
}

int main(int argc, char **argv)
{
    program_arguments = argv;
    for (size_t i = 0; argc > 1 && i < test_case_count; i++) {
        if (strcmp(test_cases[i].name, argv[1]) == 0) {
            test_cases[i].run();
            return EXIT_SUCCESS;
        }
    }
    return EXIT_FAILURE;
}
