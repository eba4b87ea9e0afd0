/* The options of the calls that load and link code, and their error log. */
#include "image.h"
#include "util/log.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void write_log(const struct jit_log *log, const char *message)
{
    const bool has_buffer = log->text && log->capacity;
    if (has_buffer)
        snprintf(log->text, log->capacity, "%s", message);
    PUT_OPTIONAL(log->length_output, (void *)(has_buffer ? strlen(log->text) : 0));
}

static void set_capacity(struct jit_log *log, void **value)
{
    log->capacity = (unsigned)(uintptr_t)*value;
    log->length_output = value;
}

CUresult jit_parse_options(struct jit_options *out, unsigned count, const CUjit_option *keys,
                           void **values)
{
    struct jit_log info_log = {0};
    *out = (struct jit_options){0};
    VALID(!count || (keys && values));
    for (unsigned i = 0; i < count; i++) {
        VALID((unsigned)keys[i] < CU_JIT_NUM_OPTIONS);
        if (keys[i] == CU_JIT_ERROR_LOG_BUFFER)
            out->error_log.text = values[i];
        else if (keys[i] == CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES)
            set_capacity(&out->error_log, &values[i]);
        else if (keys[i] == CU_JIT_INFO_LOG_BUFFER)
            info_log.text = values[i];
        else if (keys[i] == CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES)
            set_capacity(&info_log, &values[i]);
        else if (keys[i] == CU_JIT_WALL_TIME)
            memset(&values[i], 0, sizeof(float));
        else if (keys[i] == CU_JIT_GLOBAL_SYMBOL_COUNT)
            out->has_host_symbols = values[i];
    }
    write_log(&info_log, "");
    write_log(&out->error_log, "");
    return CUDA_SUCCESS;
}

CUresult jit_log_error(const struct jit_options *jit, CUresult error, const char *format, ...)
{
    char message[2 * PTX_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (!jit->error_log.text)
        log_message("cannot load device code: %s", message);
    write_log(&jit->error_log, message);
    return error;
}
