/* Reads the operands of an access without changing their representation. */
#pragma once

#include "../simt/values.h"

/* get_lane for 32 lanes from first on. The bits above a lane's size are unspecified. */
void operands_read_warp(const struct simt_gang *gang, const struct simt_value *value, size_t first,
                        uint64_t *restrict words);
/* Returns the bytes that the lanes store, in buffer or in the operand's own lanes. */
const char *operands_pack_values(const struct simt_gang *gang, const struct simt_op *op,
                                 char *buffer);
/* Whether all running threads of gang store one value to one address. */
bool operands_is_replicated_store(const struct simt_gang *gang, const struct simt_op *op);
