/* Where a function that CUDA 12 and 13 share behaves differently in them. The exports and
 * prototypes that differ are in entry/cuda12.def and entry/cuda13.def. */
#pragma once

#define BY_MAJOR(twelve, thirteen) (OPENCUDART_MAJOR == 12 ? (twelve) : (thirteen))

/* The oldest driver that this library supports. */
#define OLDEST_DRIVER BY_MAJOR(12000, 13000)

/* For a program compiled with our headers, cudaRuntimeGetVersion returns the driver's version,
 * clamped to this range: a program that tests it then finds the functions that it expects. */
#define OLDEST_RUNTIME BY_MAJOR(12090, 13000)
#define NEWEST_RUNTIME BY_MAJOR(12090, 13020)

/* The error for a grid, a block or an amount of shared memory that is out of range. */
#define INVALID_LAUNCH_DIMENSIONS BY_MAJOR(cudaErrorInvalidConfiguration, cudaErrorInvalidValue)

/* Whether launches and occupancy take a CUfunction, and a stream of another context. */
#define LAUNCHES_ANY_HANDLE BY_MAJOR(false, true)

/* Whether the cache and shared-memory configurations can be set through a cudaKernel_t. */
#define CONFIGURES_KERNEL_HANDLES BY_MAJOR(false, true)

/* Whether a kernel's attributes are set for the device, and so outlive a reset. */
#define ATTRIBUTES_OUTLIVE_CONTEXT BY_MAJOR(false, true)

/* The last attribute that a kernel node can be given. */
#define LAST_KERNEL_NODE_ATTRIBUTE \
    BY_MAJOR(cudaLaunchAttributePreferredSharedMemoryCarveout, cudaLaunchAttributeSharedMemoryMode)

/* Whether cudaLibraryGetManaged creates a context. */
#define MANAGED_LOOKUP_NEEDS_CONTEXT BY_MAJOR(true, false)

/* The context that a node's parameters name. Null stands for the current one. */
#if OPENCUDART_MAJOR == 12
#define NODE_CONTEXT(parameters) ((CUcontext)NULL)
#else
#define NODE_CONTEXT(parameters) ((CUcontext)(parameters)->ctx)
#endif

/* Whether cudaDeviceProp has fields that need the driver on each call. */
#define PROPERTIES_CAN_CHANGE BY_MAJOR(true, false)

/* The fields of cudaDeviceProp that only one major version has, as rows like those of
 * properties.def. */
#if OPENCUDART_MAJOR == 12
#define CONSTANT_PROPERTIES                                      \
    PROPERTY(deviceOverlap, GPU_OVERLAP)                         \
    PROPERTY(maxTexture1DLinear, MAXIMUM_TEXTURE1D_LINEAR_WIDTH) \
    PROPERTY(cooperativeMultiDeviceLaunch, COOPERATIVE_MULTI_DEVICE_LAUNCH)
#define VARIABLE_PROPERTIES                                 \
    PROPERTY(clockRate, CLOCK_RATE)                         \
    PROPERTY(kernelExecTimeoutEnabled, KERNEL_EXEC_TIMEOUT) \
    PROPERTY(computeMode, COMPUTE_MODE)                     \
    PROPERTY(memoryClockRate, MEMORY_CLOCK_RATE)            \
    PROPERTY(singleToDoublePrecisionPerfRatio, SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO)
#else
#define CONSTANT_PROPERTIES                           \
    PROPERTY(deviceNumaConfig, NUMA_CONFIG)           \
    PROPERTY(deviceNumaId, NUMA_ID)                   \
    PROPERTY(mpsEnabled, MPS_ENABLED)                 \
    PROPERTY(hostNumaId, HOST_NUMA_ID)                \
    PROPERTY(gpuPciDeviceID, GPU_PCI_DEVICE_ID)       \
    PROPERTY(gpuPciSubsystemID, GPU_PCI_SUBSYSTEM_ID) \
    PROPERTY(hostNumaMultinodeIpcSupported, HOST_NUMA_MULTINODE_IPC_SUPPORTED)
#define VARIABLE_PROPERTIES
#endif
