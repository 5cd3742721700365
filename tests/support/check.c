#include "support/check.h"

#include <stdio.h>
#include <string.h>

static char context[512];

void check_context(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(context, sizeof context, format, arguments);
    va_end(arguments);
}

static void fail_at(check_site site) {
    print_error("at %s:%d, in %s\n", site.file, site.line, context);
    _fail(site.file, site.line);
}

void check_that(bool condition, check_site site) {
    if (!condition) {
        print_error("not true: %s\n", site.text);
        fail_at(site);
    }
}

void check_between(double actual, double low, double high, check_site site) {
    if (!(actual >= low && actual <= high)) {
        print_error("%s is %.12g, outside %.12g to %.12g\n", site.text, actual, low, high);
        fail_at(site);
    }
}

void check_near(double actual, double expected, double tolerance, check_site site) {
    if (!(fabs(actual - expected) <= tolerance)) {
        print_error("%s is %.12g, not %.12g within %.3g\n", site.text, actual, expected, tolerance);
        fail_at(site);
    }
}

void check_vec_near(dvec actual, dvec expected, double tolerance, check_site site) {
    const dvec error = dsub(actual, expected);
    if (!(fabs(error.x) <= tolerance && fabs(error.y) <= tolerance && fabs(error.z) <= tolerance)) {
        print_error("%s is (%.9g, %.9g, %.9g), not (%.9g, %.9g, %.9g) within %.3g\n", site.text,
                    actual.x, actual.y, actual.z, expected.x, expected.y, expected.z, tolerance);
        fail_at(site);
    }
}

void check_error(const fh_error *error, fh_status status, const char *text, check_site site) {
    const bool has_message = error->message[0] != '\0';
    if (error->status != status || has_message != (status != FH_OK) ||
        strstr(error->message, text) == NULL) {
        print_error("%s is %d, \"%s\", not %d with \"%s\"\n", site.text, (int)error->status,
                    error->message, (int)status, text);
        fail_at(site);
    }
}
