/* Units and array macros for all test programs. */
#pragma once

enum { KIB = 1 << 10, MIB = 1 << 20 };

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Declares `item` as a pointer to each element of `array` in turn. */
#define FOR_EACH(item, array) \
    for (__typeof__(&*(array)) item = (array); item < (array) + COUNT_OF(array); item++)
