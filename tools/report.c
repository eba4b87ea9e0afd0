/* Standard output, as text or JSON. Strings come from files and users, and stay mere text. */
#include "report.h"

#include <ctype.h>
#include <locale.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#define DEEPEST 4
#define VALUE_COLUMN 44

static bool as_json;
static int depth;
static struct level {
    bool is_list;
    int members;
} levels[DEEPEST];

static void print_plain(const char *text)
{
    for (; *text; text++)
        putchar(iscntrl((unsigned char)*text) ? '?' : *text);
}

void print_line(const char *format, ...)
{
    char *text;
    va_list values;
    va_start(values, format);
    int length = vasprintf(&text, format, values);
    va_end(values);
    if (length < 0)
        abort();
    print_plain(text);
    putchar('\n');
    fflush(stdout);
    free(text);
}

/* JSON must be Unicode, and a file name need not be. */
static void print_quoted(const char *text)
{
    putchar('"');
    for (size_t length; *text; text += length) {
        wchar_t character;
        length = mbrtowc(&character, text, strlen(text), &(mbstate_t){0});
        if (length > MB_CUR_MAX || character > 0x10ffff) {
            length = 1;
            fputs("\\ufffd", stdout);
        } else if (character < ' ' || character == '"' || character == '\\') {
            printf("\\u%04x", (unsigned)character);
        } else {
            fwrite(text, 1, length, stdout);
        }
    }
    putchar('"');
}

static void start_json_member(const char *name)
{
    printf("%s\n%*s", levels[depth].members ? "," : "", 2 * depth + 2, "");
    if (name)
        printf("\"%s\": ", name);
}

static void start_text_member(const char *name, bool has_value)
{
    int width = printf("%s%*s", depth || levels[0].members ? "\n" : "", 2 * depth, "");
    if (!name)
        printf("%d", levels[depth].members);
    for (const char *letter = name; letter && *letter; letter++, width++)
        putchar(*letter == '_' && islower((unsigned char)*name) ? ' ' : *letter);
    putchar(':');
    if (has_value)
        printf("%*s", depth > 1 ? VALUE_COLUMN - width : 1, "");
}

static void start_member(const char *name, bool has_value)
{
    if (as_json)
        start_json_member(name);
    else
        start_text_member(name, has_value);
    levels[depth].members++;
}

void report_begin(bool json)
{
    as_json = json;
    setlocale(LC_CTYPE, "C.UTF-8");
    if (as_json)
        putchar('{');
}

static void open_level(const char *name, bool is_list)
{
    start_member(name, false);
    if (as_json)
        putchar(is_list ? '[' : '{');
    levels[++depth] = (struct level){.is_list = is_list};
}

void report_open_group(const char *name)
{
    open_level(name, false);
}

void report_open_list(const char *name)
{
    open_level(name, true);
}

void report_close(void)
{
    const struct level *level = &levels[depth];
    if (as_json && level->members)
        printf("\n%*s", 2 * depth, "");
    if (as_json)
        putchar(level->is_list ? ']' : '}');
    else if (!level->members)
        fputs(" none", stdout);
    if (depth-- == 0)
        putchar('\n');
}

void report_text(const char *name, const char *value)
{
    start_member(name, true);
    (as_json ? print_quoted : print_plain)(value);
}

void report_number(const char *name, long long value)
{
    start_member(name, true);
    printf("%lld", value);
}
