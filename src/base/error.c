#include "base/core.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#if defined(FH_ASSERTIONS)
_Noreturn void fh_assertion_failed(const char *condition, const char *file, int32_t line) {
    (void)fprintf(stderr, "%s:%d: assertion failed: %s\n", file, (int)line, condition);
    abort();
}
#endif

void fh_set_error(fh_error *error, fh_status status, const char *format, ...) {
    if (error == NULL) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    error->status = status;
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

bool fh_succeed(fh_error *error) {
    if (error != NULL) {
        error->status = FH_OK;
        error->message[0] = '\0';
    }
    return true;
}

bool fh_check_up(fh_up up, fh_error *error) {
    return up == FH_UP_Y || up == FH_UP_Z ||
           FH_FAIL(error, FH_ERROR_ARGUMENT, "up is %d: use FH_UP_Y or FH_UP_Z", (int)up);
}
