#include "random_program.h"

#include <stdio.h>
#include <stdlib.h>

static uint32_t draw(unsigned *state, uint32_t count)
{
    return (uint32_t)rand_r(state) % count;
}

static struct source generate_source(unsigned *state, bool may_be_immediate)
{
    static const uint32_t immediates[] = {0,   1,   2,    3,     4,          7,          15,
                                          16,  31,  32,   100,   255,        0xf0,       256,
                                          -1U, -4U, -32U, -100U, 0x7fffff80, 0x80000000, 0x1000000};
    if (may_be_immediate && draw(state, 2))
        return (struct source){true, immediates[draw(state, COUNT_OF(immediates))]};
    return (struct source){false, draw(state, REGISTER_COUNT)};
}

static struct instruction generate_instruction(unsigned *state)
{
    struct instruction instruction = {.operation = draw(state, OPERATION_COUNT)};
    if (!draw(state, 5))
        instruction.operation = draw(state, 2) ? BRANCH : COMPARE_SIGNED + draw(state, 3);
    for (size_t i = 0; i < COUNT_OF(instruction.sources); i++)
        instruction.sources[i] = generate_source(state, i);
    instruction.destination = draw(state, REGISTER_COUNT);
    instruction.predicate = draw(state, PREDICATE_COUNT);
    instruction.immediate = 1 + draw(state, draw(state, 2) ? 6 : 31);
    instruction.target = draw(state, SEGMENT_LENGTH + 1);
    instruction.is_guarded = instruction.operation == BRANCH || !draw(state, 8);
    return instruction;
}

struct program generate_program(unsigned seed)
{
    static const unsigned shapes[][3] = {{256, 1, 1}, {1, 1, 1},  {45, 1, 1}, {16, 16, 1},
                                         {8, 40, 1},  {64, 5, 1}, {4, 6, 3},  {10, 10, 1},
                                         {300, 1, 1}, {32, 1, 1}, {96, 2, 1}};
    struct program program = {.block_count = 2};
    unsigned state = seed * 2654435761U;
    memcpy(program.block, shapes[seed % COUNT_OF(shapes)], sizeof program.block);
    FOR_EACH(segment, program.segments)
        FOR_EACH(instruction, *segment)
            *instruction = generate_instruction(&state);
    program.live_registers = draw(&state, 1 << REGISTER_COUNT) | 1;
    return program;
}

static void format_template(FILE *text, const char *template, const struct instruction *instruction)
{
    for (; *template; template ++) {
        const struct source *source =
            *template >= 'A' && *template <= 'C' ? &instruction->sources[*template - 'A'] : NULL;
        if (source)
            fprintf(text, source->is_immediate ? "%d" : "x%d", (int32_t)source->value);
        else if (*template == 'D')
            fprintf(text, "x%u", instruction->destination);
        else if (*template == 'K')
            fprintf(text, "%u", instruction->immediate);
        else if (*template == 'P' || *template == 'Q')
            fprintf(text, "q%u",
                    *template == 'P' ? instruction->predicate
                                     : instruction->destination % PREDICATE_COUNT);
        else
            fputc(*template, text);
    }
}

static void format_instruction(FILE *text, const struct instruction *instruction, size_t index)
{
    // NOLINTBEGIN(bugprone-suspicious-missing-comma): some templates span lines
    static const char *const templates[OPERATION_COUNT] = {
#define OPERATION(name, ptx, c) ptx,
        EACH_OPERATION(OPERATION)
#undef OPERATION
            [COMPARE_SIGNED] = "setp.lt.s32 Q, A, B;",
        [COMPARE_UNSIGNED] = "setp.ge.u32 Q, A, B;", [COMPARE_EQUAL] = "setp.ne.u32 Q, A, B;",
        [COMBINE_PREDICATES] = "or.pred Q, Q, P;"};
    // NOLINTEND(bugprone-suspicious-missing-comma)
    fprintf(text, "label%zu: ", index);
    if (instruction->is_guarded && instruction->operation <= SELECT)
        fprintf(text, "@q%u ", instruction->predicate);
    else if (instruction->is_guarded)
        fprintf(text, "@!q%u bra label%zu; ", instruction->predicate, index + 1);
    if (instruction->operation != BRANCH)
        format_template(text, templates[instruction->operation], instruction);
    else if (instruction->target > index)
        fprintf(text, "bra label%u;", instruction->target);
    else
        fprintf(text, "sub.s32 %%fuel, %%fuel, 1; setp.ge.s32 %%p0, %%fuel, 0; @%%p0 bra label%u;",
                instruction->target);
    fputc('\n', text);
}

const char program_declarations[] =
    ".shared .b32 words[1024];"
    ".func (.reg .b32 sum) add_repeatedly(.reg .b32 a, .reg .b32 b) { .reg .b32 n; .reg .pred p;"
    "and.b32 n, b, 3; mov.u32 sum, a; loop: setp.eq.u32 p, n, 0; @p ret; add.u32 sum, sum, a; "
    "sub.u32 n, n, 1; bra loop; }";

/* run_model starts each thread in the same state. */
static const char prologue[] =
    ".reg .b32 x<12>, %own, %fuel; .reg .pred q<3>; .local .align 16 .b32 stack[4];\n"
    "mov.u32 x0, %t; mov.u32 x1, %tid.x; mov.u32 x2, %tid.y; mov.u32 x3, %tid.z; mov.u32 x4, "
    "%ctaid.x; mov.u32 x5, %lane;\n"
    "sub.u32 x6, 70, %t; add.u32 x7, %t, 0x7fffff80; sub.u32 x8, x1, 8; mov.u32 x9, 5; mov.u32 "
    "x10, 64; mov.u32 x11, x1;\n"
    "setp.lt.u32 q0, x1, 5; setp.ge.u32 q1, %t, 64; setp.eq.u32 q2, x4, 0;\n"
    "st.local.v4.u32 [stack], {0, 0, 0, 0}; mov.u32 %own, words; mad.lo.u32 %own, %t, 4, %own; "
    "st.shared.u32 [%own], 0;\n";

char *format_program(const struct program *program)
{
    char *body;
    size_t size;
    FILE *text = open_memstream(&body, &size);
    fprintf(text, "%smov.u32 %%fuel, %d;\n", prologue, MAX_BACKWARD_BRANCH_COUNT);
    for (size_t segment = 0; segment < SEGMENT_COUNT; segment++) {
        fputs("{\n", text);
        for (size_t i = 0; i < SEGMENT_LENGTH; i++)
            format_instruction(text, &program->segments[segment][i], i);
        fprintf(text, "label%d: %s }\n", SEGMENT_LENGTH,
                segment % 2 ? "barrier.red.popc.u32 x9, 0, q0;"
                            : "shfl.sync.up.b32 x0, x0, 1, 0, -1;");
    }
    for (unsigned i = 0; i < REGISTER_COUNT; i++)
        if (program->live_registers >> i & 1)
            fprintf(text, "mad.lo.u32 %%result, %%result, 1000003, x%u;\n", i);
    ASSERT_SUCCESS(fclose(text));
    return body;
}
