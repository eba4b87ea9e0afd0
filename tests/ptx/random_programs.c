/* Random kernels give what the model gives. PROGRAM_COUNT sets how many run. */
#include "random_program.h"

#include <stdio.h>
#include <stdlib.h>

enum { DEFAULT_PROGRAM_COUNT = 330 };

static void check_program(unsigned seed)
{
    static uint32_t expected[MAX_THREAD_COUNT];
    const struct program program = generate_program(seed);
    char *body = format_program(&program);
    run_model(&program, expected);
    const CUresult status =
        try_kernel((struct kernel){body,
                                   program_declarations,
                                   {program.block_count},
                                   {program.block[0], program.block[1], program.block[2]},
                                   0});
    for (unsigned t = 0; t < thread_count; t++)
        if (status || results[t] != expected[t]) {
            fputs(body, stderr);
            ck_abort_msg("seed %u: status %d; thread %u has 0x%x, expected 0x%x", seed, status, t,
                         results[t], expected[t]);
        }
    free(body);
}

TEST(random_programs_agree_with_the_model)
{
    const char *count = getenv("PROGRAM_COUNT");
    for (unsigned seed = 0; seed < (count ? strtoul(count, NULL, 10) : DEFAULT_PROGRAM_COUNT);
         seed++)
        check_program(seed);
}
