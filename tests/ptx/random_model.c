#include "random_program.h"

struct thread {
    uint32_t registers[REGISTER_COUNT], local_words[4], shared_word, global_word;
    bool predicates[PREDICATE_COUNT];
    int remaining_branch_count;
};

static uint32_t swap_word(uint32_t *word, uint32_t value)
{
    const uint32_t old = *word;
    *word = value;
    return old;
}

static uint32_t read_source(const struct thread *thread, struct source source)
{
    return source.is_immediate ? source.value : thread->registers[source.value];
}

static void run_instruction(struct thread *thread, const struct instruction *instruction)
{
    const uint32_t a = read_source(thread, instruction->sources[0]),
                   b = read_source(thread, instruction->sources[1]);
    const uint32_t c = read_source(thread, instruction->sources[2]), k = instruction->immediate;
    const bool p = thread->predicates[instruction->predicate];
    bool *q = &thread->predicates[instruction->destination % PREDICATE_COUNT];
    switch (instruction->operation) {
#define OPERATION(name, ptx, expression)                                      \
    case name:                                                                \
        thread->registers[instruction->destination] = (uint32_t)(expression); \
        break;
        EACH_OPERATION(OPERATION) // NOLINT(bugprone-branch-clone)
#undef OPERATION
    case COMPARE_SIGNED:
        *q = (int32_t)a < (int32_t)b;
        break;
    case COMPARE_UNSIGNED:
        *q = a >= b;
        break;
    case COMPARE_EQUAL:
        *q = a != b;
        break;
    default:
        *q |= p;
    }
}

static void run_segment(struct thread *thread, const struct instruction *segment)
{
    for (uint32_t next = 0; next < SEGMENT_LENGTH;) {
        const struct instruction *instruction = &segment[next++];
        if (instruction->is_guarded && !thread->predicates[instruction->predicate])
            continue;
        if (instruction->operation != BRANCH)
            run_instruction(thread, instruction);
        else if (instruction->target >= next || --thread->remaining_branch_count >= 0)
            next = instruction->target;
    }
}

static struct thread start_thread(const unsigned size[3], uint32_t block, uint32_t index)
{
    const uint32_t t = block * size[0] * size[1] * size[2] + index, x = index % size[0];
    return (struct thread){.registers = {t, x, index / size[0] % size[1], index / size[0] / size[1],
                                         block, index % 32, 70 - t, t + 0x7fffff80, x - 8, 5, 64,
                                         x},
                           .global_word = UINT32_MAX,
                           .predicates = {x < 5, t >= 64, block == 0},
                           .remaining_branch_count = MAX_BACKWARD_BRANCH_COUNT};
}

/* The barrier or the shuffle that ends a segment. */
static void exchange_values(struct thread *threads, uint32_t count, size_t segment)
{
    uint32_t true_count = 0;
    for (uint32_t i = 0; i < count; i++)
        true_count += threads[i].predicates[0];
    for (uint32_t i = count; i--;) {
        if (segment % 2)
            threads[i].registers[9] = true_count;
        else if (i % 32)
            threads[i].registers[0] = threads[i - 1].registers[0];
    }
}

void run_model(const struct program *program, uint32_t *expected)
{
    static struct thread threads[1024];
    const uint32_t count = program->block[0] * program->block[1] * program->block[2];
    for (uint32_t block = 0; block < program->block_count; block++) {
        for (uint32_t i = 0; i < count; i++)
            threads[i] = start_thread(program->block, block, i);
        for (size_t segment = 0; segment < SEGMENT_COUNT; segment++) {
            for (uint32_t i = 0; i < count; i++)
                run_segment(&threads[i], program->segments[segment]);
            exchange_values(threads, count, segment);
        }
        for (uint32_t i = 0; i < count; i++, expected++) {
            *expected = 0;
            for (unsigned k = 0; k < REGISTER_COUNT; k++)
                if (program->live_registers >> k & 1)
                    *expected = *expected * 1000003 + threads[i].registers[k];
        }
    }
}
