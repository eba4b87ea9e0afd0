/* Extracts the PTX sources of an image. Each source is a copy, since the program may free its image
   after loading it. */
#include "image.h"

#include "fatbin/decompress.h"

#include <elf.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_SOURCE_BYTES = 1 << 30 };

static CUresult add_source(struct source_list *list, const struct fatbin_image *image,
                           const struct jit_options *jit)
{
    if (image->uncompressed_size > MAX_SOURCE_BYTES)
        return jit_log_error(jit, CUDA_ERROR_INVALID_IMAGE,
                             "the PTX has %zu bytes, and the limit is %d", image->uncompressed_size,
                             MAX_SOURCE_BYTES);
    /* The capacity is the next power of two. */
    if ((list->count & (list->count - 1)) == 0) {
        struct ptx_source *sources =
            reallocarray(list->sources, 2 * list->count + 1, sizeof *sources);
        ALLOCATED(sources);
        list->sources = sources;
    }
    char *text = malloc(image->uncompressed_size + 1);
    ALLOCATED(text);
    if (!fatbin_decompress(image, text)) {
        free(text);
        return jit_log_error(jit, CUDA_ERROR_INVALID_IMAGE,
                             "the fat binary's PTX for compute_%u does not decompress",
                             image->architecture);
    }
    text[image->uncompressed_size] = '\0';
    list->sources[list->count++] = (struct ptx_source){text, strlen(text)};
    return CUDA_SUCCESS;
}

static void set_missing_code(struct source_list *list, const char *targets)
{
    const int architecture = capability->architecture;
    snprintf(list->missing_code, sizeof list->missing_code,
             "the emulator runs PTX, and the device code has none for compute capability %d.%d (it "
             "has %s); compile with -gencode arch=compute_%d,code=compute_%d%s",
             architecture / 10, architecture % 10, *targets ? targets : "no SASS or PTX",
             architecture, architecture,
             strstr(targets, "compute") ? ", or change --emulate-capability" : "");
}

/* Takes no signal for an inaccessible page. Before Linux 5.14 every range passes. */
static bool is_readable(const void *start, size_t size)
{
    const size_t offset = (uintptr_t)start % (size_t)getpagesize();
    return size <= PTRDIFF_MAX &&
           (madvise((char *)start - offset, offset + size, MADV_POPULATE_READ) == 0 ||
            madvise(NULL, 0, MADV_POPULATE_READ) != 0);
}

static bool open_container(struct fatbin_reader *reader, const void *container, size_t size)
{
    if (size != IMAGE_UNKNOWN_SIZE)
        return fatbin_open(reader, container, size);
    return is_readable(container, FATBIN_HEADER_BYTES) &&
           is_readable(container, fatbin_get_size(container)) &&
           fatbin_open(reader, container, fatbin_get_size(container));
}

static CUresult add_container(struct source_list *list, const void *container, size_t size,
                              const struct jit_options *jit)
{
    struct fatbin_reader reader;
    struct fatbin_image image;
    const size_t previous_count = list->count;
    char targets[256];
    if (!open_container(&reader, container, size))
        return jit_log_error(jit, CUDA_ERROR_INVALID_IMAGE,
                             "the fat binary is truncated or inconsistent");
    list->is_from_compiler = true;
    if (fatbin_select_ptx(reader, (unsigned)capability->architecture, &image))
        return add_source(list, &image, jit);
    fatbin_list_targets(reader, targets, sizeof targets);
    while (fatbin_read_image(&reader, &image))
        if (image.kind == FATBIN_LINKED_PTX)
            TRY(add_source(list, &image, jit));
    if (list->count == previous_count && !*list->missing_code)
        set_missing_code(list, targets);
    return CUDA_SUCCESS;
}

static CUresult add_text(struct source_list *list, const char *text, size_t size,
                         const struct jit_options *jit)
{
    size = size == IMAGE_UNKNOWN_SIZE ? strlen(text) : strnlen(text, size);
    if (size >= SELFMAG && memcmp(text, ELFMAG, SELFMAG) == 0) {
        strcpy(list->missing_code, "the emulator runs PTX, and the image is a cubin; load the "
                                   "output of nvcc -ptx or nvrtcGetPTX instead");
        return CUDA_SUCCESS;
    }
    if (!memmem(text, size, ".version", strlen(".version")))
        return jit_log_error(jit, CUDA_ERROR_INVALID_IMAGE,
                             "the image is not PTX, a fat binary or a cubin");
    return add_source(
        list, &(struct fatbin_image){.data = text, .size = size, .uncompressed_size = size}, jit);
}

/* A wrapper holds pointers, so it is recognized only in memory. The image that nvlink makes of
   separately compiled code has no PTX, but the wrapper lists the objects that have. */
static CUresult add_pointer(struct source_list *list, const void *image,
                            const struct jit_options *jit)
{
    const void *const *objects = fatbin_get_objects(image);
    if (objects && *objects) {
        for (; *objects; objects++)
            TRY(add_container(list, *objects, IMAGE_UNKNOWN_SIZE, jit));
        return CUDA_SUCCESS;
    }
    if (fatbin_unwrap(image) != image || fatbin_is_container(image))
        return add_container(list, fatbin_unwrap(image), IMAGE_UNKNOWN_SIZE, jit);
    return add_text(list, image, IMAGE_UNKNOWN_SIZE, jit);
}

CUresult sources_add_image(struct source_list *list, const void *image, size_t size,
                           const struct jit_options *jit)
{
    VALID(image);
    if (size == IMAGE_UNKNOWN_SIZE)
        return add_pointer(list, image, jit);
    return size >= sizeof(uint32_t) && fatbin_is_container(image)
               ? add_container(list, image, size, jit)
               : add_text(list, image, size, jit);
}

static CUresult add_descriptor(struct source_list *list, int descriptor,
                               const struct jit_options *jit)
{
    struct stat status;
    REQUIRE(fstat(descriptor, &status) == 0 && !S_ISDIR(status.st_mode), CUDA_ERROR_FILE_NOT_FOUND);
    const size_t size = (size_t)status.st_size;
    if (!size)
        return sources_add_image(list, "", 0, jit);
    void *image = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    ALLOCATED(image != MAP_FAILED);
    const CUresult result = sources_add_image(list, image, size, jit);
    munmap(image, size);
    return result;
}

CUresult sources_add_file(struct source_list *list, const char *path, const struct jit_options *jit)
{
    VALID(path);
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    REQUIRE(descriptor >= 0, CUDA_ERROR_FILE_NOT_FOUND);
    const CUresult result = add_descriptor(list, descriptor, jit);
    close(descriptor);
    return result;
}

void sources_truncate(struct source_list *list, size_t count)
{
    while (list->count > count)
        free((char *)list->sources[--list->count].text);
}

void sources_free(struct source_list *list)
{
    sources_truncate(list, 0);
    free(list->sources);
}
