/* What a kernel's thread and an iteration of the scalar loop have in common. */
#pragma once

#include "workloads.h"

#include <math.h>

#ifdef __CUDACC__
#define FORMULA static __device__ inline
#else
#define FORMULA static inline
#define rsqrtf(x) (1 / sqrtf(x))
#endif

FORMULA float apply_stencil(const float *image, int x, int y)
{
    const float *center = &image[y * IMAGE_SIDE + x];
    if (x == 0 || y == 0 || x == IMAGE_SIDE - 1 || y == IMAGE_SIDE - 1)
        return *center;
    return 0.2F * (*center + center[-1] + center[1] + center[-IMAGE_SIDE] + center[IMAGE_SIDE]);
}

FORMULA uint32_t gather_row(const uint32_t *words, unsigned row)
{
    uint32_t sum = 0;
    for (unsigned i = 0; i < SPARSE_ROW_LENGTH; i++)
        sum += words[words[i * SPARSE_ROW_COUNT + row] % SPARSE_ROW_COUNT];
    return sum;
}

FORMULA uint32_t count_collatz_steps(uint32_t value)
{
    uint32_t step_count = 0;
    for (; value > 1; step_count++)
        value = value % 2 ? 3 * value + 1 : value / 2;
    return step_count;
}

FORMULA uint64_t generate_philox(uint32_t counter, uint32_t key)
{
    uint32_t low = 0;
    for (int i = 0; i < PHILOX_ROUND_COUNT; i++, key += 0x9e3779b9) {
        uint64_t product = (uint64_t)counter * 0xd256d193;
        counter = (uint32_t)(product >> 32) ^ key ^ low;
        low = (uint32_t)product;
    }
    return (uint64_t)counter << 32 | low;
}

/* Abramowitz and Stegun, formula 26.2.17 */
FORMULA float compute_normal_distribution(float x)
{
    float t = 1 / (1 + 0.2316419F * fabsf(x));
    float series = t * (0.31938153F +
                        t * (-0.35656378F + t * (1.7814779F + t * (-1.821256F + t * 1.3302744F))));
    float tail = 0.39894228F * expf(-0.5F * x * x) * series;
    return x > 0 ? 1 - tail : tail;
}

FORMULA float price_option(const float *inputs, unsigned index)
{
    const float rate = 0.02F, volatility = 0.3F;
    float price = inputs[index], strike = inputs[OPTION_COUNT + index],
          years = inputs[2 * OPTION_COUNT + index];
    float deviation = volatility * sqrtf(years);
    float d = (logf(price / strike) + (rate + 0.5F * volatility * volatility) * years) / deviation;
    return price * compute_normal_distribution(d) -
           strike * expf(-rate * years) * compute_normal_distribution(d - deviation);
}

struct body {
    float x, y, z, mass;
} __attribute__((aligned(16)));

FORMULA void accelerate_body(const struct body *bodies, size_t index, float *accelerations)
{
    struct body self = bodies[index];
    float x = 0, y = 0, z = 0;
    for (unsigned i = 0; i < BODY_COUNT; i++) {
        struct body other = bodies[i];
        float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
        float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + 0.1F);
        float scale = other.mass * inverse * inverse * inverse;
        x += dx * scale;
        y += dy * scale;
        z += dz * scale;
    }
    accelerations[3 * index] = x / BODY_COUNT;
    accelerations[3 * index + 1] = y / BODY_COUNT;
    accelerations[3 * index + 2] = z / BODY_COUNT;
}

/* One comparison of a bitonic network that sorts SEGMENT_LENGTH keys. */
FORMULA void order_pair(uint32_t *keys, unsigned pair_index, unsigned run_length, unsigned stride)
{
    unsigned first = 2 * pair_index - (pair_index & (stride - 1));
    uint32_t a = keys[first], b = keys[first + stride];
    uint32_t low = a < b ? a : b, high = a < b ? b : a;
    keys[first] = first & run_length ? high : low;
    keys[first + stride] = first & run_length ? low : high;
}
