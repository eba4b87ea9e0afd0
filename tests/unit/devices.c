/* Device selection among several devices, and the caching of attributes and properties. */
#include "mock_driver.h"
#include "suite.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <time.h>

static bool is_unavailable[2];
static int attribute_call_count, clock_rate = 1000;
static time_t mock_time = 1000;

/* Overrides libc's time, by which cached attributes expire. */
__attribute__((visibility("default"))) time_t time(time_t *timer)
{
    return timer ? *timer = mock_time : mock_time;
}

MOCK(cuDevicePrimaryCtxRetain)(CUcontext *context, CUdevice device)
{
    return is_unavailable[device] ? CUDA_ERROR_DEVICE_UNAVAILABLE
                                  : cuDevicePrimaryCtxRetain(context, device);
}

/* The devices' compute capabilities are 8.6 and 9.0. */
MOCK(cuDeviceGetAttribute)(int *value, CUdevice_attribute attribute, CUdevice device)
{
    attribute_call_count++;
    ASSERT_SUCCESS(cuDeviceGetAttribute(value, attribute, device));
    if (attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)
        *value = device ? 9 : 8;
    if (attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)
        *value = device ? 0 : 6;
    if (attribute == CU_DEVICE_ATTRIBUTE_CLOCK_RATE)
        *value = clock_rate;
    return CUDA_SUCCESS;
}

static int get_current_device(void)
{
    int device;
    ASSERT_SUCCESS(cudaGetDevice(&device));
    return device;
}

static bool is_active(int device)
{
    unsigned flags;
    int active;
    ASSERT_SUCCESS(cuDevicePrimaryCtxGetState(device, &flags, &active));
    return active;
}

static int get_attribute(enum cudaDeviceAttr attribute_id, int device)
{
    int value;
    ASSERT_SUCCESS(cudaDeviceGetAttribute(&value, attribute_id, device));
    return value;
}

static struct cudaDeviceProp get_properties(int device)
{
    struct cudaDeviceProp result;
    ASSERT_SUCCESS(cudaGetDeviceProperties(&result, device));
    return result;
}

static int choose_device(struct cudaDeviceProp requested_properties)
{
    int device;
    ASSERT_SUCCESS(cudaChooseDevice(&device, &requested_properties));
    return device;
}

TEST(an_unavailable_device_is_skipped)
{
    is_unavailable[0] = true;
    ASSERT_SUCCESS(cudaDeviceSynchronize());
    ck_assert_int_eq(get_current_device(), 1);
}

TEST(selecting_an_unavailable_device_fails)
{
    is_unavailable[0] = true;
    ASSERT_RETURNS(cudaErrorDevicesUnavailable, cudaSetDevice(0));
    ASSERT_SUCCESS(cudaSetValidDevices((int[]){0}, 1));
    ASSERT_RETURNS(cudaErrorDevicesUnavailable, cudaDeviceSynchronize());
    ck_assert(!is_active(1));
    is_unavailable[0] = false;
    ASSERT_SUCCESS(cudaDeviceSynchronize());
}

TEST_LOOP(valid_devices_are_tried_in_order, 0, 2)
{
    is_unavailable[1] = _i;
    ASSERT_SUCCESS(cudaSetValidDevices((int[]){1, 0}, 2));
    ck_assert_int_eq(get_current_device(), 1);
    ASSERT_SUCCESS(cudaDeviceSynchronize());
    ck_assert_int_eq(get_current_device(), is_unavailable[1] ? 0 : 1);
}

TEST(a_rejected_list_of_valid_devices_changes_nothing)
{
    ASSERT_RETURNS(cudaErrorInvalidDevice, cudaSetValidDevices((int[]){1, 2}, 2));
    ck_assert_int_eq(get_current_device(), 0);
}

static void *read_device(void *device)
{
    *(int *)device = get_current_device();
    return NULL;
}

TEST(each_thread_has_its_own_device)
{
    pthread_t thread;
    int other_thread_device = -1;
    ASSERT_SUCCESS(cudaSetDevice(1));
    ASSERT_SUCCESS(pthread_create(&thread, NULL, read_device, &other_thread_device));
    ASSERT_SUCCESS(pthread_join(thread, NULL));
    ck_assert_int_eq(other_thread_device, 0);
    ck_assert_int_eq(get_current_device(), 1);
    ck_assert(!is_active(0));
}

TEST(flags_and_resets_affect_one_device)
{
    unsigned flags;
    ASSERT_SUCCESS(cudaInitDevice(0, cudaDeviceScheduleSpin, cudaInitDeviceFlagsAreValid));
    ASSERT_SUCCESS(cudaSetDevice(1));
    ASSERT_SUCCESS(cudaSetDeviceFlags(cudaDeviceScheduleYield));
    ASSERT_SUCCESS(cudaDeviceReset());
    ck_assert(is_active(0) && !is_active(1));
    ck_assert_int_eq(get_current_device(), 1);
    ASSERT_SUCCESS(cudaSetDevice(0));
    ASSERT_SUCCESS(cudaGetDeviceFlags(&flags));
    ck_assert_uint_eq(flags & cudaDeviceScheduleMask, cudaDeviceScheduleSpin);
}

TEST(the_first_best_matching_device_is_chosen)
{
    ck_assert_int_eq(choose_device((struct cudaDeviceProp){.major = 0}), 0);
    ck_assert_int_eq(choose_device((struct cudaDeviceProp){.major = 8, .minor = 6}), 0);
    ck_assert_int_eq(choose_device((struct cudaDeviceProp){.major = 8, .minor = 9}), 1);
    ck_assert_int_eq(choose_device((struct cudaDeviceProp){.major = 9}), 1);
}

TEST(constant_attributes_are_queried_once)
{
    ck_assert_int_eq(get_attribute(cudaDevAttrComputeCapabilityMajor, 0), 8);
    ck_assert_int_eq(get_attribute(cudaDevAttrComputeCapabilityMajor, 1), 9);
    mock_time += 100;
    ck_assert_int_eq(get_attribute(cudaDevAttrComputeCapabilityMajor, 0), 8);
    ck_assert_int_eq(attribute_call_count, 2);

    ck_assert_int_eq(get_properties(1).major, 9);
    ck_assert_int_eq(get_properties(0).major, 8);
    attribute_call_count = 0;
    ck_assert_int_eq(get_properties(1).major, 9);
    ck_assert_int_eq(attribute_call_count, 0);
}

TEST(mutable_attributes_are_cached_for_one_second)
{
    ck_assert_int_eq(get_attribute(cudaDevAttrClockRate, 0), 1000);
    clock_rate = 2000;
    ck_assert_int_eq(get_attribute(cudaDevAttrClockRate, 0), 1000);
    mock_time++;
    ck_assert_int_eq(get_attribute(cudaDevAttrClockRate, 0), 2000);
}

#if OPENCUDART_MAJOR == 12
TEST(properties_track_mutable_attributes)
{
    ck_assert_int_eq(get_properties(0).clockRate, 1000);
    clock_rate = 2000;
    mock_time++;
    ck_assert_int_eq(get_properties(0).clockRate, 2000);
}

TEST(properties_query_only_attributes_that_driver_12_0_supports)
{
    setenv("OPENCUDART_EMULATE_DRIVER", "12.0", 1);
    ck_assert_int_eq(get_properties(0).warpSize, 32);
}
#endif

static int id_call_count, id_failure_count;

MOCK(cuCtxGetId)(CUcontext context, unsigned long long *id)
{
    const CUresult result = cuCtxGetId(context, id);
    id_call_count++;
    id_failure_count += result != CUDA_SUCCESS;
    return result;
}

/* Under compute-sanitizer no driver call may fail, since it would report that as the program's
 * error. */
TEST_LOOP(an_unbound_context_is_made_current_again, 0, 2)
{
    CUcontext before, after;
    if (_i)
        setenv("NV_SANITIZER_INJECTION_PORT_BASE", "49152", 1);
    ASSERT_SUCCESS(cudaSetDevice(1) || cuCtxGetCurrent(&before));
    id_call_count = 0;
    ASSERT_SUCCESS(cudaSetDevice(1) || cudaDeviceSynchronize());
    ck_assert_int_eq(id_call_count, 2);

    ASSERT_SUCCESS(cuCtxSetCurrent(NULL) || cudaDeviceSynchronize() || cuCtxGetCurrent(&after));
    ck_assert_ptr_eq(before, after);
    ck_assert_int_eq(id_failure_count, !_i);
}

TEST_LOOP(the_runtime_holds_one_reference_after_a_reset_through_the_driver, 0, 2)
{
    CUcontext context;
    int is_active;
    ASSERT_SUCCESS(cudaFree(NULL) || cuDevicePrimaryCtxReset(0));
    ASSERT_SUCCESS(_i ? cudaDeviceReset() || cuDevicePrimaryCtxRetain(&context, 0)
                      : cudaFree(NULL));
    ASSERT_SUCCESS(cuDevicePrimaryCtxRelease(0));
    ASSERT_SUCCESS(cuDevicePrimaryCtxGetState(0, &(unsigned){0}, &is_active));
    ASSERT_FALSE(is_active);
}
