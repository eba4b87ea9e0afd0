#include "fatbin/fatbin.h"
#include "fatbin/layout.h"

#include <stdlib.h>
#include <string.h>

void *fatbin_append_image(void *container, enum fatbin_kind kind, const void *data, size_t size)
{
    const struct image_header image = {
        .kind = (uint16_t)kind, .header_size = sizeof image, .payload_size = size};
    const size_t offset = container ? fatbin_get_size(container) : FATBIN_HEADER_BYTES;
    const size_t total_size = offset + sizeof image + size;
    const struct container_header header = {CONTAINER_MAGIC, CONTAINER_VERSION, sizeof header,
                                            total_size - sizeof header};
    char *bytes = realloc(container, total_size);
    if (!bytes)
        return NULL;
    memcpy(bytes, &header, sizeof header);
    memcpy(bytes + offset, &image, sizeof image);
    memcpy(bytes + offset + sizeof image, data, size);
    return bytes;
}
