/* Errors and versions with a driver that is missing, a stub, too old or newer than the runtime. */
#include "mock_driver.h"
#include "suite.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { OLDEST_RUNTIME = OPENCUDART_MAJOR == 12 ? 12090 : 13000 };

static int driver_version = 13000;
static CUresult driver_result;

MOCK(cuDriverGetVersion)(int *version)
{
    if (driver_result == CUDA_SUCCESS)
        *version = driver_version;
    return driver_result;
}

MOCK(cuGetErrorString)(CUresult error, const char **text)
{
    *text = error == CUDA_ERROR_ILLEGAL_ADDRESS ? "the driver's words" : NULL;
    return *text ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

static void expect_versions(int expected_driver_version, int expected_runtime_version)
{
    int version = -1;
    ASSERT_SUCCESS(cudaDriverGetVersion(&version));
    ck_assert_int_eq(version, expected_driver_version);
    ASSERT_SUCCESS(cudaRuntimeGetVersion(&version));
    ck_assert_int_eq(version, expected_runtime_version);
}

static void expect_initialization_failure(cudaError_t error)
{
    int untouched = -7;
    ASSERT_RETURNS(error, cudaPeekAtLastError());
    ASSERT_RETURNS(error, cudaGetLastError());
    ASSERT_RETURNS(error, cudaGetLastError());
    ASSERT_RETURNS(error, cudaGetDeviceCount(&untouched));
    ASSERT_RETURNS(error, cudaGetDevice(&untouched));
    ASSERT_RETURNS(error, cudaGetDevice(NULL));
    ASSERT_RETURNS(error, cudaSetDevice(-1));
    ASSERT_RETURNS(error, cudaEventQuery(NULL));
    ASSERT_RETURNS(error, cudaDeviceReset());
    ASSERT_RETURNS(cudaErrorInvalidValue, cudaDriverGetVersion(NULL));
    ck_assert_int_eq(untouched, -7);
    ck_assert_ptr_nonnull(strstr(cudaGetErrorString(error), "driver"));
    ck_assert_str_eq(cudaGetErrorString(cudaSuccess), "no error");
}

TEST(no_driver)
{
    setenv("OPENCUDART_DRIVER", BUILD_DIRECTORY "/no-such-driver.so", 1);
    expect_initialization_failure(cudaErrorInsufficientDriver);
    expect_versions(0, OLDEST_RUNTIME);
}

TEST(stub_driver)
{
    driver_result = CUDA_ERROR_STUB_LIBRARY;
    expect_initialization_failure(cudaErrorStubLibrary);
    expect_versions(0, OLDEST_RUNTIME);
}

TEST(driver_of_the_previous_major_version)
{
    driver_version = OPENCUDART_MAJOR * 1000 - 920;
    expect_initialization_failure(cudaErrorInsufficientDriver);
    expect_versions(driver_version, OLDEST_RUNTIME);
}

TEST_LOOP(the_runtime_version_follows_the_driver_within_its_range, 0, 4)
{
    driver_version = (int[]){13000, 13010, 13020, 14000}[_i];
    const int expected_13_version = (int[]){13000, 13010, 13020, 13020}[_i];
    expect_versions(driver_version, OPENCUDART_MAJOR == 12 ? 12090 : expected_13_version);
}

TEST(error_strings_fall_back_from_driver_to_runtime_to_name)
{
    ck_assert_str_eq(cudaGetErrorString(cudaErrorIllegalAddress), "the driver's words");
    ck_assert_str_eq(cudaGetErrorString(cudaErrorInvalidSymbol), "invalid device symbol");
    ck_assert_str_eq(cudaGetErrorString(cudaErrorContained), "cudaErrorContained");
}

static void *fail_twice_and_clear(void *unused)
{
    ASSERT_SUCCESS(cudaGetLastError());
    ASSERT_RETURNS(cudaErrorInvalidValue, cudaGetDevice(NULL));
    ASSERT_RETURNS(cudaErrorInvalidValue, cudaGetDevice(NULL));
    ASSERT_RETURNS(cudaErrorInvalidValue, cudaGetLastError());
    ASSERT_SUCCESS(cudaGetLastError());
    return unused;
}

TEST(the_last_error_is_per_thread)
{
    pthread_t other;
    ASSERT_RETURNS(cudaErrorInvalidDevice, cudaSetDevice(-1));
    ASSERT_SUCCESS(pthread_create(&other, NULL, fail_twice_and_clear, NULL) ||
                   pthread_join(other, NULL));
    ASSERT_RETURNS(cudaErrorInvalidDevice, cudaPeekAtLastError());
    ASSERT_RETURNS(cudaErrorInvalidDevice, cudaGetLastError());
    ASSERT_SUCCESS(cudaPeekAtLastError());
}

TEST(texts_have_the_words_that_test_suites_match)
{
    ASSERT_TRUE(strstr(cudaGetErrorString(cudaErrorInsufficientDriver), "version is insufficient"));
    ASSERT_TRUE(
        strstr(cudaGetErrorString(cudaErrorInvalidConfiguration), "configuration argument"));
}

TEST(an_extent_whose_row_count_overflows_is_invalid)
{
    struct cudaPitchedPtr block;
    ASSERT_RETURNS(cudaErrorInvalidValue,
                   cudaMalloc3D(&block, (struct cudaExtent){SIZE_MAX, SIZE_MAX, SIZE_MAX}));
    ASSERT_RETURNS(cudaErrorInvalidValue,
                   cudaMalloc3D(&block, (struct cudaExtent){1, SIZE_MAX / 2 + 2, 2}));
}
