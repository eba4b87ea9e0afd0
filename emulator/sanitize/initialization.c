/* Which bytes of an allocation have been written. */
#include "shadow.h"

#include <string.h>

/* Another block may be writing the word's other bytes. */
static void mark_partial_word(struct shadow *shadow, size_t word, unsigned mask)
{
    if (mask & ~__atomic_load_n(&shadow->written_bytes[word], __ATOMIC_RELAXED))
        __atomic_fetch_or(&shadow->written_bytes[word], (uint8_t)mask, __ATOMIC_RELAXED);
}

SHADOW_LOOP static void mark_whole_words(uint8_t *masks, size_t count)
{
    /* ThreadSanitizer would intercept the memset that this loop otherwise becomes. */
    for (size_t i = 0; i < count; i++)
        masks[i] |= CELL_BYTES_MASK;
}

SHADOW_ACCESS void shadow_mark_written(struct shadow *shadow, size_t offset, size_t size)
{
    if (shadow->is_initialized)
        return;
    const size_t end = offset + size;
    size_t first = offset / WORD_BYTES;
    if (size == shadow->allocation.size) {
        shadow->is_initialized = true;
        return;
    }
    if (offset % WORD_BYTES) {
        mark_partial_word(shadow, first, shadow_get_byte_mask(first, offset, end));
        first++;
    }
    if (end <= first * WORD_BYTES)
        return;
    mark_whole_words(shadow->written_bytes + first, end / WORD_BYTES - first);
    if (end % WORD_BYTES)
        mark_partial_word(shadow, end / WORD_BYTES, (1U << end % WORD_BYTES) - 1);
}

void shadow_mark_unwritten(struct shadow *shadow)
{
    if (shadow->allocation.is_initialized)
        return;
    memset(shadow->written_bytes, 0, shadow->word_count);
    shadow->is_initialized = false;
}

SHADOW_LOOP static bool are_words_written(const uint8_t *masks, size_t count)
{
    uint8_t common_bits = CELL_BYTES_MASK;
    for (size_t i = 0; i < count; i++)
        common_bits &= masks[i];
    return common_bits == CELL_BYTES_MASK;
}

SHADOW_ACCESS bool shadow_is_all_written(const struct shadow *shadow, size_t offset, size_t size)
{
    if (shadow->is_initialized)
        return true;
    const size_t end = offset + size, first = offset / WORD_BYTES, last = (end - 1) / WORD_BYTES;
    const uint8_t *masks = shadow->written_bytes;
    return !(shadow_get_byte_mask(first, offset, end) & ~masks[first]) &&
           !(shadow_get_byte_mask(last, offset, end) & ~masks[last]) &&
           (last - first < 2 || are_words_written(masks + first + 1, last - first - 1));
}

SHADOW_ACCESS bool shadow_is_any_written(const struct shadow *shadow, size_t offset, size_t size)
{
    const size_t end = offset + size;
    if (shadow->is_initialized)
        return true;
    for (size_t word = offset / WORD_BYTES; word * WORD_BYTES < end && word < shadow->word_count;
         word++)
        if (shadow->written_bytes[word] & shadow_get_byte_mask(word, offset, end))
            return true;
    return false;
}

static void copy_byte_state(struct shadow *target, size_t target_offset,
                            const struct shadow *source, size_t source_offset)
{
    const unsigned bit = 1U << target_offset % WORD_BYTES;
    if (shadow_is_any_written(source, source_offset, 1))
        mark_partial_word(target, target_offset / WORD_BYTES, bit);
    else
        __atomic_fetch_and(&target->written_bytes[target_offset / WORD_BYTES], (uint8_t)~bit,
                           __ATOMIC_RELAXED);
}

void shadow_copy_written_bytes(struct shadow *target, size_t target_offset,
                               const struct shadow *source, size_t source_offset, size_t size)
{
    if (!source || target->allocation.is_initialized ||
        shadow_is_all_written(source, source_offset, size)) {
        shadow_mark_written(target, target_offset, size);
        return;
    }
    if (target->is_initialized) {
        mark_whole_words(target->written_bytes, target->word_count);
        target->is_initialized = false;
    }
    const size_t word_count = (target_offset | source_offset) % WORD_BYTES ? 0 : size / WORD_BYTES;
    memmove(target->written_bytes + target_offset / WORD_BYTES,
            source->written_bytes + source_offset / WORD_BYTES, word_count);
    for (size_t i = word_count * WORD_BYTES; i < size; i++)
        copy_byte_state(target, target_offset + i, source, source_offset + i);
}
