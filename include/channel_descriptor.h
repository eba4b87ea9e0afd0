/* For C++: the channel format of an element type, or of a format kind. */
#include "parts/base.h"

#ifdef OPENCUDART_DEVICE_COMPILER
#pragma GCC system_header
#include_next <channel_descriptor.h>

#elif !defined(__CHANNEL_DESCRIPTOR_H__)
#define __CHANNEL_DESCRIPTOR_H__

#ifdef __cplusplus
#include "cuda_runtime_api.h"

extern "C++" {
template <class T> inline cudaChannelFormatDesc cudaCreateChannelDesc()
{
    return cudaCreateChannelDesc(0, 0, 0, 0, cudaChannelFormatKindNone);
}

template <cudaChannelFormatKind> inline cudaChannelFormatDesc cudaCreateChannelDesc()
{
    return cudaCreateChannelDesc<void>();
}

#define OPENCUDART_DESCRIBE(function, kind, ...)                                \
    inline cudaChannelFormatDesc function()                                     \
    {                                                                           \
        return cudaCreateChannelDesc(__VA_ARGS__, cudaChannelFormatKind##kind); \
    }
#define OPENCUDART_ELEMENT(type, kind, ...) \
    template <> OPENCUDART_DESCRIBE(cudaCreateChannelDesc<type>, kind, __VA_ARGS__)
#define OPENCUDART_CHANNELS(element, vector, kind, bits)  \
    OPENCUDART_ELEMENT(element, kind, bits, 0, 0, 0)      \
    OPENCUDART_ELEMENT(vector##1, kind, bits, 0, 0, 0)    \
    OPENCUDART_ELEMENT(vector##2, kind, bits, bits, 0, 0) \
    OPENCUDART_ELEMENT(vector##4, kind, bits, bits, bits, bits)
#define OPENCUDART_FORMAT(kind, ...) \
    OPENCUDART_ELEMENT(cudaChannelFormatKind##kind, kind, __VA_ARGS__)

#if CHAR_MIN < 0
OPENCUDART_ELEMENT(char, Signed, 8, 0, 0, 0)
#else
OPENCUDART_ELEMENT(char, Unsigned, 8, 0, 0, 0)
#endif
OPENCUDART_CHANNELS(signed char, char, Signed, 8)
OPENCUDART_CHANNELS(unsigned char, uchar, Unsigned, 8)
OPENCUDART_CHANNELS(short, short, Signed, 16)
OPENCUDART_CHANNELS(unsigned short, ushort, Unsigned, 16)
OPENCUDART_CHANNELS(int, int, Signed, 32)
OPENCUDART_CHANNELS(unsigned int, uint, Unsigned, 32)
OPENCUDART_CHANNELS(float, float, Float, 32)

OPENCUDART_DESCRIBE(cudaCreateChannelDescHalf, Float, 16, 0, 0, 0)
OPENCUDART_DESCRIBE(cudaCreateChannelDescHalf1, Float, 16, 0, 0, 0)
OPENCUDART_DESCRIBE(cudaCreateChannelDescHalf2, Float, 16, 16, 0, 0)
OPENCUDART_DESCRIBE(cudaCreateChannelDescHalf4, Float, 16, 16, 16, 16)
OPENCUDART_DESCRIBE(cudaCreateChannelDescNV12, NV12, 8, 8, 8, 0)

OPENCUDART_FORMAT(SignedNormalized8X1, 8, 0, 0, 0)
OPENCUDART_FORMAT(SignedNormalized8X2, 8, 8, 0, 0)
OPENCUDART_FORMAT(SignedNormalized8X4, 8, 8, 8, 8)
OPENCUDART_FORMAT(UnsignedNormalized8X1, 8, 0, 0, 0)
OPENCUDART_FORMAT(UnsignedNormalized8X2, 8, 8, 0, 0)
OPENCUDART_FORMAT(UnsignedNormalized8X4, 8, 8, 8, 8)
OPENCUDART_FORMAT(SignedNormalized16X1, 16, 0, 0, 0)
OPENCUDART_FORMAT(SignedNormalized16X2, 16, 16, 0, 0)
OPENCUDART_FORMAT(SignedNormalized16X4, 16, 16, 16, 16)
OPENCUDART_FORMAT(UnsignedNormalized16X1, 16, 0, 0, 0)
OPENCUDART_FORMAT(UnsignedNormalized16X2, 16, 16, 0, 0)
OPENCUDART_FORMAT(UnsignedNormalized16X4, 16, 16, 16, 16)
OPENCUDART_FORMAT(NV12, 8, 8, 8, 0)
OPENCUDART_FORMAT(UnsignedNormalized1010102, 10, 10, 10, 2)
OPENCUDART_FORMAT(UnsignedBlockCompressed1, 8, 8, 8, 8)
OPENCUDART_FORMAT(UnsignedBlockCompressed1SRGB, 8, 8, 8, 8)
OPENCUDART_FORMAT(UnsignedBlockCompressed2, 8, 8, 8, 8)
OPENCUDART_FORMAT(UnsignedBlockCompressed2SRGB, 8, 8, 8, 8)
OPENCUDART_FORMAT(UnsignedBlockCompressed3, 8, 8, 8, 8)
OPENCUDART_FORMAT(UnsignedBlockCompressed3SRGB, 8, 8, 8, 8)
OPENCUDART_FORMAT(UnsignedBlockCompressed4, 8, 0, 0, 0)
OPENCUDART_FORMAT(SignedBlockCompressed4, 8, 0, 0, 0)
OPENCUDART_FORMAT(UnsignedBlockCompressed5, 8, 8, 0, 0)
OPENCUDART_FORMAT(SignedBlockCompressed5, 8, 8, 0, 0)
OPENCUDART_FORMAT(UnsignedBlockCompressed6H, 16, 16, 16, 0)
OPENCUDART_FORMAT(SignedBlockCompressed6H, 16, 16, 16, 0)
OPENCUDART_FORMAT(UnsignedBlockCompressed7, 8, 8, 8, 8)
OPENCUDART_FORMAT(UnsignedBlockCompressed7SRGB, 8, 8, 8, 8)

#undef OPENCUDART_DESCRIBE
#undef OPENCUDART_ELEMENT
#undef OPENCUDART_CHANNELS
#undef OPENCUDART_FORMAT
}
#endif

#endif
