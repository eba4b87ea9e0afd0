/* Disjoint address ranges in a skip list. Writers hold global_lock, and readers need no lock. A
   removed range must stay in memory until the readers of that time have finished. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Each level has a quarter of the ranges of the one below. */
enum { ADDRESS_MAP_LEVEL_COUNT = 10 };

struct address_range {
    uint64_t address, size;
    _Atomic(struct address_range *) next[ADDRESS_MAP_LEVEL_COUNT];
};

/* range must overlap no range of the map. */
void address_map_insert(struct address_range *range);
/* Does nothing if range is not in the map. */
void address_map_remove(struct address_range *range);
/* Returns the first range that ends above address, or NULL. It may start above address too. */
struct address_range *address_map_find_next(uint64_t address);
/* Returns the last range that ends at or below address, or NULL. */
struct address_range *address_map_find_previous(uint64_t address);
