/* Keeping the first few of any number of items, in order, in an array and without allocating.
 *
 * Items are appended while they fit. A full array becomes a heap with the last in order on top, so
 * n items cost n log n at worst. Inline, so that each user's order and size become constants. */
#ifndef FH_BASE_SORT_H
#define FH_BASE_SORT_H

#include "base/platform.h"

#include <string.h>

/* Up to this many are sorted faster by insertion than by a heap. */
#define FH_FEW_ITEMS 32

typedef struct fh_order {
    size_t size; /* of an item */
    bool (*comes_before)(const void *a, const void *b, const void *context);
    const void *context;
} fh_order;

FH_INLINE void *fh_item_at(fh_order order, void *items, size_t place) {
    return (char *)items + place * order.size;
}

/* Puts a copy of *item at the heap's place, or below it. */
FH_INLINE void fh_sink(fh_order order, void *heap, size_t count, size_t place, const void *item) {
    for (size_t child = 2 * place + 1; child < count; child = 2 * place + 1) {
        child += child + 1 < count &&
                 order.comes_before(fh_item_at(order, heap, child),
                                    fh_item_at(order, heap, child + 1), order.context);
        if (!order.comes_before(item, fh_item_at(order, heap, child), order.context)) {
            break;
        }
        memcpy(fh_item_at(order, heap, place), fh_item_at(order, heap, child), order.size);
        place = child;
    }
    memcpy(fh_item_at(order, heap, place), item, order.size);
}

FH_INLINE void fh_make_heap(fh_order order, void *items, size_t count, void *spare) {
    for (size_t place = count / 2; place-- > 0;) {
        memcpy(spare, fh_item_at(order, items, place), order.size);
        fh_sink(order, items, count, place, spare);
    }
}

FH_INLINE void fh_sort_by_heap(fh_order order, void *items, size_t count, void *spare) {
    fh_make_heap(order, items, count, spare);
    while (count-- > 1) {
        memcpy(spare, fh_item_at(order, items, count), order.size);
        memcpy(fh_item_at(order, items, count), items, order.size);
        fh_sink(order, items, count, 0, spare);
    }
}

FH_INLINE void fh_sort_by_insertion(fh_order order, void *items, size_t count, void *spare) {
    for (size_t next = 1; next < count; next++) {
        size_t place = next;
        memcpy(spare, fh_item_at(order, items, next), order.size);
        while (place > 0 &&
               order.comes_before(spare, fh_item_at(order, items, place - 1), order.context)) {
            memcpy(fh_item_at(order, items, place), fh_item_at(order, items, place - 1),
                   order.size);
            place--;
        }
        memcpy(fh_item_at(order, items, place), spare, order.size);
    }
}

/* spare is room for one item. */
FH_INLINE void fh_sort(fh_order order, void *items, size_t count, void *spare) {
    if (count <= FH_FEW_ITEMS) {
        fh_sort_by_insertion(order, items, count, spare);
    } else {
        fh_sort_by_heap(order, items, count, spare);
    }
}

/* Offers one more item, after `offered` others. Sort what was kept at the end. */
FH_INLINE void fh_top_k_offer(fh_order order, void *items, size_t capacity, size_t offered,
                              const void *item, void *spare) {
    if (offered < capacity) {
        memcpy(fh_item_at(order, items, offered), item, order.size);
        return;
    }
    if (offered == capacity) {
        fh_make_heap(order, items, capacity, spare);
    }
    if (capacity > 0 && order.comes_before(item, items, order.context)) {
        fh_sink(order, items, capacity, 0, item);
    }
}

#endif
