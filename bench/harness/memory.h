/* The benchmark has nothing to recover to: a failure ends it with a message. */
#ifndef BENCH_MEMORY_H
#define BENCH_MEMORY_H

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define ALLOCATE(type, count) ((type *)allocate_zeroed(count, sizeof(type)))

_Noreturn void fail(const char *what, const char *why);
void *allocate_zeroed(size_t count, size_t size);

#endif
