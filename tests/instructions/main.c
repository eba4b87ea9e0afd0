#include "instructions.h"

#include <cuda.h>
#include <err.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct comparison {
    char *recording;
    size_t mismatch_count;
};

static void compare_results(const struct form *form, column *results, void *context)
{
    struct comparison *comparison = context;
    comparison->mismatch_count += !recording_check_results(comparison->recording, form, results);
}

static int check_forms(struct form_list list)
{
    struct comparison comparison = {0};
    size_t capacity = 0;
    if (getdelim(&comparison.recording, &capacity, '\0', stdin) < 1)
        errx(2, "expected a recording on standard input");
    device_run_forms(list, compare_results, &comparison);
    free(comparison.recording);
    printf("%zu of %zu forms match\n", list.count - comparison.mismatch_count, list.count);
    return comparison.mismatch_count != 0;
}

static void record_results(const struct form *form, column *results, void *is_header_written)
{
    if (!*(bool *)is_header_written) {
        char name[256];
        int version;
        if (cuDeviceGetName(name, sizeof name, 0) || cuDriverGetVersion(&version))
            errx(2, "cannot identify device 0");
        printf("# %s, driver API version %d\n", name, version);
        *(bool *)is_header_written = true;
    }
    recording_write_line(stdout, form, results);
}

static void print_samples(const struct form *form, column *results, void *stride)
{
    static column columns[MAX_SOURCE_COUNT];
    for (unsigned i = 0; i < form->source_count; i++)
        operands_fill_column(operands_get_column_index(form->sources[i], i), columns[i]);
    for (unsigned sample = 0; sample < SAMPLE_COUNT; sample += *(unsigned *)stride) {
        printf("%s\t%u\t", form->text, sample);
        for (unsigned i = 0; i < form->source_count; i++)
            printf(" %" PRIx64, columns[i][sample]);
        for (unsigned i = 0; i < form->result_count; i++)
            printf("%s %" PRIx64, i ? "" : " ->", results[i][sample]);
        putchar('\n');
    }
}

int main(int argc, char **argv)
{
    static const char usage[] =
        "usage: instructions check|record|print|ptx FORMS_FILE [FILTER [STRIDE]]";
    unsigned stride = argc == 5 ? (unsigned)strtoul(argv[4], NULL, 10) : 1;
    if (argc < 3 || argc > 5 || stride < 1 || stride > SAMPLE_COUNT)
        errx(2, usage);
    struct form_list list = forms_read_file(argv[2], argc > 3 ? argv[3] : "");
    int status = 0;
    if (!strcmp(argv[1], "check"))
        status = check_forms(list);
    else if (!strcmp(argv[1], "record"))
        device_run_forms(list, record_results, &(bool){false});
    else if (!strcmp(argv[1], "print"))
        device_run_forms(list, print_samples, &stride);
    else if (!strcmp(argv[1], "ptx"))
        module_write_ptx(stdout, list);
    else
        errx(2, usage);
    forms_free_list(list);
    return status;
}
