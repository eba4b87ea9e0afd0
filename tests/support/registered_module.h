/* A module of kernels and variables, registered with the runtime as nvcc-generated code does. */
#pragma once

#include "code_spies.h"
#include "compiler_abi.h"

/* Enough kernels that the runtime's tables must grow. */
enum { KERNEL_COUNT = 40 };

/* Host addresses, which identify the kernels and variables. */
extern char kernels[KERNEL_COUNT];
extern int variable;
extern int *managed[2];

/* Which kernel ran last, and the device that has its instance of `variable`. */
extern struct launch {
    int count, kernel, device;
} last_launch;

void **code_register(void);

/* Launches kernels[kernel]. If that succeeds, waits for it and updates last_launch. */
cudaError_t code_launch(int kernel, cudaStream_t stream);
