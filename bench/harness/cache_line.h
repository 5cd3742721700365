/* The limit that the machine sets on any query. */
#ifndef BENCH_CACHE_LINE_H
#define BENCH_CACHE_LINE_H

#include <stddef.h>

/* Adds two cells to the open row: the ns to read one random cache line from this much memory, when
 * reads may overlap, as in a batch, and when each must wait for the last. */
void report_cache_line(size_t bytes);

#endif
