/* A kernel's printf. Each conversion is checked and then formatted by the host's snprintf. */
#include "../values.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_FIELD_WIDTH = 1 << 16, MAX_FLAG_COUNT = 8 };

struct printer {
    struct simt_gang *gang;
    const struct simt_op *op;
    size_t lane;
    uint64_t next_argument;
    int argument_count;
};

struct conversion {
    struct span flags;
    int width, precision; /* precision is negative if absent */
    size_t integer_bytes;
    char type;
};

static const char *resolve_bytes(const struct printer *printer, uint64_t address, size_t size)
{
    const struct memory_access access = {address, size, 0, PTX_GENERIC, ACCESS_READ, 1};
    return simt_resolve_access(printer->gang, printer->op, printer->lane, &access);
}

const char *simt_resolve_string(struct simt_gang *gang, const struct simt_op *op, size_t lane,
                                uint64_t address, size_t max_length)
{
    const struct printer printer = {.gang = gang, .op = op, .lane = lane};
    if (!address)
        return "(null)";
    const char *text = "";
    for (size_t length = 0; length < max_length && (!length || text[length - 1]);)
        text = resolve_bytes(&printer, address, ++length);
    return text;
}

static uint64_t read_argument(struct printer *printer, size_t size, bool is_signed)
{
    const uint64_t address = ptx_align_up(printer->next_argument, size);
    printer->next_argument = address + size;
    printer->argument_count++;
    return read_extended(resolve_bytes(printer, address, size), size, is_signed);
}

static int parse_width(struct printer *printer, const char **cursor)
{
    char *end = (char *)*cursor;
    long width = 0;
    if (*end == '*') {
        width = (long)read_argument(printer, sizeof(int), true);
        end++;
    } else if (*end >= '0' && *end <= '9') {
        width = strtol(end, &end, 10);
    }
    *cursor = end;
    return (int)(labs(width) < MAX_FIELD_WIDTH ? width : MAX_FIELD_WIDTH);
}

/* cursor starts after the percent sign, and ends at the conversion's type. */
static struct conversion parse_conversion(struct printer *printer, const char **cursor)
{
    const size_t flag_count = strspn(*cursor, "#0- +");
    struct conversion conversion = {
        .flags = {*cursor, flag_count < MAX_FLAG_COUNT ? flag_count : MAX_FLAG_COUNT},
        .precision = -1,
        .integer_bytes = sizeof(int)};
    *cursor += flag_count;
    conversion.width = parse_width(printer, cursor);
    if (**cursor == '.') {
        ++*cursor;
        conversion.precision = parse_width(printer, cursor);
    }
    for (; **cursor && strchr("hlzjt", **cursor); ++*cursor)
        conversion.integer_bytes = **cursor != 'h' ? 8 : (conversion.integer_bytes + 1) / 2;
    conversion.type = **cursor;
    return conversion;
}

static void append_text(struct simt_worker *worker, const char *text, size_t size)
{
    ARRAY_RESERVE(&worker->arena, worker->output, worker->output.count + size + 1);
    memcpy(worker->output.items + worker->output.count, text, size);
    worker->output.count += size;
}

#pragma GCC diagnostic ignored "-Wformat-nonliteral"

/* Formats one argument with the flags, width and precision of conversion. */
static void append_conversion(struct simt_worker *worker, const struct conversion *conversion,
                              const char *length_modifier, ...)
{
    char format[MAX_FLAG_COUNT + sizeof "%*.*llx"];
    snprintf(format, sizeof format, "%%%.*s*.*%s%c", (int)conversion->flags.length,
             conversion->flags.start, length_modifier, conversion->type);
    for (size_t size = 0, available = 0; size >= available;) {
        va_list arguments;
        ARRAY_RESERVE(&worker->arena, worker->output, worker->output.count + size + 1);
        available = worker->output.capacity - worker->output.count;
        va_start(arguments, length_modifier);
        const int result =
            vsnprintf(worker->output.items + worker->output.count, available, format, arguments);
        va_end(arguments);
        size = result > 0 ? (size_t)result : 0;
        worker->output.count += size < available ? size : 0;
    }
}

/* Returns false if conversion is not one that CUDA documents. */
static bool print_conversion(struct printer *printer, const struct conversion *conversion)
{
    struct simt_worker *worker = printer->gang->worker;
    const char type = conversion->type;
    const int width = conversion->width, precision = conversion->precision;
    if (!type || !strchr("diouxXeEfFgGaAcps", type))
        return false;
    const bool is_integer = strchr("diouxX", type), is_signed = type == 'd' || type == 'i';
    const bool is_word = type == 'c' || (is_integer && conversion->integer_bytes < 8);
    const union {
        uint64_t bits;
        double real;
        char bytes[8];
    } argument = {read_argument(printer, is_word ? 4 : 8, false)};
    if (is_integer)
        append_conversion(worker, conversion, "l", width, precision,
                          read_extended(argument.bytes, conversion->integer_bytes, is_signed));
    else if (type == 'c')
        append_conversion(worker, conversion, "", width, -1, (int)argument.bits);
    else if (type == 'p')
        append_conversion(worker, conversion, "", width, -1, (void *)argument.bits);
    else if (type == 's')
        append_conversion(worker, conversion, "", width, precision,
                          simt_resolve_string(printer->gang, printer->op, printer->lane,
                                              argument.bits, (size_t)precision));
    else
        append_conversion(worker, conversion, "", width, precision, argument.real);
    return true;
}

int simt_print(struct simt_gang *gang, const struct simt_op *op, size_t lane,
               uint64_t format_address, uint64_t arguments_address)
{
    struct simt_worker *worker = gang->worker;
    const struct simt_launch *launch = worker->grid->launch;
    struct printer printer = {gang, op, lane, arguments_address, 0};
    if (!format_address)
        return -1;
    worker->output.count = 0;
    for (const char *cursor = simt_resolve_string(gang, op, lane, format_address, SIZE_MAX);;) {
        const char *percent = strchrnul(cursor, '%');
        append_text(worker, cursor, (size_t)(percent - cursor));
        if (!*percent)
            break;
        cursor = percent + 1;
        const struct conversion conversion = parse_conversion(&printer, &cursor);
        cursor += conversion.type != 0;
        if (!print_conversion(&printer, &conversion))
            append_text(worker, percent, conversion.type == '%' ? 1 : (size_t)(cursor - percent));
    }
    launch->host->write_output(launch->host_context, false, worker->output.items,
                               worker->output.count);
    return printer.argument_count;
}
