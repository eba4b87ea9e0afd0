/* Prints each finding once for its pair of source locations, unless it is suppressed. */
#pragma once

#include "shadow.h"

enum finding_kind {
    FINDING_DATA_RACE,
    FINDING_STREAM_RACE,
    FINDING_UNINITIALIZED_READ,
    FINDING_SKIPPED_BARRIER,
    FINDING_DIFFERENT_BARRIERS,
    FINDING_SKIPPED_COLLECTIVE,
    FINDING_LANE_OUTSIDE_MASK,
};

struct finding {
    enum finding_kind kind;
    shadow_cell current, previous; /* previous is 0 if there is only one access */
    const struct shadow *shadow;   /* NULL if it is not about memory */
    size_t offset;
};

/* Thread-safe, and quick for a finding that it has seen. */
void report_finding(const struct finding *finding);
