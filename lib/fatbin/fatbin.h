/* Reads fat binaries: containers with one image of device code for each target. Needs only libc. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { FATBIN_HEADER_BYTES = 16 };

enum fatbin_kind {
    FATBIN_PTX = 1,
    FATBIN_CUBIN = 2,
    /* Ours: one of several PTX sources that are linked when the container is loaded. */
    FATBIN_LINKED_PTX = 0x4f43,
};

enum fatbin_compression {
    FATBIN_UNCOMPRESSED,
    FATBIN_LZ4,
    FATBIN_ZSTD,
    FATBIN_UNKNOWN_COMPRESSION
};

struct fatbin_image {
    unsigned kind;
    unsigned architecture; /* 90 for compute_90 and sm_90 */
    const char *suffix;    /* "a" for one architecture, "f" for one family, otherwise "" */
    enum fatbin_compression compression;
    const char *data;
    size_t size, uncompressed_size;
};

/* The images that remain to be read. Copy it to iterate again. */
struct fatbin_reader {
    const char *next;
    size_t remaining_bytes;
};

/* These two stop at the first mismatch, so data may be a short string. */
bool fatbin_is_container(const void *data);
/* Returns the container of a compiler's wrapper, or data itself if it is not a wrapper. */
const void *fatbin_unwrap(const void *data);

/* For the wrapper of separately compiled code, returns the null-terminated array of its objects'
 * containers. Otherwise returns NULL. */
const void *const *fatbin_get_objects(const void *data);

/* The size that the first FATBIN_HEADER_BYTES of container declare, or SIZE_MAX on overflow. */
size_t fatbin_get_size(const void *container);

/* Returns false unless the container and all its images lie within size bytes. */
bool fatbin_open(struct fatbin_reader *reader, const void *container, size_t size);
bool fatbin_read_image(struct fatbin_reader *reader, struct fatbin_image *image);

/* Finds the newest PTX that a device of the architecture can run. */
bool fatbin_select_ptx(struct fatbin_reader reader, unsigned architecture,
                       struct fatbin_image *selected);

/* Writes a list such as "sm_80, compute_90a", truncated to size bytes. */
void fatbin_list_targets(struct fatbin_reader reader, char *text, size_t size);

/* Appends an uncompressed image to a malloc'ed container, or to a new one if container is NULL.
 * As realloc does, returns NULL and leaves container valid if memory runs out. */
void *fatbin_append_image(void *container, enum fatbin_kind kind, const void *data, size_t size);
