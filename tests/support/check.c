#include "support/check.h"

void check_between(double actual, double low, double high, check_site site) {
    if (!(actual >= low && actual <= high)) {
        print_error("%s is %.12g, outside %.12g to %.12g\n", site.text, actual, low, high);
        _fail(site.file, site.line);
    }
}

void check_near(double actual, double expected, double tolerance, check_site site) {
    if (!(fabs(actual - expected) <= tolerance)) {
        print_error("%s is %.12g, not %.12g within %.3g\n", site.text, actual, expected, tolerance);
        _fail(site.file, site.line);
    }
}

void check_vec_near(dvec actual, dvec expected, double tolerance, check_site site) {
    const dvec error = dsub(actual, expected);
    if (!(fabs(error.x) <= tolerance && fabs(error.y) <= tolerance && fabs(error.z) <= tolerance)) {
        print_error("%s is (%.9g, %.9g, %.9g), not (%.9g, %.9g, %.9g) within %.3g\n", site.text,
                    actual.x, actual.y, actual.z, expected.x, expected.y, expected.z, tolerance);
        _fail(site.file, site.line);
    }
}
