/* Fixtures for the array, texture and interop scenarios. */
#pragma once

#include "array_formats.h"
#include "context_binding.h"

#include <dlfcn.h>
#include <stdint.h>

/* Looks up a driver function that the emulator, which scenarios link against, does not export. */
#define DRIVER_FUNCTION(name) \
    ((__typeof__(name) *)dlsym(dlopen("libcuda.so.1", RTLD_NOW), SYMBOL_NAME(name)))
#define SYMBOL_NAME(name) #name

/* Prints only the result code, as one cell of a table, and returns whether it is cudaSuccess. */
#define PRINT_RESULT(...) print_result(__VA_ARGS__)

#define VIDEO_ARRAY_FLAGS CUDA_ARRAY3D_VIDEO_ENCODE_DECODE

enum { LAST_KIND = cudaChannelFormatKindUnsignedNormalized1010102 };

static inline bool print_result(cudaError_t result)
{
    printf(" %d", result);
    cudaGetLastError();
    return result == cudaSuccess;
}

static inline cudaArray_t create_array(struct cudaChannelFormatDesc format,
                                       struct cudaExtent extent, unsigned flags)
{
    cudaArray_t array;
    ASSERT_SUCCESS(cudaMalloc3DArray(&array, &format, extent, flags));
    return array;
}

static inline cudaMipmappedArray_t create_mipmap(struct cudaChannelFormatDesc format,
                                                 struct cudaExtent extent, unsigned flags)
{
    cudaMipmappedArray_t mipmap;
    ASSERT_SUCCESS(cudaMallocMipmappedArray(&mipmap, &format, extent, 3, flags));
    return mipmap;
}

static inline void print_format(struct cudaChannelFormatDesc format)
{
    printf(" {%d %d %d %d kind %d}", format.x, format.y, format.z, format.w, format.f);
}

/* Includes padding and reserved fields. */
static inline void print_words(const void *memory, size_t size)
{
    for (size_t i = 0; i < size; i += sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, (const char *)memory + i, sizeof word);
        printf(" %x", word);
    }
    putchar('\n');
}

/* Fills `variable` with 0x11 and returns its address, to show which bytes a call writes. */
#define POISON(variable) \
    ((__typeof__(variable) *)memset(&(variable), 0x11, sizeof(__typeof__(variable))))
#define PRINT_WORDS(variable) print_words(&(variable), sizeof(__typeof__(variable)))

/* Calls `visit` with every combination of format kind and channel sizes, which includes all valid
 * descriptors. */
static inline void for_each_format(void (*visit)(struct cudaChannelFormatDesc))
{
    static const int bits[][4] = {{8},
                                  {8, 8},
                                  {8, 8, 8},
                                  {8, 8, 8, 8},
                                  {16},
                                  {16, 16},
                                  {16, 16, 16},
                                  {16, 16, 16, 16},
                                  {32},
                                  {32, 32},
                                  {32, 32, 32},
                                  {32, 32, 32, 32},
                                  {10, 10, 10, 2},
                                  {10, 10, 10, 10},
                                  {10},
                                  {0},
                                  {64},
                                  {-8},
                                  {8, 16},
                                  {8, 0, 8},
                                  {0, 8},
                                  {8, 8, 0, 8},
                                  {8, 8, 8, 16},
                                  {8, 0, 0, 8},
                                  {8, 8, 8, 2}};
    for (int kind = 0; kind <= LAST_KIND + 1; kind++) {
        printf("kind %d:", kind);
        FOR_EACH(b, bits)
            visit(cudaCreateChannelDesc((*b)[0], (*b)[1], (*b)[2], (*b)[3],
                                        (enum cudaChannelFormatKind)kind));
        putchar('\n');
    }
}
