#include "support.h"

#include "util/log.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

struct interned_bytes {
    const void *bytes;
    size_t size;
};

void sanitizer_require_memory(const void *pointer)
{
    if (pointer)
        return;
    log_message("--sanitize has run out of host memory");
    abort();
}

void *sanitizer_allocate(size_t size)
{
    void *memory = calloc(1, size);
    sanitizer_require_memory(memory);
    return memory;
}

void *sanitizer_map_pages(size_t size)
{
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    sanitizer_require_memory(pages == MAP_FAILED ? NULL : pages);
    return pages;
}

static int compare_bytes(const void *first, const void *second)
{
    const struct interned_bytes *one = first, *other = second;
    if (one->size != other->size)
        return one->size < other->size ? -1 : 1;
    return memcmp(one->bytes, other->bytes, one->size);
}

const void *sanitizer_intern(const void *bytes, size_t size)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static void *tree;
    pthread_mutex_lock(&lock);
    struct interned_bytes **node =
        tfind(&(struct interned_bytes){bytes, size}, &tree, compare_bytes);
    if (!node) {
        struct interned_bytes *copy = sanitizer_allocate(sizeof *copy + size);
        *copy = (struct interned_bytes){memcpy(copy + 1, bytes, size), size};
        node = tsearch(copy, &tree, compare_bytes);
        sanitizer_require_memory(node);
    }
    const void *interned = (*node)->bytes;
    pthread_mutex_unlock(&lock);
    return interned;
}

const char *sanitizer_intern_string(const char *string)
{
    return string ? sanitizer_intern(string, strlen(string) + 1) : NULL;
}
