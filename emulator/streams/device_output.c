/* The output of kernels' printf. As on a GPU, it reaches stdout when the host synchronizes. */
#include "device_output.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A GPU overwrites the oldest output when its buffer is full. This one is flushed instead. */
enum { BUFFER_BYTES = 8 << 20 };

static pthread_mutex_t buffer_lock = PTHREAD_MUTEX_INITIALIZER;
static char *buffer;
static atomic_size_t used_bytes;

static void flush_locked(void)
{
    if (used_bytes)
        fwrite(buffer, 1, used_bytes, stdout);
    used_bytes = 0;
}

void device_output_write(const char *text, size_t size)
{
    pthread_mutex_lock(&buffer_lock);
    if (!buffer)
        buffer = malloc(BUFFER_BYTES);
    if (buffer && size <= BUFFER_BYTES - used_bytes) {
        memcpy(buffer + used_bytes, text, size);
        used_bytes += size;
    } else {
        flush_locked();
        fwrite(text, 1, size, stdout);
    }
    pthread_mutex_unlock(&buffer_lock);
}

bool device_output_is_pending(void)
{
    return used_bytes > 0;
}

void device_output_flush(void)
{
    if (!device_output_is_pending())
        return;
    pthread_mutex_lock(&buffer_lock);
    flush_locked();
    pthread_mutex_unlock(&buffer_lock);
    fflush(stdout);
}
