#include "observe/leaks/leaks.h"

#include "observe/common/process_label.h"
#include "observe/leaks/leak_suppressions.h"
#include "observe/resources/resource_table.h"
#include "util/log.h"

#include <stdlib.h>

/* Leaks with the same suppression, or unsuppressed ones with the same kind and origin. */
struct leak_group {
    const struct suppression *suppression;
    enum resource_kind kind;
    struct call_origin origin;
    size_t count, bytes;
};

static const char *const kind_names[] = {
    [RESOURCE_DEVICE_MEMORY] = "device allocation",
    [RESOURCE_MANAGED_MEMORY] = "managed allocation",
    [RESOURCE_PINNED_MEMORY] = "pinned allocation",
    [RESOURCE_ARRAY] = "array",
    [RESOURCE_STREAM] = "stream",
    [RESOURCE_EVENT] = "event",
    [RESOURCE_GRAPH] = "graph",
    [RESOURCE_GRAPH_EXEC] = "executable graph",
};

static int compare_sites(const void *first, const void *second)
{
    const uintptr_t one = (uintptr_t)((const struct resource *)first)->site;
    const uintptr_t other = (uintptr_t)((const struct resource *)second)->site;
    return (one > other) - (one < other);
}

/* Suppressed groups sort last. */
static int compare_groups(const void *first, const void *second)
{
    const struct leak_group *one = first, *other = second;
    if (one->suppression && other->suppression)
        return strcmp(one->suppression->pattern, other->suppression->pattern);
    if (one->suppression || other->suppression)
        return one->suppression ? 1 : -1;
    const int order = (int)one->kind - (int)other->kind;
    return order ? order : call_origin_compare(&one->origin, &other->origin);
}

/* site is null if memory ran out when the resource was created. */
static struct leak_group classify_site(const struct call_site *site)
{
    if (!site)
        return (struct leak_group){.origin.function_name = "an unknown call"};
    const struct suppression *suppression = leak_suppressions_find(site);
    return suppression ? (struct leak_group){.suppression = suppression}
                       : (struct leak_group){.origin = call_site_get_origin(site)};
}

/* Writes a group of one for each leak, and returns their number. Classifies each site once. */
static size_t list_leaks(struct leak_group *groups, struct resource *resources, size_t count)
{
    size_t group_count = 0;
    struct leak_group group = {0};
    qsort(resources, count, sizeof *resources, compare_sites);
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || resources[i].site != resources[i - 1].site)
            group = classify_site(resources[i].site);
        group.kind = resources[i].kind;
        group.count = 1;
        group.bytes = resources[i].bytes;
        if (group.kind <= RESOURCE_LAST_REPORTED)
            groups[group_count++] = group;
    }
    return group_count;
}

static size_t merge_groups(struct leak_group *groups, size_t count)
{
    size_t merged_count = 0;
    qsort(groups, count, sizeof *groups, compare_groups);
    for (size_t i = 0; i < count; i++) {
        if (merged_count > 0 && compare_groups(&groups[merged_count - 1], &groups[i]) == 0) {
            groups[merged_count - 1].count += groups[i].count;
            groups[merged_count - 1].bytes += groups[i].bytes;
        } else {
            groups[merged_count++] = groups[i];
        }
    }
    return merged_count;
}

static void print_group(const struct leak_group *group)
{
    struct strbuf amount;
    strbuf_init(&amount, false);
    strbuf_printf(&amount, "%zu %s%s", group->count,
                  group->suppression ? "resource" : kind_names[group->kind],
                  group->count == 1 ? "" : "s");
    if (group->bytes)
        strbuf_printf(&amount, ", %zu bytes,", group->bytes);
    if (group->suppression) {
        log_message("%s suppressed by leak:%s", strbuf_get_string(&amount),
                    group->suppression->pattern);
        return;
    }
    log_message("  %s made by %s", strbuf_get_string(&amount), group->origin.function_name);
    call_origin_print_frames(&group->origin, 6);
}

/* Returns the number of leaks that are not suppressed. */
static size_t print_groups(const struct leak_group *groups, size_t count)
{
    size_t leak_count = 0;
    for (size_t i = 0; i < count; i++)
        leak_count += groups[i].suppression ? 0 : groups[i].count;
    if (leak_count > 0)
        log_message("%zu leak%s in %s", leak_count, leak_count == 1 ? "" : "s",
                    process_label_get());
    for (size_t i = 0; i < count; i++)
        print_group(&groups[i]);
    return leak_count;
}

bool leaks_print_report(void)
{
    size_t count;
    bool has_leaks = true;
    struct resource *resources = resource_table_copy(&count);
    struct leak_group *groups = calloc(count + 1, sizeof *groups);
    if (resources && groups)
        has_leaks =
            print_groups(groups, merge_groups(groups, list_leaks(groups, resources, count)));
    else
        log_message("out of memory: cannot check for leaks");
    free(groups);
    free(resources);
    return has_leaks;
}
