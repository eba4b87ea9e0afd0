/* The parts from which a front end builds its rows and its observed functions.
 *
 * A parameter is (type, name), or (type, name, the type to cast it to for the driver). */
#pragma once

#include "observe/each.h"
#include "observe/event/trait_macros.h"
#include "observe/observe.h"

/* A role replaces a parameter's parentheses, as in FLAGS(unsigned, flags). */
#define FLAGS(...) WITH_ROLE(ROLE_FLAGS, __VA_ARGS__, TYPE_OF(__VA_ARGS__), )
#define ORDINAL(...) WITH_ROLE(ROLE_ORDINAL, __VA_ARGS__, TYPE_OF(__VA_ARGS__), )
#define SYMBOL(...) WITH_ROLE(ROLE_SYMBOL, __VA_ARGS__, TYPE_OF(__VA_ARGS__), )
#define BUFFER(...) WITH_ROLE(ROLE_BUFFER, __VA_ARGS__, TYPE_OF(__VA_ARGS__), )
#define WITH_ROLE(role, ...) ROLE_TUPLE(role, __VA_ARGS__)
#define ROLE_TUPLE(role, type, name, cast, ...) (type, name, cast, role)

#define TYPE_OF(type, ...) type
#define NAME_OF(type, name, ...) name
#define FOURTH_OF(a, b, c, d, ...) d

#define ARGUMENT(...) NAME_OF(__VA_ARGS__, )
#define DECLARATION(...) TYPE_OF(__VA_ARGS__) ARGUMENT(__VA_ARGS__)
#define PARAMETER_SHAPE(...) SHAPE(ARGUMENT(__VA_ARGS__))
#define PARAMETER_ROLE(...)                    \
    _Generic((ARGUMENT(__VA_ARGS__)), CUstream \
             : ROLE_STREAM, default            \
             : FOURTH_OF(__VA_ARGS__, ROLE_NONE, ROLE_NONE, ))

/* Expands to: the export's parameter list; its observed variant's parameter list and argument list;
 * and the traits, shapes, roles and argument addresses that OBSERVE takes. */
#define PARAMETERS(...)                                                                       \
    (EACH(DECLARATION, __VA_ARGS__)), (EACH(DECLARATION, __VA_ARGS__), const void *caller),   \
        (EACH(ARGUMENT, __VA_ARGS__), __builtin_return_address(0)), (TRAITS_OF(__VA_ARGS__)), \
        (EACH(PARAMETER_SHAPE, __VA_ARGS__)), (EACH(PARAMETER_ROLE, __VA_ARGS__)),            \
        ((const void *[]){EACH(&ARGUMENT, __VA_ARGS__)})
#define NO_PARAMETERS(traits) \
    (void), (const void *caller), (__builtin_return_address(0)), (TRAITS_OF(traits)), (0), (0), NULL

#define COLD_NOINLINE __attribute__((cold, noinline))

/* Runs statement, unless a failure is injected, and reports the call to the observers. prototype is
 * "NAME\0TYPE(PARAMETERS)". `caller` must be in scope. */
#define OBSERVE(api, statement, result, result_shape, returns_status, prototype, traits, shapes,   \
                roles, addresses)                                                                  \
    __extension__ static const struct signature this_signature = {                                 \
        returns_status, result_shape, {UNPACK shapes}, {UNPACK roles}, {prototype}};               \
    const struct call_traits this_traits = {.front_end = api, UNPACK traits};                      \
    const void *const *these_arguments = addresses;                                                \
    struct call this_call;                                                                         \
    if (observe_begin(&this_call, &this_signature, &this_traits, these_arguments, result, caller)) \
        statement;                                                                                 \
    observe_end(&this_call)
