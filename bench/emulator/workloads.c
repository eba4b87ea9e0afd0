/* usage: workloads [NAME...]
   Verifies and times the workloads, or the named ones. Each line of output has, with tabs: a title,
   the kernel's CPU time and wall time, and the scalar loop's CPU time, in ms. */
#include "workloads.h"

#include "half_conversion.h"
#include "timing.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { REPETITION_COUNT = 5, EMPTY_LAUNCH_COUNT = 2000 };

enum word_kind { INTEGERS, FLOATS, HALVES };

union word {
    uint32_t integer;
    float single;
    uint16_t halves[2];
};

static const struct workload {
    const char *name, *title;
    enum word_kind input_kind, output_kind;
    size_t input_count, output_count;
    workload_function *launch, *compute;
} workloads[] = {
#define ROW(name, title, input_kind, input_count, output_kind, output_count) \
    {#name,       title,        input_kind,    output_kind,                  \
     input_count, output_count, launch_##name, compute_##name},
    WORKLOADS(ROW)};

struct duration {
    double cpu_ms, wall_ms;
};

static union word *allocate_words(size_t count)
{
    union word *words = calloc(count, sizeof *words);
    if (!words)
        err(1, "allocating %zu words", count);
    return words;
}

/* Floating-point inputs are from 0.5 to 1.5. */
static union word *create_input(const struct workload *workload)
{
    union word *words = allocate_words(workload->input_count);
    uint64_t state = 1;
    for (size_t i = 0; i < workload->input_count; i++) {
        state = state * 6364136223846793005 + 1442695040888963407;
        float value = 0.5F + (float)(state >> 40) * 0x1p-24F;
        if (workload->input_kind == HALVES)
            words[i] = (union word){.halves = {narrow_to_half(value), narrow_to_half(2 - value)}};
        else if (workload->input_kind == FLOATS)
            words[i].single = value;
        else
            words[i].integer = (uint32_t)(state >> 32);
    }
    return words;
}

/* The kernels fuse multiplications and additions, and the scalar loops do not. */
static bool is_close(enum word_kind kind, union word actual, union word expected)
{
    if (kind == HALVES)
        return abs(actual.halves[0] - expected.halves[0]) <= 2 &&
               abs(actual.halves[1] - expected.halves[1]) <= 2;
    if (kind == FLOATS)
        return fabsf(actual.single - expected.single) <= 1e-5F * fmaxf(fabsf(expected.single), 1);
    return actual.integer == expected.integer;
}

static void verify_output(const struct workload *workload, const void *device_output,
                          const union word *expected)
{
    union word *actual = allocate_words(workload->output_count);
    CHECK(cudaMemcpy(actual, device_output, workload->output_count * sizeof *actual,
                     cudaMemcpyDeviceToHost));
    for (size_t i = 0; i < workload->output_count; i++)
        if (!is_close(workload->output_kind, actual[i], expected[i]))
            errx(1, "%s: output word %zu is %#x, expected %#x", workload->name, i,
                 actual[i].integer, expected[i].integer);
    free(actual);
}

static struct duration measure_fastest(workload_function *run, const void *input, void *output,
                                       bool is_kernel)
{
    struct duration fastest = {INFINITY, INFINITY};
    for (int i = 0; i < REPETITION_COUNT; i++) {
        struct duration start = {read_clock_ms(CLOCK_PROCESS_CPUTIME_ID),
                                 read_clock_ms(CLOCK_MONOTONIC)};
        run(input, output);
        if (is_kernel)
            CHECK(cudaDeviceSynchronize());
        fastest.cpu_ms =
            fmin(fastest.cpu_ms, read_clock_ms(CLOCK_PROCESS_CPUTIME_ID) - start.cpu_ms);
        fastest.wall_ms = fmin(fastest.wall_ms, read_clock_ms(CLOCK_MONOTONIC) - start.wall_ms);
    }
    CHECK(cudaGetLastError());
    return fastest;
}

static void measure_workload(const struct workload *workload)
{
    union word *input = create_input(workload), *expected = allocate_words(workload->output_count);
    void *device_input, *device_output;
    CHECK(cudaMalloc(&device_input, workload->input_count * sizeof *input));
    CHECK(cudaMalloc(&device_output, workload->output_count * sizeof *expected));
    CHECK(cudaMemcpy(device_input, input, workload->input_count * sizeof *input,
                     cudaMemcpyHostToDevice));
    struct duration scalar = measure_fastest(workload->compute, input, expected, false);
    struct duration kernel = measure_fastest(workload->launch, device_input, device_output, true);
    verify_output(workload, device_output, expected);
    printf("%s\t%.3f\t%.3f\t%.3f\n", workload->title, kernel.cpu_ms, kernel.wall_ms, scalar.cpu_ms);
    CHECK(cudaFree(device_input));
    CHECK(cudaFree(device_output));
    free(input);
    free(expected);
}

static void launch_and_wait_repeatedly(const void *input, void *output)
{
    (void)input, (void)output;
    for (int i = 0; i < EMPTY_LAUNCH_COUNT; i++) {
        launch_empty_kernel();
        CHECK(cudaDeviceSynchronize());
    }
}

static void measure_empty_launch(void)
{
    struct duration total = measure_fastest(launch_and_wait_repeatedly, NULL, NULL, true);
    printf("empty\t%.5f\t%.5f\t0\n", total.cpu_ms / EMPTY_LAUNCH_COUNT,
           total.wall_ms / EMPTY_LAUNCH_COUNT);
}

static void measure_by_name(const char *name)
{
    for (size_t i = 0; i < sizeof workloads / sizeof *workloads; i++)
        if (!strcmp(workloads[i].name, name)) {
            measure_workload(&workloads[i]);
            return;
        }
    if (strcmp(name, "empty") != 0)
        errx(2, "no workload is named \"%s\"", name);
    measure_empty_launch();
}

int main(int argc, char **argv)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    for (int i = 1; i < argc; i++)
        measure_by_name(argv[i]);
    for (size_t i = 0; argc == 1 && i < sizeof workloads / sizeof *workloads; i++)
        measure_workload(&workloads[i]);
    return 0;
}
