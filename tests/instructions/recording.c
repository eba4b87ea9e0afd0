/* A recording has one line for each form: its text, a tab, and a digest or a list of results. */
#include "instructions.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Coprime with the number of edge cases, so that each of them is among the recorded samples. */
enum { APPROXIMATE_SAMPLE_STRIDE = 3 };

static uint64_t compute_digest(const struct form *form, column *results)
{
    uint64_t digest = 0;
    for (unsigned result = 0; result < form->result_count; result++)
        for (unsigned i = 0; i < SAMPLE_COUNT; i++) {
            digest = (digest + results[result][i] + 1) * 0x9e3779b97f4a7c15;
            digest ^= digest >> 32;
        }
    return digest;
}

void recording_write_line(FILE *output, const struct form *form, column *results)
{
    fprintf(output, "%s\t", form->text);
    if (form->is_approximate)
        for (unsigned i = 0; i < SAMPLE_COUNT; i += APPROXIMATE_SAMPLE_STRIDE)
            fprintf(output, "%s%" PRIx64, i ? " " : "", results[0][i]);
    else
        fprintf(output, "%016" PRIx64, compute_digest(form, results));
    fputc('\n', output);
}

/* Zeros must agree in sign, and NaNs in every bit. */
static bool is_element_close(const struct form *form, uint64_t actual, uint64_t expected)
{
    const struct operand_type *type = form->results[0];
    double actual_value = operands_decode_float(type, actual);
    double expected_value = operands_decode_float(type, expected);
    uint64_t ulp_error = actual > expected ? actual - expected : expected - actual;
    if (isnan(actual_value) || isnan(expected_value) || actual_value == expected_value)
        return actual == expected;
    return (double)ulp_error <= form->max_ulp_error ||
           fabs(actual_value - expected_value) <= form->max_absolute_error;
}

static bool is_result_close(const struct form *form, uint64_t actual, uint64_t expected)
{
    const struct operand_type *type = form->results[0];
    uint64_t mask = UINT64_MAX >> (64 - type->element_bits);
    for (unsigned shift = 0; shift < type->register_bits; shift += type->element_bits)
        if (!is_element_close(form, actual >> shift & mask, expected >> shift & mask))
            return false;
    return true;
}

static bool check_values(const char *values, const struct form *form, const column results)
{
    for (unsigned i = 0; i < SAMPLE_COUNT; i += APPROXIMATE_SAMPLE_STRIDE) {
        char *end;
        uint64_t expected = strtoull(values, &end, 16);
        values = end;
        if (!is_result_close(form, results[i], expected)) {
            fprintf(stderr, "%s: sample %u is %" PRIx64 ", expected %" PRIx64 "\n", form->text, i,
                    results[i], expected);
            return false;
        }
    }
    return true;
}

static const char *find_values(const char *recording, const char *text)
{
    size_t length = strlen(text);
    for (const char *line = recording; line; line = strchr(line + 1, '\n'))
        if (!strncmp(line + 1, text, length) && line[1 + length] == '\t')
            return line + length + 2;
    return NULL;
}

bool recording_check_results(const char *recording, const struct form *form, column *results)
{
    const char *values = find_values(recording, form->text);
    if (values && form->is_approximate)
        return check_values(values, form, results[0]);
    if (values && strtoull(values, NULL, 16) == compute_digest(form, results))
        return true;
    fprintf(stderr, "%s: %s\n", form->text,
            values ? "the digest differs from the recording" : "not in the recording");
    return false;
}
