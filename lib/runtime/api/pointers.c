#include "runtime/api/pointers.h"

#include "runtime/context/startup.h"

ASSERT_SAME_VALUE(cudaMemoryTypeHost, CU_MEMORYTYPE_HOST);
ASSERT_SAME_VALUE(cudaMemoryTypeDevice, CU_MEMORYTYPE_DEVICE);

cudaError_t pointer_get_attributes(struct cudaPointerAttributes *attributes, const void *pointer)
{
    TRY(runtime_ensure());
    REQUIRE(attributes, cudaErrorInvalidValue);

    struct cudaPointerAttributes found = {0};
    unsigned managed = 0;
    CUpointer_attribute queried[] = {
        CU_POINTER_ATTRIBUTE_MEMORY_TYPE,    CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
        CU_POINTER_ATTRIBUTE_DEVICE_POINTER, CU_POINTER_ATTRIBUTE_HOST_POINTER,
        CU_POINTER_ATTRIBUTE_IS_MANAGED,
    };
    void *outputs[] = {&found.type, &found.device, &found.devicePointer, &found.hostPointer,
                       &managed};
    TRY_DRIVER(cuPointerGetAttributes(COUNT_OF(queried), queried, outputs, to_address(pointer)));

    if (managed)
        found.type = cudaMemoryTypeManaged;
    *attributes = found;
    return cudaSuccess;
}
