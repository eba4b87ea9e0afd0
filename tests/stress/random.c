/* Seeded random numbers and bytes. */
#include "model.h"

/* SplitMix64. */
size_t random_below(size_t limit)
{
    uint64_t bits = self->random_state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return (bits ^ bits >> 31) % limit;
}

/* Returns a size from 1 to `limit`, with a roughly log-uniform distribution. */
size_t random_size(size_t limit)
{
    const size_t scale = (size_t)2 << random_below(22);
    return 1 + random_below(scale < limit ? scale : limit);
}

static uint32_t random_bytes[2 * MAX_BLOCK_BYTES / sizeof(uint32_t)];

void random_init_bytes(void)
{
    for (size_t i = 0; i < COUNT_OF(random_bytes); i++)
        random_bytes[i] = (uint32_t)random_below(UINT32_MAX);
}

const char *random_get_bytes(size_t size)
{
    return (char *)random_bytes + random_below(sizeof random_bytes - size);
}
