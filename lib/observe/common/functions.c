#include "observe/common/functions.h"

#include "observe/common/function_names.h"
#include "observe/format/arguments.h"
#include "util/address_table.h"
#include "util/macros.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static _Atomic(struct function *) all_functions;
static pthread_mutex_t write_lock = PTHREAD_MUTEX_INITIALIZER;
static struct address_table by_signature;

/* Splits "TYPE NAME" in place. */
static struct parameter parse_declaration(char *text, const struct signature *signature,
                                          size_t index)
{
    char *space = strrchr(text, ' ');
    if (!space)
        return (struct parameter){0};
    *space = '\0';
    return (struct parameter){.type = text + strspn(text, " "),
                              .name = space + 1,
                              .shape = signature->shapes[index],
                              .role = signature->roles[index]};
}

static void parse_prototype(struct function *function, const struct signature *signature)
{
    char *rest = function->prototype;
    function->result = (struct parameter){
        .type = strsep(&rest, "("), .name = "result", .shape = signature->result_shape};
    for (size_t i = 0; *rest; i++)
        function->parameters[i] = parse_declaration(strsep(&rest, ",)"), signature, i);
}

static struct function *create_function(const struct signature *signature,
                                        const struct front_end *front_end)
{
    const char *name = signature->name, *prototype = name + strlen(name) + 1;
    const size_t size = strlen(prototype) + 1;
    struct function *function = calloc(1, sizeof *function + size);
    if (!function)
        return NULL;
    function->front_end = front_end;
    function->name = name;
    fragment_printf(&function->name_fragment, "%s", name);
    snprintf(function->source_name, sizeof function->source_name, "%.*s",
             (int)function_name_get_stem_length(name), name);
    memcpy(function->prototype, prototype, size);
    parse_prototype(function, signature);
    arguments_prepare(function, signature->returns_status);
    return function;
}

static struct function *insert_function(const struct signature *signature,
                                        struct function *function)
{
    if (!function || !address_table_put(&by_signature, signature, function)) {
        free(function);
        return NULL;
    }
    function->next = all_functions;
    all_functions = function;
    return function;
}

struct function *functions_get(const struct signature *signature, const struct front_end *front_end)
{
    struct function *function = address_table_find(&by_signature, signature);
    if (LIKELY(function))
        return function;
    pthread_mutex_lock(&write_lock);
    function = address_table_find(&by_signature, signature);
    if (!function)
        function = insert_function(signature, create_function(signature, front_end));
    pthread_mutex_unlock(&write_lock);
    return function;
}

struct function *functions_get_all(void)
{
    return all_functions;
}

void functions_reset_after_fork(void)
{
    pthread_mutex_init(&write_lock, NULL);
}
