/* Every figure goes into a table, which is printed and, on request, written as CSV. One table is
 * open at a time. A column appears with its first cell, so a skipped peer leaves no gap. */
#ifndef BENCH_TABLE_H
#define BENCH_TABLE_H

void tables_open_csv(const char *path);
void tables_close_csv(void);

/* id names the table in the CSV; corner heads the column of row names. */
void table_begin(const char *id, const char *title, const char *corner);
void table_row(const char *name);
__attribute__((format(printf, 2, 3))) void table_cell(const char *column, const char *format, ...);
/* Three significant digits, or all those before the point. */
void table_number(const char *column, double value);
void table_end(void);

#endif
