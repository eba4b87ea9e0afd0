#include "observe/common/call_sites.h"

#include "observe/common/function_names.h"
#include "util/demangle.h"
#include "util/log.h"
#include "util/symbolizer.h"

#include <execinfo.h>
#include <pthread.h>
#include <search.h>
#include <stdlib.h>

enum { MAX_OWN_FRAME_COUNT = 12 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *site_tree;
static _Atomic(struct call_site *) all_sites;

static void unwind_stack(struct call_site *site, const void *caller, size_t max_depth)
{
    void *frames[MAX_OWN_FRAME_COUNT + MAX_STACK_DEPTH];
    const size_t count = (size_t)backtrace(frames, (int)(MAX_OWN_FRAME_COUNT + max_depth));
    size_t first = 0;
    while (first < count && frames[first] != caller)
        first++;
    site->frames[0] = caller;
    for (site->depth = 1; site->depth < max_depth && first + site->depth < count; site->depth++)
        site->frames[site->depth] = frames[first + site->depth];
}

static int compare_sites(const void *first, const void *second)
{
    const struct call_site *one = first, *other = second;
    if (one->function != other->function)
        return (uintptr_t)one->function < (uintptr_t)other->function ? -1 : 1;
    return memcmp(one->frames, other->frames, sizeof one->frames);
}

static struct call_site *insert_site(const struct call_site *key)
{
    struct call_site *site = malloc(sizeof *site);
    if (!site || !tsearch(memcpy(site, key, sizeof *site), &site_tree, compare_sites)) {
        free(site);
        return NULL;
    }
    site->next = all_sites;
    all_sites = site;
    return site;
}

struct call_site *call_sites_get(const struct call *call, size_t max_depth)
{
    struct call_site key = {.function = call->function};
    unwind_stack(&key, call->caller, max_depth);
    pthread_mutex_lock(&lock);
    struct call_site *const *node = tfind(&key, &site_tree, compare_sites);
    struct call_site *site = node ? *node : insert_site(&key);
    pthread_mutex_unlock(&lock);
    return site;
}

const struct call_site *call_sites_get_all(void)
{
    return all_sites;
}

void call_sites_reset_after_fork(void)
{
    /* The parent's tree may be inconsistent. This keeps it reachable for a leak checker. */
    static __attribute__((used, unused)) void *parent_tree;
    parent_tree = site_tree;
    pthread_mutex_init(&lock, NULL);
    site_tree = NULL;
    all_sites = NULL;
}

static bool is_overload_of(const void *return_address, const struct function *function)
{
    struct strbuf name;
    strbuf_init(&name, false);
    demangle_append_name(&name, symbolizer_locate(return_address)->symbol);
    return function_name_resolves_to(strbuf_get_string(&name), function->source_name);
}

struct call_origin call_site_get_origin(const struct call_site *site)
{
    size_t first = 0;
    while (first < MAX_WRAPPER_DEPTH && first + 1 < site->depth &&
           is_overload_of(site->frames[first], site->function))
        first++;
    struct call_origin origin = {.function_name = site->function->source_name};
    const bool is_in_main = strcmp(symbolizer_locate(site->frames[first])->symbol, "main") == 0;
    memcpy(origin.frames, site->frames + first,
           (is_in_main ? 1 : REPORTED_FRAME_COUNT) * sizeof *origin.frames);
    return origin;
}

int call_origin_compare(const struct call_origin *first, const struct call_origin *second)
{
    const int order = strcmp(first->function_name, second->function_name);
    return order ? order : memcmp(first->frames, second->frames, sizeof first->frames);
}

void call_origin_print_frames(const struct call_origin *origin, int indent_width)
{
    for (size_t i = 0; i < REPORTED_FRAME_COUNT && origin->frames[i]; i++) {
        const struct code_location *location = symbolizer_locate(origin->frames[i]);
        const char *preposition = i ? "from" : "in";
        if (location->module)
            log_message("%*s%s %.600s (%s+%#zx)", indent_width, "", preposition, location->function,
                        location->module, (size_t)location->offset);
        else
            log_message("%*s%s code that is no longer loaded (%p)", indent_width, "", preposition,
                        origin->frames[i]);
    }
}
