/* A range's links are set before it is published, and are left intact when it is removed, so a
   reader that is at any range can always continue. */
#include "address_map.h"

#include <stddef.h>

static struct address_range head;

/* Returns the first range that ends above address, and sets its predecessor at each level. */
static struct address_range *search(uint64_t address, struct address_range **predecessors)
{
    struct address_range *range = &head, *next = NULL;
    for (int level = ADDRESS_MAP_LEVEL_COUNT - 1; level >= 0; level--) {
        while ((next = range->next[level]) && next->address + next->size <= address)
            range = next;
        predecessors[level] = range;
    }
    return next;
}

struct address_range *address_map_find_next(uint64_t address)
{
    struct address_range *predecessors[ADDRESS_MAP_LEVEL_COUNT];
    return search(address, predecessors);
}

struct address_range *address_map_find_previous(uint64_t address)
{
    struct address_range *predecessors[ADDRESS_MAP_LEVEL_COUNT];
    search(address, predecessors);
    return predecessors[0] == &head ? NULL : predecessors[0];
}

/* A geometric distribution, from the high bits of a linear congruential generator. */
static int draw_level_count(void)
{
    static uint64_t state;
    state = state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    const int level_count = 1 + __builtin_clzll(state | 1) / 2;
    return level_count < ADDRESS_MAP_LEVEL_COUNT ? level_count : ADDRESS_MAP_LEVEL_COUNT;
}

void address_map_insert(struct address_range *range)
{
    struct address_range *predecessors[ADDRESS_MAP_LEVEL_COUNT];
    search(range->address, predecessors);
    const int level_count = draw_level_count();
    for (int level = 0; level < level_count; level++) {
        range->next[level] = predecessors[level]->next[level];
        predecessors[level]->next[level] = range;
    }
}

void address_map_remove(struct address_range *range)
{
    struct address_range *predecessors[ADDRESS_MAP_LEVEL_COUNT];
    search(range->address, predecessors);
    for (int level = ADDRESS_MAP_LEVEL_COUNT - 1; level >= 0; level--)
        if (predecessors[level]->next[level] == range)
            predecessors[level]->next[level] = range->next[level];
}
