/* What the observers need from a front end: a runtime library, or the driver interposer. */
#pragma once

#include "observe/event/driver_access.h"
#include "observe/event/function_list.h"
#include "util/strbuf.h"

struct call;

/* How the values of one type are formatted. */
struct decoder {
    const char *type; /* Without "const", "struct" or "enum". */
    void (*format)(struct strbuf *buffer, const void *value);
    enum { STYLE_TOKEN, STYLE_NUMBER, STYLE_STRING } style;
};

struct enumerator {
    const char *type;
    const char *name;
    int value;
    unsigned short name_length;
};

/* clang-format off */
#define ENUMERATOR(type, name) {#type, #name, (int)name, sizeof #name - 1}
/* clang-format on */

struct symbol_info {
    const char *name; /* Mangled. */
    bool is_kernel;
    const void *fatbin;  /* The wrapper that was registered, or null. */
    CUfunction function; /* A kernel's, in the current context, or null. */
    size_t size;         /* A variable's, or 0. */
};

struct front_end {
    const char *name; /* For reports, such as "CUDA 13". */
    const struct function_list *functions;
    const char *device_free_name, *pinned_free_name;

    /* Both end with a null type. A type's enumerators are adjacent. */
    const struct decoder *decoders;
    const struct enumerator *enumerators;
    struct decoder symbol_decoder;
    const char *(*get_error_name)(int error);

    /* Returns &local_driver_access, or null unless the driver is initialized and usable. */
    const struct driver_access *(*get_driver)(void);

    /* Runs after every call that was passed to observe_begin, and sets its outcome. */
    void (*finish_call)(struct call *call);

    /* Returns false if handle is no known kernel or variable. */
    bool (*get_symbol_info)(const void *handle, struct symbol_info *info);

    /* Appends a cause that only the front end knows, and returns whether it did. */
    bool (*explain_failure)(struct strbuf *explanation, const struct call *call);
};
