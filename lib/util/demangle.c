#include "util/demangle.h"

#include "util/loaded_symbol.h"

#include <ctype.h>
#include <stdlib.h>

typedef char *demangler(const char *name, char *buffer, size_t *length, int *status);

/* With -rdc=true, nvcc names a static symbol __nv_static_LENGTH_MODULE_NAME. */
static const char *skip_static_prefix(const char *name)
{
    static const char prefix[] = "__nv_static_";
    char *rest;
    if (strncmp(name, prefix, strlen(prefix)) != 0)
        return name;
    const size_t length = strtoul(name + strlen(prefix), &rest, 10);
    return length < strlen(rest) && strlen(rest) - length > 2 ? rest + length + 2 : name;
}

static bool is_mangled(const char *name)
{
    return strncmp(name, "_Z", 2) == 0;
}

/* Loading libstdc++ here could shadow the version that the program bundles. */
static char *call_cxx_demangler(const char *name)
{
    int status;
    demangler *function = __extension__(demangler *) loaded_symbol_find("__cxa_demangle");
    return function ? function(name, NULL, NULL, &status) : NULL;
}

/* Appends a length-prefixed identifier. Returns the text after it, or null if there is none. */
static const char *append_component(struct strbuf *buffer, const char *cursor,
                                    const char *separator)
{
    char *name;
    cursor += *cursor == 'L';
    const size_t length = strtoul(cursor, &name, 10);
    if (!isdigit((unsigned char)*cursor) || strnlen(name, length) < length)
        return NULL;
    strbuf_append(buffer, separator);
    if (strncmp(name, "_GLOBAL__N", strlen("_GLOBAL__N")) == 0)
        strbuf_append(buffer, "(anonymous namespace)");
    else
        strbuf_append_bytes(buffer, name, length);
    return name + length;
}

void demangle_append_name(struct strbuf *buffer, const char *name)
{
    name = skip_static_prefix(name);
    const bool nested = is_mangled(name) && name[2] == 'N';
    const char *rest = is_mangled(name) ? append_component(buffer, name + 2 + nested, "") : NULL;
    if (!rest)
        strbuf_printf(buffer, "%s", name);
    while (nested && rest)
        rest = append_component(buffer, rest, "::");
}

char *demangle_symbol(const char *name)
{
    name = skip_static_prefix(name);
    char *demangled = is_mangled(name) ? call_cxx_demangler(name) : NULL;
    if (demangled)
        return demangled;
    struct strbuf buffer;
    strbuf_init(&buffer, false);
    demangle_append_name(&buffer, name);
    return strdup(strbuf_get_string(&buffer));
}
