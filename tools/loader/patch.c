#include "patch.h"

#include "common/jump.h"
#include "object.h"
#include "release.h"
#include "util/log.h"

#include <errno.h>
#include <sys/param.h>

/* A debugger that removes a breakpoint restores the original bytes, which would corrupt a jump. */
static bool matches_file(const struct redirect_plan *plan, struct image image, elf_address base)
{
    for (size_t index = 0; index < plan->function_count; index++) {
        const struct redirection *function = &plan->functions[index];
        const size_t offset =
            plan->segment->p_offset + (function->address - plan->segment->p_vaddr);
        const size_t size =
            function == plan->largest ? function->size : MIN(function->size, FAR_JUMP_BYTES);
        if (memcmp((const void *)(base + function->address), image.bytes + offset, size) != 0)
            return false;
    }
    return true;
}

static void write_jumps(const struct redirect_plan *plan, elf_address base,
                        elf_address runtime_base)
{
    char *trampoline = (char *)(base + plan->largest->address);
    for (size_t index = 0; index < plan->function_count; index++) {
        const struct redirection *function = &plan->functions[index];
        char *code = (char *)(base + function->address);
        if (function->size < FAR_JUMP_BYTES) {
            trampoline += FAR_JUMP_BYTES;
            jump_write_near(code, trampoline);
            code = trampoline;
        }
        jump_write_far(code, runtime_base + function->target);
    }
}

bool patch_apply(struct redirect_plan *plan, struct image image, const struct link_map *object,
                 const struct link_map *runtime)
{
    const struct redirection *last = &plan->functions[plan->function_count - 1];
    char *start = (char *)(object->l_addr + plan->functions->address);
    char *end = (char *)(object->l_addr + last->address + last->size);
    if (!runtime)
        return redirect_plan_reject(plan, "opencudart's runtime failed to load");
    if (!matches_file(plan, image, object->l_addr))
        return redirect_plan_reject(plan,
                                    "its code differs from the file, as a breakpoint makes it");
    if (!object_set_writable(plan->segment, start, end, true))
        return redirect_plan_reject(plan, "its code cannot be made writable (%s)", strerror(errno));
    write_jumps(plan, object->l_addr, runtime->l_addr);
    __builtin___clear_cache(start, end);
    object_set_writable(plan->segment, start, end, false);
    release_record(plan->release);
    release_publish(runtime, plan->major);
    return true;
}

void patch_warn_of_obstacle(const struct redirect_plan *plan, const struct link_map *object)
{
    static bool has_warned;
    if (!has_warned)
        log_message(
            "NOT substituted in %s, whose copy of NVIDIA's runtime stays in use because %s: %s",
            object_get_path(object), plan->obstacle, redirect_plan_get_advice(plan));
    has_warned = true;
}
