/* Libraries that the program loads itself, as PTX for the driver to compile. */
#include "context_binding.h"

#include <stdlib.h>
#include <unistd.h>

static const char code[] = ".version 8.0\n.target sm_75\n.address_size 64\n"
                           ".visible .global .u32 plain = 7;\n"
                           ".visible .global .attribute(.managed) .u64 shared = 11;\n"
                           ".visible .entry idle() { ret; }\n"
                           ".visible .entry store(.param .u32 value) {\n"
                           "    .reg .u32 r;\n"
                           "    ld.param.u32 r, [value];\n"
                           "    st.global.u32 [plain], r;\n"
                           "    ret;\n"
                           "}\n";

static cudaLibrary_t library;
static cudaKernel_t kernel;
static void *address;
static size_t size;

static cudaError_t load_data(cudaLibrary_t *loaded, const void *text)
{
    return cudaLibraryLoadData(loaded, text, NULL, NULL, 0, NULL, NULL, 0);
}

static cudaError_t load_file(cudaLibrary_t *loaded, const char *path)
{
    return cudaLibraryLoadFromFile(loaded, path, NULL, NULL, 0, NULL, NULL, 0);
}

static int read_plain_variable(void)
{
    int value;
    ASSERT_SUCCESS(cudaLibraryGetGlobal(&address, NULL, library, "plain"));
    ASSERT_SUCCESS(cudaMemcpy(&value, address, sizeof value, cudaMemcpyDeviceToHost));
    return value;
}

static void launch_store(int value)
{
    const dim3 one = {1, 1, 1};
    PRINT_CALL(cudaLaunchKernel(kernel, one, one, (void *[]){&value}, 0, NULL));
    PRINT_VALUE(read_plain_variable());
}

static void find_kernels(void)
{
    unsigned count = 0;
    cudaKernel_t all[3] = {0};
    PRINT_UNBOUND_CALL(cudaLibraryGetKernel(&kernel, library, "store"));
    PRINT_UNBOUND_CALL(cudaLibraryGetKernelCount(&count, library));
    PRINT_VALUE(count);
    PRINT_UNBOUND_CALL(cudaLibraryEnumerateKernels(all, 3, library));
    PRINT_VALUE(all[0] == kernel || all[1] == kernel);
    PRINT_VALUE(all[2] == NULL);
}

static void find_variables(void)
{
    PRINT_UNBOUND_CALL(cudaLibraryGetManaged(&address, &size, library, "shared"));
    PRINT_VALUE(size);
    PRINT_UNBOUND_CALL(cudaLibraryGetGlobal(&address, &size, library, "plain"));
    PRINT_VALUE(size);
    PRINT_VALUE(read_plain_variable());
    PRINT_CALL(cudaLibraryGetManaged(&address, NULL, library, "shared"));
    PRINT_VALUE(*(long long *)address);
    PRINT_UNBOUND_CALL(cudaLibraryGetUnifiedFunction(&address, library, "store"));
}

static void set_attributes(void)
{
    const enum cudaFuncAttribute dynamic = cudaFuncAttributeMaxDynamicSharedMemorySize;
    int value = 0;
    PRINT_UNBOUND_CALL(cudaKernelSetAttributeForDevice(kernel, dynamic, 1024, 0));
    ASSERT_SUCCESS(cuKernelGetAttribute(&value, (CUfunction_attribute)dynamic, kernel, 0));
    PRINT_VALUE(value);
    for (int attribute = -1; attribute < 19; attribute++) {
        PRINT_VALUE(attribute);
        PRINT_CALL(cudaKernelSetAttributeForDevice(kernel, attribute, 0, 0));
    }
    PRINT_CALL(cudaKernelSetAttributeForDevice(kernel, dynamic, 1 << 30, 0));
    PRINT_CALL(cudaKernelSetAttributeForDevice(kernel, dynamic, 0, -1));
    PRINT_CALL(cudaKernelSetAttributeForDevice(kernel, dynamic, 0, 99));
    PRINT_CALL(cudaKernelSetAttributeForDevice(NULL, dynamic, 0, 0));
    PRINT_CALL(cudaKernelSetAttributeForDevice(NULL, dynamic, 0, 99));
}

static void load_from_file(void)
{
    char path[] = "/tmp/opencudart-ptx-XXXXXX";
    ASSERT_FALSE(write(mkstemp(path), code, sizeof code - 1) < 0);
    PRINT_UNBOUND_CALL(load_file(&library, path));
    PRINT_CALL(load_file(NULL, path));
    unlink(path);
    ASSERT_SUCCESS(cudaLibraryGetKernel(&kernel, library, "store"));
    launch_store(5);
}

UNRECORDED_SCENARIO(use)
{
    PRINT_UNBOUND_CALL(load_data(&library, code));
    find_kernels();
    find_variables();
    launch_store(42);
    ASSERT_SUCCESS(cudaDeviceReset());
    PRINT_VALUE(read_plain_variable());
    launch_store(43);
    set_attributes();
    PRINT_UNBOUND_CALL(cudaLibraryUnload(library));
    load_from_file();
}

static void load_with_options(void)
{
    char log[1024] = "";
    enum cudaJitOption options[] = {cudaJitErrorLogBuffer, cudaJitErrorLogBufferSizeBytes};
    void *values[] = {log, (void *)sizeof log};
    const char *invalid_code = ".version 8.0\n.target sm_75\nnonsense";
    PRINT_CALL(cudaLibraryLoadData(&library, invalid_code, options, values, 2, NULL, NULL, 0));
    PRINT_VALUE(log[0] != 0);
    for (enum cudaLibraryOption option = 1; option < 4; option++)
        PRINT_CALL(
            cudaLibraryLoadData(&library, code, NULL, NULL, 0, &option, (void *[]){NULL}, 1));
    for (enum cudaJitOption option = 8; option < 40; option += 7)
        PRINT_CALL(
            cudaLibraryLoadData(&library, code, &option, (void *[]){NULL}, 1, NULL, NULL, 0));
    PRINT_CALL(cudaLibraryLoadData(&library, code, NULL, NULL, 1, NULL, NULL, 0));
}

static void test_invalid_loads(void)
{
    PRINT_CALL(load_data(&library, "neither PTX nor a binary"));
    PRINT_CALL(load_data(&library, NULL));
    PRINT_CALL(load_data(NULL, code));
    PRINT_CALL(load_file(&library, "/nonexistent/code.ptx"));
    PRINT_CALL(load_file(&library, NULL));
}

static void print_lookups(cudaLibrary_t target_library, const char *name)
{
    printf("%s, %s\n", target_library ? "a library" : "no library", name ? name : "no name");
    PRINT_CALL(cudaLibraryGetKernel(&kernel, target_library, name));
    PRINT_CALL(cudaLibraryGetGlobal(&address, &size, target_library, name));
    PRINT_CALL(cudaLibraryGetManaged(&address, &size, target_library, name));
    PRINT_CALL(cudaLibraryGetUnifiedFunction(&address, target_library, name));
}

static void test_null_arguments(void)
{
    unsigned count;
    PRINT_CALL(cudaLibraryGetKernel(NULL, library, "store"));
    PRINT_CALL(cudaLibraryGetGlobal(NULL, &size, library, "plain"));
    PRINT_CALL(cudaLibraryGetGlobal(NULL, NULL, library, "plain"));
    PRINT_CALL(cudaLibraryGetManaged(NULL, &size, library, "shared"));
    PRINT_CALL(cudaLibraryGetManaged(NULL, NULL, library, "shared"));
    PRINT_CALL(cudaLibraryGetUnifiedFunction(NULL, library, "store"));
    PRINT_CALL(cudaLibraryGetKernelCount(NULL, library));
    PRINT_CALL(cudaLibraryGetKernelCount(&count, NULL));
    PRINT_CALL(cudaLibraryEnumerateKernels(NULL, 1, library));
    PRINT_CALL(cudaLibraryEnumerateKernels(&kernel, 0, library));
    PRINT_CALL(cudaLibraryEnumerateKernels(&kernel, 1, NULL));
    PRINT_CALL(cudaLibraryUnload(NULL));
}

UNRECORDED_SCENARIO(bad_arguments)
{
    ASSERT_SUCCESS(cudaSetDevice(0));
    ASSERT_SUCCESS(load_data(&library, code));
    print_lookups(library, "missing");
    print_lookups(library, "plain");
    print_lookups(library, "shared");
    print_lookups(library, "store");
    print_lookups(library, NULL);
    print_lookups(NULL, "store");
    test_null_arguments();
    test_invalid_loads();
    load_with_options();
}
