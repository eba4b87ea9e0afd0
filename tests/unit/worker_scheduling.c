/* Workers have the main thread's scheduling, whichever thread copies first. */
#include "fixtures.h"
#include "staging_fixture.h"
#include "workload.h"

#include <sched.h>
#include <sys/resource.h>
#include <sys/syscall.h>

static int read_nice(int thread_id)
{
    return getpriority(PRIO_PROCESS, (id_t)thread_id);
}

static void assert_workers_match_main_thread(void)
{
    int ids[16];
    WAIT_UNTIL(find_workers(ids, COUNT_OF(ids)));
    for (int i = find_workers(ids, COUNT_OF(ids)); i--;) {
        ck_assert_int_eq(sched_getscheduler(ids[i]), sched_getscheduler(getpid()));
        ck_assert_int_eq(read_nice(ids[i]), read_nice(getpid()));
    }
}

static void upload_at_low_priority(void *uses_policy)
{
    ASSERT_SUCCESS(uses_policy ? sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){0})
                               : setpriority(PRIO_PROCESS, 0, read_nice(0) + 1));
    ASSERT_FALSE(is_upload_staged(SIZE));
}

TEST_LOOP(a_thread_with_its_own_priority_uses_no_workers, 0, 2)
{
    ASSERT_SUCCESS(cudaMalloc(&device, SIZE));
    run_in_thread(upload_at_low_priority, _i ? &device : NULL);
    ASSERT_TRUE(is_upload_staged(SIZE));
    assert_workers_match_main_thread();
    run_in_thread(upload_at_low_priority, _i ? &device : NULL);
}

TEST(workers_follow_a_change_of_the_main_thread)
{
    allocate_device_and_ring();
    ASSERT_SUCCESS(setpriority(PRIO_PROCESS, 0, read_nice(0) + 1));
    ASSERT_TRUE(is_upload_staged(SIZE));
    assert_workers_match_main_thread();
}

static int mock_policy = -1;

int sched_getscheduler(pid_t pid)
{
    return mock_policy < 0 ? (int)syscall(SYS_sched_getscheduler, pid) : mock_policy;
}

TEST(a_real_time_process_uses_no_workers)
{
    mock_policy = SCHED_FIFO;
    ASSERT_SUCCESS(cudaMalloc(&device, SIZE));
    ASSERT_FALSE(is_upload_staged(SIZE));
}

static void upload_on_one_cpu(void *unused)
{
    (void)unused;
    cpu_set_t one = {0};
    CPU_SET(sched_getcpu(), &one);
    ASSERT_SUCCESS(sched_setaffinity(0, sizeof one, &one));
    is_upload_staged(SIZE);
}

TEST(workers_do_not_inherit_a_thread_affinity)
{
    int ids[16];
    cpu_set_t expected, actual;
    mock_cpu_count = 0;
    ASSERT_SUCCESS(sched_getaffinity(0, sizeof expected, &expected) || cudaMalloc(&device, SIZE));
    run_in_thread(upload_on_one_cpu, NULL);
    WAIT_UNTIL(driver_copy_count || find_workers(ids, COUNT_OF(ids)));
    for (int i = find_workers(ids, COUNT_OF(ids)); i--;)
        WAIT_UNTIL(!sched_getaffinity(ids[i], sizeof actual, &actual) &&
                   CPU_EQUAL(&actual, &expected));
}
