#include "harness/table.h"

#include "harness/memory.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define MAX_ROWS 80
#define MAX_COLUMNS 16
#define MAX_CELL 96

/* Row 0 holds the headings, and column 0 the names of the rows. */
static struct {
    const char *id, *title;
    char cells[MAX_ROWS][MAX_COLUMNS][MAX_CELL];
    size_t rows, columns;
} table;

static FILE *csv;

void tables_open_csv(const char *path) {
    csv = fopen(path, "w");
    if (!csv) {
        fail(path, strerror(errno));
    }
    fputs("table,row,column,value\n", csv);
}

void tables_close_csv(void) {
    if (csv && fclose(csv) != 0) {
        fail("writing the CSV", strerror(errno));
    }
}

void table_begin(const char *id, const char *title, const char *corner) {
    memset(&table, 0, sizeof table);
    table.id = id;
    table.title = title;
    table.columns = 1;
    table_row(corner);
}

void table_row(const char *name) {
    if (table.rows == MAX_ROWS) {
        fail(table.id, "too many rows");
    }
    snprintf(table.cells[table.rows++][0], MAX_CELL, "%s", name);
}

static size_t find_column(const char *heading) {
    for (size_t column = 1; column < table.columns; column++) {
        if (strcmp(table.cells[0][column], heading) == 0) {
            return column;
        }
    }
    if (table.columns == MAX_COLUMNS) {
        fail(table.id, "too many columns");
    }
    snprintf(table.cells[0][table.columns], MAX_CELL, "%s", heading);
    return table.columns++;
}

void table_cell(const char *column, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(table.cells[table.rows - 1][find_column(column)], MAX_CELL, format, arguments);
    va_end(arguments);
}

void table_number(const char *column, double value) {
    table_cell(column, "%.*f", (value < 99.95) + (value < 9.995) + (value < 0.0995), value);
}

static int column_width(size_t column) {
    size_t width = 0;
    for (size_t row = 0; row < table.rows; row++) {
        const size_t length = strlen(table.cells[row][column]);
        width = length > width ? length : width;
    }
    return (int)width;
}

static void print_row(size_t row) {
    printf("  %-*s", column_width(0), table.cells[row][0]);
    for (size_t column = 1; column < table.columns; column++) {
        printf("  %*s", column_width(column), table.cells[row][column]);
    }
    putchar('\n');
}

static void write_field(const char *text, char after) {
    fputc('"', csv);
    for (; *text; text++) {
        if (*text == '"') {
            fputc('"', csv);
        }
        fputc(*text, csv);
    }
    fprintf(csv, "\"%c", after);
}

static void write_row(size_t row) {
    for (size_t column = 0; column < table.columns; column++) {
        write_field(table.id, ',');
        write_field(table.cells[row][0], ',');
        write_field(table.cells[0][column], ',');
        write_field(table.cells[row][column], '\n');
    }
}

void table_end(void) {
    if (table.rows == 1) {
        return;
    }
    printf("\n%s\n", table.title);
    for (size_t row = 0; row < table.rows; row++) {
        print_row(row);
        if (csv && row > 0) {
            write_row(row);
        }
    }
    fflush(stdout);
}
