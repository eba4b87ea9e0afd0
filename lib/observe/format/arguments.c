#include "observe/format/arguments.h"

#include "observe/format/decoders.h"
#include "util/macros.h"

#include <stdio.h>

static const char *skip_prefix(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : text;
}

static const struct enumerator *find_enumeration(const struct front_end *front_end,
                                                 const char *type)
{
    for (const struct enumerator *row = front_end->enumerators; row->type; row++)
        if (strcmp(row->type, type) == 0)
            return row;
    return NULL;
}

static const struct enumerator *find_enumerator(const struct enumerator *first, int value)
{
    const struct enumerator *row = first;
    while (row->type && row->value != value)
        row++;
    return row->type && (row->type == first->type || strcmp(row->type, first->type) == 0) ? row
                                                                                          : NULL;
}

static bool select_by_type(struct parameter *parameter, const struct front_end *front_end,
                           const char *type)
{
    parameter->enumerators = find_enumeration(front_end, type);
    parameter->decoder = decoder_find_by_type(front_end, parameter->enumerators ? "int" : type);
    return parameter->decoder;
}

static bool select_by_pointee(struct parameter *parameter, const struct front_end *front_end,
                              const char *type)
{
    char pointee[FUNCTION_NAME_SIZE];
    size_t length = strlen(type) - 1;
    if (type[length] != '*')
        return false;
    length -= type[length - 1] == ' ';
    snprintf(pointee, sizeof pointee, "%.*s", (int)length, type);
    return select_by_type(parameter, front_end, pointee);
}

static void select_decoder(struct parameter *parameter, const struct front_end *front_end,
                           bool may_dereference)
{
    const char *unqualified = skip_prefix(parameter->type, "const ");
    const bool is_const = unqualified != parameter->type;
    const char *type = skip_prefix(skip_prefix(unqualified, "struct "), "enum ");
    const bool is_output_string = !is_const && strcmp(type, "char *") == 0;

    if (parameter->role == ROLE_SYMBOL)
        parameter->decoder = &front_end->symbol_decoder;
    else if (parameter->role == ROLE_FLAGS)
        parameter->decoder = &flags_decoder;
    else if (parameter->role == ROLE_BUFFER || is_output_string)
        parameter->decoder = &pointer_decoder;
    else if (select_by_type(parameter, front_end, type))
        parameter->passing = BY_VALUE;
    else if (may_dereference && select_by_pointee(parameter, front_end, type))
        parameter->passing = is_const && !strstr(type, "**") ? READ_BY_CALL : WRITTEN_BY_CALL;
    else
        parameter->decoder = decoder_find_by_shape(parameter->shape);
}

static bool is_quoted(const struct decoder *decoder, bool is_json)
{
    return is_json ? decoder->style != STYLE_NUMBER : decoder->style == STYLE_STRING;
}

static void set_label(struct parameter *parameter, bool is_json, const char *label)
{
    const bool opens_quote = parameter->is_plain && is_quoted(parameter->decoder, is_json);
    fragment_printf(&parameter->labels[is_json], "%s%s", label, opens_quote ? "\"" : "");
    parameter->label_opens_quote[is_json] = opens_quote;
}

static void prepare_parameter(struct parameter *parameter, const struct function *function,
                              bool may_dereference)
{
    struct fragment text_label, json_label;
    const bool is_first = parameter == function->parameters || !function->parameters->name;
    select_decoder(parameter, function->front_end, may_dereference);
    parameter->is_plain = parameter->passing == BY_VALUE && !parameter->enumerators;
    fragment_printf(&text_label, "%s%s=", is_first ? "" : ", ", parameter->name);
    fragment_printf(&json_label, "%s\"%s\":", is_first ? "" : ",", parameter->name);
    set_label(parameter, false, parameter == &function->result ? " = " : text_label.bytes);
    set_label(parameter, true, json_label.bytes);
}

void arguments_prepare(struct function *function, bool returns_status)
{
    for (struct parameter *parameter = function->parameters; parameter->name; parameter++)
        prepare_parameter(parameter, function, returns_status);
    prepare_parameter(&function->result, function, false);
}

static inline void append_if(struct strbuf *buffer, bool condition, const char *character)
{
    strbuf_append_prefix(buffer, character, 1, condition);
}

static void append_decoded(struct strbuf *buffer, const struct decoder *decoder, const void *value)
{
    const bool has_quotes = is_quoted(decoder, buffer->is_json);
    append_if(buffer, has_quotes, "\"");
    decoder->format(buffer, value);
    append_if(buffer, has_quotes, "\"");
}

static void append_value(struct strbuf *buffer, const struct parameter *parameter,
                         const void *value)
{
    const struct enumerator *enumerator =
        parameter->enumerators ? find_enumerator(parameter->enumerators, *(const int *)value)
                               : NULL;
    if (!enumerator) {
        append_decoded(buffer, parameter->decoder, value);
        return;
    }
    append_if(buffer, buffer->is_json, "\"");
    strbuf_append_bytes(buffer, enumerator->name, enumerator->name_length);
    append_if(buffer, buffer->is_json, "\"");
}

/* A text trace shows an output in brackets. */
static void append_pointee(struct strbuf *buffer, const struct parameter *parameter,
                           const void *value, const struct call *call)
{
    const void *pointee = *(const void *const *)value;
    const bool is_output = parameter->passing == WRITTEN_BY_CALL;
    if (!pointee || (is_output && call->error)) {
        append_decoded(buffer, &pointer_decoder, value);
        return;
    }
    append_if(buffer, is_output && !buffer->is_json, "[");
    append_value(buffer, parameter, pointee);
    append_if(buffer, is_output && !buffer->is_json, "]");
}

static inline void append_parameter(struct strbuf *buffer, bool is_json,
                                    const struct parameter *parameter, const void *value,
                                    const struct call *call)
{
    strbuf_append_fragment(buffer, &parameter->labels[is_json]);
    if (LIKELY(parameter->is_plain)) {
        parameter->decoder->format(buffer, value);
        append_if(buffer, parameter->label_opens_quote[is_json], "\"");
    } else if (parameter->passing == BY_VALUE) {
        append_value(buffer, parameter, value);
    } else {
        append_pointee(buffer, parameter, value, call);
    }
}

void arguments_append_all(struct strbuf *buffer, const struct call *call)
{
    const bool is_json = buffer->is_json;
    const void *const *value = call->arguments;
    for (const struct parameter *next = call->function->parameters; next->name; next++)
        append_parameter(buffer, is_json, next, *value++, call);
}

void arguments_append_result(struct strbuf *buffer, const struct call *call)
{
    if (call->result)
        append_parameter(buffer, buffer->is_json, &call->function->result, call->result, call);
}
