/* Access from one device to another's memory. */
#pragma once

#include "runtime/core/status.h"

cudaError_t peer_can_access(int *can_access, int device, int peer);
cudaError_t peer_enable(int peer, unsigned flags);
cudaError_t peer_disable(int peer);
