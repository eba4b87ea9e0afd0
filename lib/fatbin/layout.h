/* The binary layouts, as seen in the output of nvcc and clang. */
#pragma once

#include <stdint.h>

#define WRAPPER_MAGIC UINT32_C(0x466243b1)
#define CONTAINER_MAGIC UINT32_C(0xba55ed50)

enum { CONTAINER_VERSION = 1, LINKED_WRAPPER_VERSION = 2 };

enum {
    FLAG_LZ4 = 1 << 13,
    FLAG_ZSTD = 1 << 15,
    COMPRESSION_FLAGS = 0xf << 12,
    FLAG_ONE_ARCHITECTURE = 1 << 20,
    FLAG_ONE_FAMILY = 1 << 21,
};

struct wrapper {
    uint32_t magic, version;
    const void *container;
    const void *const *objects;
};

struct container_header {
    uint32_t magic;
    uint16_t version, header_size;
    uint64_t payload_size;
};

struct image_header {
    uint16_t kind, version;
    uint32_t header_size;
    uint64_t payload_size; /* with padding */
    uint32_t compressed_size, options_offset, code_version, architecture;
    uint32_t name_offset, name_size;
    uint64_t flags, reserved, uncompressed_size;
};
