/* Reads a forms file. README.md has the syntax. */
#include "instructions.h"

#include <err.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

static const char name_characters[] = "abcdefghijklmnopqrstuvwxyz0123456789TD";

/* T and D stand for the last and the last but one component of the first opcode. */
static const struct operand_type *find_type(const char *text, const char *name, size_t length)
{
    if (*name != 'T' && *name != 'D')
        return operands_find_type(name, length);
    const char *end = strchr(text, ' ');
    if (*name == 'D')
        end = memrchr(text, '.', (size_t)(end - text));
    const char *start = (const char *)memrchr(text, '.', (size_t)(end - text)) + 1;
    return operands_find_type(start, (size_t)(end - start));
}

static void add_register(FILE *output, struct form *form, bool is_result,
                         const struct operand_type *type)
{
    unsigned *count = is_result ? &form->result_count : &form->source_count;
    if (!type || *count == (is_result ? MAX_RESULT_COUNT : MAX_SOURCE_COUNT))
        errx(2, "unknown operand type or too many operands in \"%s\"", form->text);
    fprintf(output, "%%%s%u", is_result ? "result" : "source", *count);
    (is_result ? form->results : form->sources)[(*count)++] = type;
}

/* Returns the text after the operand. */
static char *translate_operand(FILE *output, struct form *form, char *operand)
{
    size_t length = strspn(operand + 1, name_characters);
    const struct operand_type *type = find_type(form->text, operand + 1, length);
    char *rest = operand + 1 + length;
    if (*rest != '*') {
        add_register(output, form, *operand == '=', type);
        return rest;
    }
    for (long i = 0, count = strtol(rest + 1, &rest, 10); i < count; i++) {
        fputs(i ? ", " : "{", output);
        add_register(output, form, *operand == '=', type);
    }
    fputc('}', output);
    return rest;
}

static struct form parse_form(const char *text)
{
    struct form form = {.text = strdup(text)};
    char *tolerance = strstr(form.text, " ~");
    if (tolerance) {
        *tolerance = '\0';
        form.is_approximate = true;
        form.max_ulp_error = strtod(tolerance + 2, &tolerance);
        form.max_absolute_error = strtod(tolerance, NULL);
    }
    size_t size;
    FILE *output = open_memstream(&form.instructions, &size);
    for (char *next = form.text; *next;)
        if (*next == '=' || *next == '%')
            next = translate_operand(output, &form, next);
        else
            fputc(*next++, output);
    fclose(output);
    return form;
}

static void append_form(struct form_list *list, const char *text)
{
    list->forms = reallocarray(list->forms, list->count + 1, sizeof *list->forms);
    if (!list->forms)
        err(2, "reallocarray");
    list->forms[list->count++] = parse_form(text);
}

/* NOLINTNEXTLINE(misc-no-recursion): one level for each group in pattern */
static void expand_pattern(struct form_list *list, const char *pattern, const regex_t *filter)
{
    const char *start = strchr(pattern, '<'), *end = strchr(pattern, '>');
    if (!start && !regexec(filter, pattern, 0, NULL, 0))
        append_form(list, pattern);
    for (const char *choice = start; choice && choice < end; choice += strcspn(choice, "|>")) {
        char text[1024];
        choice++;
        snprintf(text, sizeof text, "%.*s%.*s%s", (int)(start - pattern), pattern,
                 (int)strcspn(choice, "|>"), choice, end + 1);
        expand_pattern(list, text, filter);
    }
}

struct form_list forms_read_file(const char *path, const char *filter)
{
    regex_t expression;
    if (regcomp(&expression, filter, REG_EXTENDED | REG_NOSUB))
        errx(2, "the filter \"%s\" is not a regular expression", filter);
    FILE *input = fopen(path, "r");
    if (!input)
        err(2, "%s", path);
    struct form_list list = {0};
    for (char line[1024]; fgets(line, sizeof line, input);) {
        line[strcspn(line, "#\n")] = '\0';
        if (*line)
            expand_pattern(&list, line, &expression);
    }
    fclose(input);
    regfree(&expression);
    if (!list.count)
        errx(2, "no form in %s matches \"%s\"", path, filter);
    return list;
}

void forms_free_list(struct form_list list)
{
    for (size_t i = 0; i < list.count; i++) {
        free(list.forms[i].text);
        free(list.forms[i].instructions);
    }
    free(list.forms);
}
