/* Literals for the extents and channel formats of CUDA arrays. */
#pragma once

#define EXTENT(width, height, depth) ((struct cudaExtent){width, height, depth})
#define FORMAT(x, y, z, w, kind) \
    ((struct cudaChannelFormatDesc){x, y, z, w, cudaChannelFormatKind##kind})

#define FORMAT_UINT8 FORMAT(8, 0, 0, 0, Unsigned)
#define FORMAT_FLOAT FORMAT(32, 0, 0, 0, Float)
#define FORMAT_BC1 FORMAT(8, 8, 8, 8, UnsignedBlockCompressed1)
#define FORMAT_NV12 FORMAT(8, 8, 8, 0, NV12)
#define FORMAT_INVALID FORMAT(8, 8, 8, 0, Unsigned)
