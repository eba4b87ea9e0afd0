/* Matches a resource's stack against --suppressions and the built-in suppressions. */
#pragma once

#include "observe/common/call_sites.h"
#include "util/suppressions.h"

/* Returns null if none matches. Not thread-safe. */
const struct suppression *leak_suppressions_find(const struct call_site *site);
