/* Splits a row's arguments: an optional TRAITS(...), followed by up to twelve parameter tuples. */
#pragma once

/* EACH(macro, (a, b), (c, d)) expands to macro(a, b), macro(c, d). It skips the traits. */
#define EACH(macro, ...) EACH_TUPLE(macro, TUPLES_OF(__VA_ARGS__))

/* The contents of TRAITS(...), or nothing. */
#define TRAITS_OF(...) SELECT(TRAITS_OF_, __VA_ARGS__)(__VA_ARGS__, )
#define TUPLES_OF(...) SELECT(TUPLES_OF_, __VA_ARGS__)(__VA_ARGS__)

/* The same arguments with one more trait. */
#define ADD_TRAIT(trait, ...) TRAITS(trait, TRAITS_OF(__VA_ARGS__)), TUPLES_OF(__VA_ARGS__)

#define UNPACK(...) __VA_ARGS__

/* SELECT appends TUPLE to prefix if the first argument is parenthesized, and otherwise TRAITS. */
#define SELECT(prefix, ...) SELECT_BY_FIRST(prefix, __VA_ARGS__, )
#define SELECT_BY_FIRST(prefix, first, ...) SELECT_PROBED(prefix, TUPLE_PROBE first, TRAITS, )
#define SELECT_PROBED(...) SELECT_PASTE(__VA_ARGS__)
#define SELECT_PASTE(prefix, probed, suffix, ...) prefix##suffix
#define TUPLE_PROBE(...) ~, TUPLE

#define TRAITS_OF_TUPLE(...)
#define TRAITS_OF_TRAITS(first, ...) UNPACK_##first
#define UNPACK_TRAITS(...) __VA_ARGS__
#define TUPLES_OF_TUPLE(...) __VA_ARGS__
#define TUPLES_OF_TRAITS(first, ...) __VA_ARGS__

#define EACH_TUPLE(macro, ...) \
    EACH_PICK(__VA_ARGS__, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)(macro, __VA_ARGS__)
#define EACH_PICK(a, b, c, d, e, f, g, h, i, j, k, l, count, ...) EACH_##count

#define EACH_1(macro, tuple) macro tuple
#define EACH_2(macro, tuple, ...) macro tuple, EACH_1(macro, __VA_ARGS__)
#define EACH_3(macro, tuple, ...) macro tuple, EACH_2(macro, __VA_ARGS__)
#define EACH_4(macro, tuple, ...) macro tuple, EACH_3(macro, __VA_ARGS__)
#define EACH_5(macro, tuple, ...) macro tuple, EACH_4(macro, __VA_ARGS__)
#define EACH_6(macro, tuple, ...) macro tuple, EACH_5(macro, __VA_ARGS__)
#define EACH_7(macro, tuple, ...) macro tuple, EACH_6(macro, __VA_ARGS__)
#define EACH_8(macro, tuple, ...) macro tuple, EACH_7(macro, __VA_ARGS__)
#define EACH_9(macro, tuple, ...) macro tuple, EACH_8(macro, __VA_ARGS__)
#define EACH_10(macro, tuple, ...) macro tuple, EACH_9(macro, __VA_ARGS__)
#define EACH_11(macro, tuple, ...) macro tuple, EACH_10(macro, __VA_ARGS__)
#define EACH_12(macro, tuple, ...) macro tuple, EACH_11(macro, __VA_ARGS__)
