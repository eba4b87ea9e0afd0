/* Runs the forms through the driver API, on whichever libcuda the loader found. */
#include "instructions.h"

#include <cuda.h>
#include <err.h>
#include <stdlib.h>

#define CHECK(call, subject) check_status(call, #call, subject)

static void check_status(CUresult status, const char *call, const char *subject)
{
    if (status != CUDA_SUCCESS)
        errx(2, "%s returned %d for %s", call, status, subject);
}

static CUmodule load_module(struct form_list list)
{
    char *ptx, log[4096] = "";
    size_t size;
    FILE *output = open_memstream(&ptx, &size);
    module_write_ptx(output, list);
    fclose(output);
    CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    void *values[] = {log, (void *)sizeof log};
    CUmodule module;
    CHECK(cuModuleLoadDataEx(&module, ptx, 2, options, values), log);
    free(ptx);
    return module;
}

static void upload_column(CUdeviceptr table, size_t column_index)
{
    column values;
    operands_fill_column(column_index, values);
    CHECK(cuMemcpyHtoD(table + column_index * sizeof values, values, sizeof values), "operands");
}

static CUdeviceptr upload_operands(struct form_list list)
{
    CUdeviceptr table;
    CHECK(cuMemAlloc(&table, operands_get_column_count() * sizeof(column)), "operands");
    bool *is_uploaded = calloc(operands_get_column_count(), sizeof *is_uploaded);
    for (const struct form *form = list.forms; form < list.forms + list.count; form++)
        for (unsigned i = 0; i < form->source_count; i++) {
            size_t column_index = operands_get_column_index(form->sources[i], i);
            if (!is_uploaded[column_index])
                upload_column(table, column_index);
            is_uploaded[column_index] = true;
        }
    free(is_uploaded);
    return table;
}

static void launch_form(CUmodule module, size_t index, void **arguments, const char *text)
{
    char name[32];
    snprintf(name, sizeof name, "form_%zu", index);
    CUfunction kernel;
    CHECK(cuModuleGetFunction(&kernel, module, name), text);
    CHECK(cuLaunchKernel(kernel, SAMPLE_COUNT / BLOCK_THREAD_COUNT, 1, 1, BLOCK_THREAD_COUNT, 1, 1,
                         0, NULL, arguments, NULL),
          text);
}

void device_run_forms(struct form_list list, result_handler *handle_results, void *context)
{
    static column results[MAX_RESULT_COUNT];
    CUcontext primary_context;
    CHECK(cuInit(0), "device 0");
    CHECK(cuDevicePrimaryCtxRetain(&primary_context, 0), "device 0");
    CHECK(cuCtxSetCurrent(primary_context), "device 0");
    CUmodule module = load_module(list);
    CUdeviceptr operand_table = upload_operands(list), result_table;
    CHECK(cuMemAlloc(&result_table, sizeof results), "results");
    for (size_t i = 0; i < list.count; i++) {
        const struct form *form = &list.forms[i];
        launch_form(module, i, (void *[]){&operand_table, &result_table}, form->text);
        CHECK(cuMemcpyDtoH(results, result_table, form->result_count * sizeof(column)), form->text);
        handle_results(form, results, context);
    }
    CHECK(cuDevicePrimaryCtxRelease(0), "device 0");
}
