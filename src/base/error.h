/* Filling the caller's fh_error, which may be NULL. */
#ifndef FH_BASE_ERROR_H
#define FH_BASE_ERROR_H

#include "base/platform.h"

#include <foothold/base.h>

void fh_set_error(fh_error *error, fh_status status, const char *format, ...) FH_PRINTF(3, 4);

/* For `return FH_FAIL(error, status, format, ...)`. A macro, so that analysers see the false. */
#define FH_FAIL(...) (fh_set_error(__VA_ARGS__), false)

/* Clears the error and returns true. */
bool fh_succeed(fh_error *error);

bool fh_check_up(fh_up up, fh_error *error);

#endif
