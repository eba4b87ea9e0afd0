/* Connects blocks, and the jobs on them, to --sanitize. */
#include "memory.h"

/* The host writes to all but device memory directly. Variables start with their initializers. */
CUresult block_create_shadow(struct block *block)
{
    if (!options.sanitize || block->shadow || (block->type == MEMORY_DEVICE && block->backing))
        return CUDA_SUCCESS;
    block->shadow = sanitizer_create_shadow(&(struct sanitizer_allocation){
        block->address, block->size, block->bytes, memory_type_names[block->type],
        block->variable_name, block->type != MEMORY_DEVICE || block->variable_name});
    return UNLESS(block->shadow, CUDA_ERROR_OUT_OF_MEMORY);
}

void block_destroy_shadow(struct block *block)
{
    if (block->shadow)
        sanitizer_destroy_shadow(block->shadow);
    block->shadow = NULL;
}

static struct shadow *get_shadow(const struct block *block)
{
    return block ? block->shadow : NULL;
}

static void run_free(const struct job *job)
{
    sanitizer_check_free(job->sanitizer_task, get_shadow(job->held[0]));
}

static void run_reuse(const struct job *job)
{
    sanitizer_reuse_shadow(get_shadow(job->held[0]));
}

struct job block_make_free_job(struct block *block)
{
    return (struct job){.run = block->shadow ? run_free : NULL, .held = {block}};
}

struct job block_make_reuse_job(struct block *block)
{
    return (struct job){.run = block->shadow ? run_reuse : NULL, .held = {block}};
}

void block_check_transfer(const struct job *job, const char *to, const char *from)
{
    const struct sanitizer_range target = {get_shadow(job->held[TO]), to};
    if (from)
        sanitizer_check_copy(job->sanitizer_task, target,
                             (struct sanitizer_range){get_shadow(job->held[FROM]), from},
                             job->extent.width);
    else
        sanitizer_check_fill(job->sanitizer_task, target, job->extent.width);
}
