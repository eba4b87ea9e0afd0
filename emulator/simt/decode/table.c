/* Looks instructions up in the table, which is the rows of all families. */
#include "decoder.h"

#include <stdlib.h>

struct query {
    const struct ptx_operand *operands;
    size_t operand_count;
    bool is_name_known;
};

static void describe_name(const struct instruction_name *name, struct simt_form *form)
{
    size_t type_count = 0;
    unsigned layout_count = 0;
    for (size_t i = 0; i < name->suffix_count; i++) {
        const struct span suffix = name->suffixes[i];
        if (name->types[i] && type_count < SIMT_MAX_TYPES)
            form->types[type_count++] = name->types[i];
        if (ptx_find_space(suffix))
            form->space = (uint8_t)ptx_find_space(suffix);
        if (span_equals(suffix, "row") || span_equals(suffix, "col"))
            form->column_major_mask |= (uint8_t)(span_equals(suffix, "col") << layout_count++);
#define MODIFIER(enumerator, text) \
    form->modifiers |= (uint64_t)span_equals(suffix, text) << SIMT_##enumerator;
#include "../modifiers.def"
#undef MODIFIER
    }
}

static void add_operands(struct match *match, struct span type_name, size_t count, bool is_output)
{
    struct simt_form *form = match->form;
    enum operand_role role = ROLE_VALUE;
    enum ptx_type type = ptx_find_type(type_name);
    if (type_name.length == 1) {
        type = form->types[*type_name.start - 'T'];
    } else if (!type) {
        role = span_equals(type_name, "cc") ? ROLE_CARRY : ROLE_ADDRESS;
        type = role == ROLE_CARRY ? PTX_U32 : PTX_U64;
    }
    for (size_t i = 0; i < count; i++) {
        match->roles[form->operand_count] = (uint8_t)role;
        form->operand_types[form->operand_count++] = (uint8_t)type;
        form->output_count += is_output;
    }
}

static void parse_signature(struct match *match, const char *signature)
{
    match->form->operand_count = match->form->output_count = 0;
    match->vector_starts = 0;
    match->has_signature = signature != NULL;
    while (signature && *signature) {
        const bool is_output = *signature == '=';
        char *type_name;
        const size_t count = strtoul(signature + is_output, &type_name, 10);
        const size_t length = strcspn(type_name, ",");
        match->vector_starts |= (uint64_t)(count > 1) << match->form->operand_count;
        add_operands(match, (struct span){type_name, length}, count ? count : 1, is_output);
        signature = type_name + length + (type_name[length] == ',');
    }
}

static bool opens_braces(const struct ptx_operand *operands, size_t index)
{
    return operands[index].is_in_braces &&
           (!index || operands[index - 1].position != operands[index].position);
}

static bool accepts_operands(const struct match *match, const struct query *query)
{
    size_t index = 0;
    if (!match->has_signature)
        return true;
    for (size_t i = 0; i < match->form->operand_count; i++) {
        if (match->roles[i] == ROLE_CARRY)
            continue;
        if (index == query->operand_count)
            return false;
        const struct ptx_operand *operand = query->operands ? &query->operands[index] : NULL;
        if (operand && (operand->is_address != (match->roles[i] == ROLE_ADDRESS) ||
                        (match->vector_starts >> i & 1 && !opens_braces(query->operands, index))))
            return false;
        index++;
    }
    return index == query->operand_count;
}

static bool try_row(struct match *match, struct query *query, const char *syntax,
                    const char *signature, uint32_t variant)
{
    if (!matches_syntax(&match->name, syntax))
        return false;
    query->is_name_known = true;
    match->form->variant = variant;
    parse_signature(match, signature);
    return accepts_operands(match, query);
}

static bool search_core_rows(struct match *match, struct query *query)
{
    static const struct core_family *const families[] = {&move_family,    &memory_family,
                                                         &control_family, &synchronization_family,
                                                         &texture_family, NULL};
    for (size_t i = 0; families[i]; i++)
        for (size_t k = 0; k < families[i]->row_count; k++) {
            const struct core_row *row = &families[i]->rows[k];
            match->lower = row->lower;
            if (try_row(match, query, row->syntax, row->signature, row->variant))
                return true;
        }
    return false;
}

static bool search_handler_rows(const struct simt_isa *isa, struct match *match,
                                struct query *query)
{
    for (const struct simt_family *const *family = isa->families; *family; family++)
        for (size_t k = 0; k < (*family)->row_count; k++) {
            const struct simt_row *row = &(*family)->rows[k];
            if (try_row(match, query, row->syntax, row->signature, row->variant)) {
                match->row = row;
                match->lower = lower_row;
                select_executor(isa, match);
                return true;
            }
        }
    return false;
}

static struct match *search_table(struct decoder *decoder, struct span name, struct query *query)
{
    struct match *match = ARENA_NEW(&decoder->scratch, struct match, 1);
    match->form = ARENA_NEW(&decoder->code->arena, struct simt_form, 1);
    if (split_name(name, &match->name)) {
        describe_name(&match->name, match->form);
        if (search_core_rows(match, query) || search_handler_rows(decoder->isa, match, query))
            return match;
    }
    if (query->is_name_known)
        reject_operands(decoder);
    fail_decoding(decoder, "unsupported PTX instruction %.*s", SPAN_ARGUMENTS(name));
}

const struct match *find_match(struct decoder *decoder, struct span name,
                               const struct ptx_operand *operands, size_t operand_count)
{
    struct query query = {operands, operand_count, false};
    const uint32_t number = name_table_find(&decoder->match_numbers, name);
    const struct match *first = number ? decoder->matches.items[number - 1].first : NULL;
    for (const struct match *match = first; match; match = match->next)
        if (accepts_operands(match, &query))
            return match;
    struct match *match = search_table(decoder, name, &query);
    match->next = first;
    ARRAY_APPEND(&decoder->scratch, decoder->matches)->first = match;
    name_table_put(&decoder->scratch, &decoder->match_numbers, name,
                   (uint32_t)decoder->matches.count);
    return match;
}
