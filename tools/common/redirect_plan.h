/* Decides whether every public function of NVIDIA's runtime in a file can be redirected to ours.
 * It reads the ELF symbol tables, and does not interpret any code. */
#pragma once

#include "image.h"

#define RELINK_ADVICE                                                                   \
    "link it with `nvcc -cudart shared` (CMake: -DCMAKE_CUDA_RUNTIME_LIBRARY=Shared), " \
    "or with opencudart's static archive"

/* Addresses are link-time addresses: `address` in the object, and `target` in our runtime. */
struct redirection {
    elf_address address;
    size_t size;
    elf_address target;
};

struct redirect_plan {
    int major;
    int release;
    struct redirection *functions; /* sorted by address */
    size_t function_count;
    /* The largest function. Its body receives the far jumps that do not fit in short functions. */
    const struct redirection *largest;
    /* The segment that contains the functions. It points into the object's image. */
    const elf_segment *segment;
    /* Why the object cannot be redirected, as a clause; empty if it can. */
    char obstacle[160];
    bool is_stripped;
};

/* library_directory contains our runtimes. is_shared says that object is a libcudart itself.
 * Returns false if there is an obstacle. In either case, call redirect_plan_free. */
bool redirect_plan_create(struct redirect_plan *plan, struct image object, bool is_shared,
                          const char *library_directory);
void redirect_plan_free(struct redirect_plan *plan);

/* Records an obstacle, and returns false. */
__attribute__((format(printf, 2, 3))) bool redirect_plan_reject(struct redirect_plan *plan,
                                                                const char *format, ...);

/* Returns what the user can do about the plan's obstacle. */
const char *redirect_plan_get_advice(const struct redirect_plan *plan);
