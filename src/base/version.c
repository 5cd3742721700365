#include <foothold/base.h>

#define QUOTED(text) #text
#define DOTTED(major, minor, patch) QUOTED(major) "." QUOTED(minor) "." QUOTED(patch)

const char *fh_version(void) {
    return DOTTED(FH_VERSION_MAJOR, FH_VERSION_MINOR, FH_VERSION_PATCH);
}
