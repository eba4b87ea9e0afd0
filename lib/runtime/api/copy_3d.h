/* 3D copies, within a device and between devices. */
#pragma once

#include "driver/copy_descriptor.h"
#include "runtime/api/stream_mode.h"

/* Checks the parameters and converts them for the driver. Graph nodes use it too. */
cudaError_t copy_3d_describe(const struct cudaMemcpy3DParms *p, union copy_descriptor *copy);

/* Requires context_ensure. */
cudaError_t copy_3d_submit(const union copy_descriptor *copy, struct stream_mode mode);

cudaError_t copy_3d(const struct cudaMemcpy3DParms *parameters, struct stream_mode mode);
cudaError_t copy_3d_peer(const struct cudaMemcpy3DPeerParms *p, struct stream_mode mode);
