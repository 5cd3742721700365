/* cmocka, and assertions on floats that never let a NaN pass. */
#ifndef TESTS_SUPPORT_CHECK_H
#define TESTS_SUPPORT_CHECK_H

#include "support/vec.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Defines a test that needs no cmocka state: TEST(name) { ... } */
#define TEST(name)                   \
    static void name##_body(void);   \
    static void name(void **state) { \
        (void)state;                 \
        check_context("%s", #name);  \
        name##_body();               \
    }                                \
    static void name##_body(void)

typedef struct check_site {
    const char *text, *file;
    int line;
} check_site;

#define CHECK_SITE(text) ((check_site){text, __FILE__, __LINE__})

#define assert_that(condition) check_that(condition, CHECK_SITE(#condition))
#define assert_near(actual, expected, tolerance) \
    check_near(actual, expected, tolerance, CHECK_SITE(#actual))
#define assert_between(actual, low, high) check_between(actual, low, high, CHECK_SITE(#actual))
#define assert_at_most(actual, high) check_between(actual, -INFINITY, high, CHECK_SITE(#actual))
#define assert_at_least(actual, low) check_between(actual, low, INFINITY, CHECK_SITE(#actual))
/* actual is an fh_vec3 and expected a dvec; the tolerance holds for each component. */
#define assert_vec_near(actual, expected, tolerance) \
    check_vec_near(widen(actual), expected, tolerance, CHECK_SITE(#actual))
#define assert_unit(vector) \
    check_near(dlength(widen(vector)), 1, ulps(2, 1), CHECK_SITE("length of " #vector))
/* error is an fh_error, whose message must hold the text. */
#define assert_error(error, status, text) check_error(&(error), status, text, CHECK_SITE(#error))

/* Says what is being tried, for the assertions above to print if they fail. Not for threads. */
void check_context(const char *format, ...);

void check_that(bool condition, check_site site);
void check_error(const fh_error *error, fh_status status, const char *text, check_site site);
void check_between(double actual, double low, double high, check_site site);
void check_near(double actual, double expected, double tolerance, check_site site);
void check_vec_near(dvec actual, dvec expected, double tolerance, check_site site);

/* At least count steps between floats of this magnitude, and under twice that. */
static inline double ulps(double count, double magnitude) {
    return count * (double)FLT_EPSILON * fabs(magnitude);
}

#endif
