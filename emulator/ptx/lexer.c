/* Tokens. The text ends with a NUL, so no scan needs a length. */
#include "parser.h"

#include <stdarg.h>
#include <stdio.h>

void parser_fail(struct parser *parser, const char *format, ...)
{
    struct ptx_error *error = parser->error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->status = error->status ? error->status : PTX_INVALID;
    error->source_index = parser->source_index;
    error->line = parser->token.line;
    longjmp(*parser->scratch->on_failure, PARSER_FAILED);
}

void parser_fail_expecting(struct parser *parser, const char *expected)
{
    if (parser->token.kind == TOKEN_END)
        parser_fail(parser, "expected %s, found the end of the text", expected);
    parser_fail(parser, "expected %s, found '%s%.*s'", expected,
                parser->token.kind == TOKEN_DIRECTIVE ? "." : "",
                SPAN_ARGUMENTS(parser->token.text));
}

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

/* Letters, digits, "_" and "$", whatever the locale. */
static bool is_word_character(char character)
{
    static const uint64_t bits[4] = {0x03ff001000000000, 0x07fffffe87fffffe};
    return bits[(uint8_t)character / 64] >> (uint8_t)character % 64 & 1;
}

static const char *skip_word(const char *cursor)
{
    while (is_word_character(*cursor))
        cursor++;
    return cursor;
}

static const char *skip_block_comment(struct parser *parser, const char *cursor)
{
    parser->token.line = parser->line;
    for (cursor += 2; cursor[0] != '*' || cursor[1] != '/'; cursor++) {
        if (!*cursor)
            parser_fail(parser, "unterminated comment");
        parser->line += *cursor == '\n';
    }
    return cursor + 2;
}

static const char *skip_blanks(struct parser *parser, const char *cursor)
{
    for (;;) {
        if (*cursor == ' ' || (*cursor >= '\t' && *cursor <= '\r'))
            parser->line += *cursor++ == '\n';
        else if (*cursor == '#' || (*cursor == '/' && cursor[1] == '/'))
            cursor = strchrnul(cursor, '\n');
        else if (*cursor == '/' && cursor[1] == '*')
            cursor = skip_block_comment(parser, cursor);
        else
            return cursor;
    }
}

/* Skips a word and its qualifiers, as in shared::cta. */
static const char *skip_suffix(const char *cursor)
{
    cursor = skip_word(cursor);
    while (cursor[0] == ':' && cursor[1] == ':')
        cursor = skip_word(cursor + 2);
    return cursor;
}

static const char *skip_name(const char *cursor)
{
    cursor = skip_word(cursor + 1);
    while (*cursor == '.' && is_word_character(cursor[1]))
        cursor = skip_suffix(cursor + 1);
    return cursor;
}

static const char *skip_number(const char *start)
{
    const bool is_decimal = *start != '0' || !strchr("xXfFdD", start[1]);
    const char *cursor = skip_word(start);
    if (is_decimal && *cursor == '.')
        cursor = skip_word(cursor + 1);
    if (is_decimal && (cursor[-1] | ' ') == 'e' && (*cursor == '+' || *cursor == '-'))
        cursor = skip_word(cursor + 1);
    return cursor;
}

static const char *skip_string(struct parser *parser, const char *cursor)
{
    for (; *cursor != '"'; cursor++) {
        if (!*cursor || *cursor == '\n')
            parser_fail(parser, "unterminated string");
        cursor += cursor[0] == '\\' && (cursor[1] == '"' || cursor[1] == '\\');
    }
    return cursor;
}

static int classify_punctuation(struct parser *parser, const char *start)
{
    static const char pairs[][3] = {"<<", ">>", "<=", ">=", "==", "!=", "&&", "||"};
    if (*start == ',' || *start == ';')
        return *start;
    if (*start <= ' ' || *start > '~')
        parser_fail(parser, "unexpected byte 0x%02x", (uint8_t)*start);
    for (int i = 0; i < (int)(sizeof pairs / sizeof *pairs); i++)
        if (start[0] == pairs[i][0] && start[1] == pairs[i][1])
            return TOKEN_SHIFT_LEFT + i;
    return *start;
}

void parser_advance(struct parser *parser)
{
    const char *start = skip_blanks(parser, parser->cursor), *end = start;
    struct token *token = &parser->token;
    token->line = parser->line;
    if (is_digit(*start) || (*start == '.' && is_digit(start[1]))) {
        token->kind = TOKEN_NUMBER;
        end = skip_number(start);
    } else if (is_word_character(*start) || (*start == '%' && is_word_character(start[1]))) {
        token->kind = TOKEN_NAME;
        end = skip_name(start);
    } else if (*start == '.' && is_word_character(start[1])) {
        token->kind = TOKEN_DIRECTIVE;
        end = skip_suffix(++start);
    } else if (*start == '"') {
        token->kind = TOKEN_STRING;
        end = skip_string(parser, ++start);
    } else if (*start) {
        token->kind = classify_punctuation(parser, start);
        end += token->kind >= TOKEN_SHIFT_LEFT ? 2 : 1;
    } else {
        token->kind = TOKEN_END;
    }
    token->text = (struct span){start, (size_t)(end - start)};
    parser->cursor = end + (token->kind == TOKEN_STRING);
}

bool parser_accept(struct parser *parser, int kind)
{
    if (parser->token.kind != kind)
        return false;
    parser_advance(parser);
    return true;
}

bool parser_accept_directive(struct parser *parser, const char *directive)
{
    return parser->token.kind == TOKEN_DIRECTIVE && span_equals(parser->token.text, directive) &&
           parser_accept(parser, TOKEN_DIRECTIVE);
}

void parser_expect(struct parser *parser, char punctuation)
{
    if (!parser_accept(parser, punctuation))
        parser_fail_expecting(parser, (const char[]){'\'', punctuation, '\'', 0});
}

struct span parser_expect_name(struct parser *parser)
{
    const struct span name = parser->token.text;
    if (!parser_accept(parser, TOKEN_NAME))
        parser_fail_expecting(parser, "a name");
    return name;
}

void parser_skip_line(struct parser *parser, uint32_t line)
{
    while (parser->token.kind != TOKEN_END && parser->token.line == line)
        parser_advance(parser);
}

void parser_skip_statement(struct parser *parser)
{
    while (parser->token.kind != TOKEN_END && parser->token.kind != ';')
        parser_advance(parser);
    parser_expect(parser, ';');
}

void parser_skip_braces(struct parser *parser)
{
    parser_expect(parser, '{');
    while (parser->token.kind != TOKEN_END && parser->token.kind != '}')
        parser_advance(parser);
    parser_expect(parser, '}');
}

void parser_enter_nesting(struct parser *parser)
{
    if (++parser->nesting_depth > PTX_MAX_NESTING_DEPTH)
        parser_fail(parser, "nesting exceeds the limit of %d levels", PTX_MAX_NESTING_DEPTH);
}
