#include "util/suppressions.h"

#include "util/parse.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_FILE_BYTES = 1 << 20 };

#define UTF8_BOM "\xef\xbb\xbf"

/* Writes at most 2 * strlen(pattern) + 3 bytes, and returns their end. */
static char *convert_to_glob(char *glob, const char *pattern)
{
    const bool is_start_anchored = *pattern == '^';
    const char *end = pattern + strlen(pattern);
    const bool is_end_anchored = end[-1] == '$';
    glob = stpcpy(glob, is_start_anchored ? "" : "*");
    for (pattern += is_start_anchored; pattern < end - is_end_anchored; pattern++) {
        if (strchr("?[\\", *pattern))
            *glob++ = '\\';
        *glob++ = *pattern;
    }
    return stpcpy(glob, is_end_anchored ? "" : "*") + 1;
}

static bool prepend_suppression(const struct suppression **list, enum suppression_type type,
                                const char *pattern)
{
    const size_t size = strlen(pattern) + 1;
    struct suppression *suppression = malloc(sizeof *suppression + 3 * size + 1);
    if (!suppression)
        return false;
    suppression->next = *list;
    suppression->type = type;
    suppression->pattern = memcpy(convert_to_glob(suppression->glob, pattern), pattern, size);
    *list = suppression;
    return true;
}

/* A # inside a word is part of a name, as in {lambda()#1}. */
static char *remove_comment(char *line)
{
    for (char *mark = line; (mark = strchr(mark, '#')); mark++) {
        if (mark == line || mark[-1] == ' ' || mark[-1] == '\t') {
            *mark = '\0';
            break;
        }
    }
    return line;
}

/* Returns null, or what is wrong with line. */
static const char *parse_line(char *line, const struct suppression **list)
{
    static const char *const type_names[] = {"leak", "race", "uninit", "stream", NULL};
    char *rest = parse_trim_whitespace(remove_comment(line));
    if (!*rest)
        return NULL;
    const int type = parse_find_keyword(parse_trim_whitespace(strsep(&rest, ":")), type_names);
    if (type < 0 || !rest)
        return "does not start with leak:, race:, uninit: or stream:";
    const char *pattern = parse_trim_whitespace(rest);
    if (!*pattern)
        return "has an empty pattern";
    return prepend_suppression(list, (enum suppression_type)type, pattern) ? NULL
                                                                           : "exhausted memory";
}

const char *suppressions_parse(const char *text, const struct suppression **list)
{
    static char message[200];
    for (size_t number = 1; *text; number++) {
        const size_t length = strcspn(text, "\r\n");
        char *line = strndup(text, length);
        const char *problem = line ? parse_line(line, list) : "exhausted memory";
        free(line);
        if (problem) {
            snprintf(message, sizeof message, "line %zu, \"%.*s\", %s", number,
                     length < 80 ? (int)length : 80, text, problem);
            return message;
        }
        text += length + (strncmp(text + length, "\r\n", 2) == 0 ? 2 : text[length] != '\0');
    }
    return NULL;
}

static const char *parse_file(FILE *file, size_t size, const struct suppression **list)
{
    char *text = calloc(size + 1, 1);
    const char *problem;
    if (!text || fread(text, 1, size, file) != size)
        problem = "it cannot be read";
    else if (strlen(text) != size)
        problem = "it contains null bytes; save it as UTF-8";
    else
        problem = suppressions_parse(text + (strncmp(text, UTF8_BOM, 3) == 0 ? 3 : 0), list);
    free(text);
    return problem;
}

const char *suppressions_read_file(const char *path, const struct suppression **list)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return strerror(errno);
    /* Every process reads the file, so a pipe would be empty for all but the first. */
    if (!S_ISREG(status.st_mode))
        return "it is not a regular file";
    if (status.st_size > MAX_FILE_BYTES)
        return "it is larger than 1 MiB";
    FILE *file = fopen(path, "rce");
    if (!file)
        return strerror(errno);
    const char *problem = parse_file(file, (size_t)status.st_size, list);
    fclose(file);
    return problem;
}

const struct suppression *suppressions_find(const struct suppression *list,
                                            enum suppression_type type, const char *name)
{
    while (list && (list->type != type || fnmatch(list->glob, name, 0) != 0))
        list = list->next;
    return list;
}
