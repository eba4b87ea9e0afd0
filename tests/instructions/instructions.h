/* Runs each form of a PTX instruction on fixed operands, to compare the emulator with a GPU. */
#ifndef INSTRUCTIONS_H
#define INSTRUCTIONS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

enum { SAMPLE_COUNT = 3072, BLOCK_THREAD_COUNT = 256, MAX_SOURCE_COUNT = 24, MAX_RESULT_COUNT = 8 };

enum distribution { PREDICATES, INTEGERS, BIT_COUNTS, FLOATS };

struct operand_type {
    const char *names; /* each followed by a space */
    enum distribution distribution;
    unsigned register_bits, element_bits, mantissa_bits;
};

/* One value for each thread. */
typedef uint64_t column[SAMPLE_COUNT];

struct form {
    char *text;         /* as in the forms file, with one alternative chosen from each group */
    char *instructions; /* text with registers in place of the operand types */
    const struct operand_type *sources[MAX_SOURCE_COUNT], *results[MAX_RESULT_COUNT];
    unsigned source_count, result_count;
    bool is_approximate;
    double max_ulp_error, max_absolute_error;
};

struct form_list {
    struct form *forms;
    size_t count;
};

/* Returns NULL if no type has this name. */
const struct operand_type *operands_find_type(const char *name, size_t length);
/* The index in the operand table of the column for a form's source at position. */
size_t operands_get_column_index(const struct operand_type *type, unsigned position);
size_t operands_get_column_count(void);
void operands_fill_column(size_t column_index, column values);
double operands_decode_float(const struct operand_type *type, uint64_t bits);

/* Reads the forms that match the extended regular expression filter. */
struct form_list forms_read_file(const char *path, const char *filter);
void forms_free_list(struct form_list list);

/* Writes a module in which the kernel form_N runs list.forms[N]. */
void module_write_ptx(FILE *output, struct form_list list);

typedef void result_handler(const struct form *form, column *results, void *context);
void device_run_forms(struct form_list list, result_handler *handle_results, void *context);

void recording_write_line(FILE *output, const struct form *form, column *results);
/* recording is the whole file. Reports a mismatch on stderr. */
bool recording_check_results(const char *recording, const struct form *form, column *results);

#endif
