/* Runs statement with cancellation disabled: a cancelled thread would never release its locks. */
#pragma once

#include <pthread.h>

#define WITHOUT_CANCELLATION(statement)                                \
    do {                                                               \
        int cancel_state;                                              \
        pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state); \
        statement;                                                     \
        pthread_setcancelstate(cancel_state, &cancel_state);           \
    } while (0)
