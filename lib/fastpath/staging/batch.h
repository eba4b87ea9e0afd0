/* Stages the large items of a batch. The driver validates and runs the whole batch, with those
 * items cut to one byte. They are then copied in full, since a batch's items have no order. */
#pragma once

#include "fastpath/copy_forms.h"

/* Returns the batch for the driver, which must be passed to batch_copy_staged_items. */
struct batch batch_shrink_staged_items(const struct batch *original, CUstream stream);

/* Copies nothing unless the driver's result is CUDA_SUCCESS. Returns the first error. */
CUresult batch_copy_staged_items(const struct batch *original, const struct batch *shrunk,
                                 CUstream stream, CUresult result);
