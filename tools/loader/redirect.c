#include "redirect.h"

#include "libraries.h"
#include "link_map_edits.h"
#include "object.h"
#include "patch.h"
#include "util/options.h"

#include <stdlib.h>
#include <sys/queue.h>

struct pending_redirect {
    const struct link_map *object;
    struct image image;
    struct redirect_plan plan;
    TAILQ_ENTRY(pending_redirect) link;
};

static TAILQ_HEAD(, pending_redirect) pending_list = TAILQ_HEAD_INITIALIZER(pending_list);

void redirect_prepare(struct link_map *object)
{
    const struct image image = object_open_if_nvidia_runtime(object);
    struct pending_redirect *pending = image.size ? malloc(sizeof *pending) : NULL;
    if (!pending) {
        image_close(image);
        return;
    }
    *pending = (struct pending_redirect){.object = object, .image = image};
    if (redirect_plan_create(&pending->plan, image, false, libraries.directory) &&
        !link_map_add_dependency(object, libraries_get_runtime(pending->plan.major)))
        redirect_plan_reject(&pending->plan, "memory ran out");
    TAILQ_INSERT_TAIL(&pending_list, pending, link);
}

static void free_pending(struct pending_redirect *pending)
{
    TAILQ_REMOVE(&pending_list, pending, link);
    redirect_plan_free(&pending->plan);
    image_close(pending->image);
    free(pending);
}

static void apply_plan(struct redirect_plan *plan, struct image image,
                       const struct link_map *object)
{
    if (!*plan->obstacle) {
        const struct link_map *runtime =
            object_find_in_namespace(object, libraries_get_runtime(plan->major));
        /* Without its dependency, object belongs to a dlopen that is failing. */
        if (!runtime || patch_apply(plan, image, object, runtime))
            return;
    }
    patch_warn_of_obstacle(plan, object);
}

void redirect_apply_pending(void)
{
    for (struct pending_redirect *pending = TAILQ_FIRST(&pending_list), *next; pending;
         pending = next) {
        apply_plan(&pending->plan, pending->image, pending->object);
        next = TAILQ_NEXT(pending, link);
        free_pending(pending);
    }
}

void redirect_cancel(const struct link_map *object)
{
    struct pending_redirect *pending;
    TAILQ_FOREACH(pending, &pending_list, link)
        if (pending->object == object) {
            free_pending(pending);
            return;
        }
}
