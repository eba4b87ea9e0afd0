#include "runtime/api/symbols.h"

#include "runtime/api/copy.h"
#include "runtime/context/context.h"
#include "runtime/registry/bindings.h"

/* Ensures a context, and finds the variable's instance in it. */
static cudaError_t locate_variable(const void *symbol, CUdeviceptr *address, size_t *size)
{
    const struct binding *binding;
    TRY(context_ensure());
    struct symbol *variable = symbol_find(symbol);
    REQUIRE(variable && variable->kind != SYMBOL_KERNEL, cudaErrorInvalidSymbol);
    const cudaError_t error = symbol_bind(variable, &thread.context, &binding);
    REQUIRE(error != cudaErrorSymbolNotFound, cudaErrorInvalidSymbol);
    TRY(error);
    *address = binding->address;
    *size = binding->size;
    return cudaSuccess;
}

cudaError_t symbol_get_address(void **address, const void *symbol)
{
    CUdeviceptr found;
    size_t size;
    TRY(locate_variable(symbol, &found, &size));
    REQUIRE(address, cudaErrorInvalidValue);
    *address = to_pointer(found);
    return cudaSuccess;
}

cudaError_t symbol_get_size(size_t *size, const void *symbol)
{
    CUdeviceptr address;
    size_t found;
    TRY(locate_variable(symbol, &address, &found));
    REQUIRE(size, cudaErrorInvalidValue);
    *size = found;
    return cudaSuccess;
}

cudaError_t symbol_resolve_range(const void *symbol, size_t count, size_t offset,
                                 enum cudaMemcpyKind kind, enum cudaMemcpyKind host_kind,
                                 void **address)
{
    CUdeviceptr start;
    size_t size;
    TRY(locate_variable(symbol, &start, &size));
    REQUIRE(is_within(offset, count, size), cudaErrorInvalidValue);
    REQUIRE(kind == host_kind || kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault,
            cudaErrorInvalidMemcpyDirection);
    *address = to_pointer(start + offset);
    return cudaSuccess;
}

cudaError_t symbol_copy_to(const void *symbol, const void *src, size_t count, size_t offset,
                           enum cudaMemcpyKind kind, struct stream_mode mode)
{
    void *dst;
    if (!count)
        return cudaSuccess;
    TRY(symbol_resolve_range(symbol, count, offset, kind, cudaMemcpyHostToDevice, &dst));
    return copy_linear(dst, src, count, kind, mode);
}

cudaError_t symbol_copy_from(void *dst, const void *symbol, size_t count, size_t offset,
                             enum cudaMemcpyKind kind, struct stream_mode mode)
{
    void *src;
    if (!count)
        return cudaSuccess;
    TRY(symbol_resolve_range(symbol, count, offset, kind, cudaMemcpyDeviceToHost, &src));
    return copy_linear(dst, src, count, kind, mode);
}
