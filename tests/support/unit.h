/* cmocka, with the headers that it expects before it. */
#ifndef KTOUR_TESTS_UNIT_H
#define KTOUR_TESTS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "ktour.h"

#define TEST(name) static void name(void **state __attribute__((unused)))

/* Fails with the library's own words. Expects an Error named `error` in scope. */
#define assert_ok(call)                                                                            \
    do {                                                                                           \
        if ((call) != KTOUR_OK) {                                                                  \
            fail_msg("%s: %s", #call, error.message);                                              \
            __builtin_trap(); /* analysers cannot see that fail_msg never returns */               \
        }                                                                                          \
    } while (0)

#endif
