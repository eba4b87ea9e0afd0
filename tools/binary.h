/* The CUDA dependencies and imports of a program or library. The bytes may be arbitrary. */
#pragma once

#include "common/image.h"

#include <libelf.h>

enum binary_kind {
    BINARY_NATIVE,
    BINARY_SCRIPT,
    BINARY_NOT_ELF,
    BINARY_FOREIGN,
    BINARY_UNLINKED,
    BINARY_DAMAGED,
    BINARY_NO_SECTIONS,
};

struct import {
    const char *name; /* null for a DT_NEEDED entry that names a libcudart */
    int major;
};

struct binary {
    enum binary_kind kind;
    bool has_loader;
    bool is_dynamic;
    bool has_audit_module;
    bool has_dependencies;
    bool links_driver;
    struct import *imports;
    size_t import_count;
    Elf *elf;
};

/* The result points into image. */
void binary_read(struct binary *binary, struct image image);
void binary_free(struct binary *binary);

#define NO_LOADER_REASON \
    "which has no dynamic loader: link it without -static, or with `nvcc -cudart shared`"
