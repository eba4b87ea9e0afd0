#include "fastpath/staging/nontemporal_copy.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* ThreadSanitizer cannot see non-temporal stores. Wider vectors than SSE2's gain nothing. */
#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__)
#include <emmintrin.h>

enum { LINE_BYTES = 64, PREFETCH_DISTANCE_BYTES = 2048, MIN_COPY_BYTES = 8 * LINE_BYTES };

static inline void copy_line(char *dst, const char *src, bool demotes)
{
    __builtin_prefetch((const void *)((uintptr_t)src + PREFETCH_DISTANCE_BYTES), 0, 2);
#pragma GCC unroll 4
    for (size_t i = 0; i < LINE_BYTES; i += sizeof(__m128i)) {
        const __m128i bytes = _mm_loadu_si128((const void *)(src + i));
        if (demotes)
            _mm_store_si128((void *)(dst + i), bytes);
        else
            _mm_stream_si128((void *)(dst + i), bytes);
    }
    if (demotes)
        __asm__ volatile("cldemote %0" : : "m"(*(const char(*)[LINE_BYTES])dst));
}

/* A core reads two sequences at once faster than one. */
static inline void copy_halves(char *dst, const char *src, size_t size, bool demotes)
{
    size_t copied = 0;
    if (size >= MIN_COPY_BYTES) {
        const size_t head = -(uintptr_t)dst % LINE_BYTES,
                     half = (size - head) / 2 / LINE_BYTES * LINE_BYTES;
        memcpy(dst, src, head);
        for (size_t offset = head; offset < head + half; offset += LINE_BYTES) {
            copy_line(dst + offset, src + offset, demotes);
            copy_line(dst + offset + half, src + offset + half, false);
        }
        copied = head + 2 * half;
    }
    memcpy(dst + copied, src + copied, size - copied);
}

void nontemporal_fence(void)
{
    _mm_sfence();
}

#else

static void copy_halves(char *dst, const char *src, size_t size, bool demotes)
{
    (void)demotes;
    memcpy(dst, src, size);
}

void nontemporal_fence(void)
{
}

#endif

void nontemporal_copy(char *dst, const char *src, size_t size)
{
    copy_halves(dst, src, size, false);
}

void nontemporal_copy_demoting(char *dst, const char *src, size_t size)
{
    copy_halves(dst, src, size, true);
}
