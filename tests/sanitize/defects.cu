/* Small programs with one defect each: "defects NAME" has it, and "defects NAME fixed" does not.
   reports.py reads the CASE lines, and the marks on the lines that a report must name. */
#include "cases.h"

#include <cooperative_groups.h>
#include <cuda.h>
#include <mma.h>

#include "races.h"
#include "stream_races.h"
#include "uninitialized.h"

/* Correct programs, whose two versions are the same. */
#include "idioms.h"

int main(int argument_count, char **arguments)
{
    for (const test_case *entry = first_case; argument_count > 1 && entry; entry = entry->next)
        if (strcmp(entry->name, arguments[1]) == 0) {
            entry->run(argument_count > 2);
            ASSERT_SUCCESS(cudaGetLastError());
            ASSERT_SUCCESS(cudaDeviceSynchronize());
            return 0;
        }
    return 2;
}
