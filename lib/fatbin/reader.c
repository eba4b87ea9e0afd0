/* Headers are read with memcpy, since a container in a file or a buffer may be unaligned. */
#include "fatbin/fatbin.h"
#include "fatbin/layout.h"

#include <stdio.h>
#include <string.h>

_Static_assert(sizeof(struct container_header) == FATBIN_HEADER_BYTES, "container header");

/* No byte of either magic number is zero. */
static bool has_magic(const void *data, uint32_t magic)
{
    char prefix[sizeof magic + 1] = "";
    memcpy(prefix, &magic, sizeof magic);
    return data && strncmp(data, prefix, sizeof magic) == 0;
}

bool fatbin_is_container(const void *data)
{
    return has_magic(data, CONTAINER_MAGIC);
}

const void *fatbin_unwrap(const void *data)
{
    return has_magic(data, WRAPPER_MAGIC) ? ((const struct wrapper *)data)->container : data;
}

const void *const *fatbin_get_objects(const void *data)
{
    const struct wrapper *wrapper = data;
    return has_magic(data, WRAPPER_MAGIC) && wrapper->version == LINKED_WRAPPER_VERSION
               ? wrapper->objects
               : NULL;
}

size_t fatbin_get_size(const void *container)
{
    struct container_header header;
    size_t size;
    memcpy(&header, container, sizeof header);
    return __builtin_add_overflow(header.header_size, header.payload_size, &size) ? SIZE_MAX : size;
}

static enum fatbin_compression get_compression(uint64_t flags)
{
    switch (flags & COMPRESSION_FLAGS) {
    case 0:
        return FATBIN_UNCOMPRESSED;
    case FLAG_LZ4:
        return FATBIN_LZ4;
    case FLAG_ZSTD:
        return FATBIN_ZSTD;
    default:
        return FATBIN_UNKNOWN_COMPRESSION;
    }
}

static struct fatbin_image describe_image(const struct image_header *header, const char *payload)
{
    const enum fatbin_compression compression = get_compression(header->flags);
    return (struct fatbin_image){
        .kind = header->kind,
        .architecture = header->architecture,
        .suffix = header->flags & FLAG_ONE_ARCHITECTURE ? "a"
                  : header->flags & FLAG_ONE_FAMILY     ? "f"
                                                        : "",
        .compression = compression,
        .data = payload,
        .size = compression ? header->compressed_size : header->payload_size,
        .uncompressed_size = compression ? header->uncompressed_size : header->payload_size};
}

bool fatbin_read_image(struct fatbin_reader *reader, struct fatbin_image *image)
{
    struct image_header header;
    if (reader->remaining_bytes < sizeof header)
        return false;
    memcpy(&header, reader->next, sizeof header);
    if (header.header_size < sizeof header || header.header_size > reader->remaining_bytes ||
        header.payload_size > reader->remaining_bytes - header.header_size ||
        header.compressed_size > header.payload_size)
        return false;
    *image = describe_image(&header, reader->next + header.header_size);
    reader->next += header.header_size + header.payload_size;
    reader->remaining_bytes -= header.header_size + header.payload_size;
    return true;
}

bool fatbin_open(struct fatbin_reader *reader, const void *container, size_t size)
{
    struct container_header header;
    struct fatbin_image image;
    if (size < sizeof header || !fatbin_is_container(container))
        return false;
    memcpy(&header, container, sizeof header);
    if (header.version != CONTAINER_VERSION || header.header_size < sizeof header ||
        header.header_size > size || header.payload_size > size - header.header_size)
        return false;
    *reader =
        (struct fatbin_reader){(const char *)container + header.header_size, header.payload_size};
    struct fatbin_reader rest = *reader;
    while (fatbin_read_image(&rest, &image))
        continue;
    return rest.remaining_bytes == 0;
}

static bool is_compatible(const struct fatbin_image *image, unsigned architecture)
{
    if (*image->suffix == 'a')
        return image->architecture == architecture;
    return image->architecture <= architecture &&
           (*image->suffix != 'f' || image->architecture / 10 == architecture / 10);
}

bool fatbin_select_ptx(struct fatbin_reader reader, unsigned architecture,
                       struct fatbin_image *selected)
{
    bool is_found = false;
    for (struct fatbin_image image; fatbin_read_image(&reader, &image);) {
        if (image.kind != FATBIN_PTX || !is_compatible(&image, architecture))
            continue;
        if (!is_found || image.architecture > selected->architecture ||
            (image.architecture == selected->architecture && *image.suffix))
            *selected = image;
        is_found = true;
    }
    return is_found;
}

void fatbin_list_targets(struct fatbin_reader reader, char *text, size_t size)
{
    size_t length = 0;
    *text = '\0';
    for (struct fatbin_image image; length < size && fatbin_read_image(&reader, &image);)
        if (image.kind == FATBIN_PTX || image.kind == FATBIN_CUBIN)
            length += (size_t)snprintf(
                text + length, size - length, "%s%s_%u%s", length ? ", " : "",
                image.kind == FATBIN_CUBIN ? "sm" : "compute", image.architecture, image.suffix);
}
