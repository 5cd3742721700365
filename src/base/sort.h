/* Sorting an array, and keeping the first k of any number of items in one, without allocating.
 *
 * For the first k, items are appended while they fit. A full array becomes a binary heap whose root
 * is the item that comes last, so n items cost n log n at worst. Everything is inline, so that each
 * user's order and item size become constants. `spare` is always scratch memory for one item. */
#ifndef FH_BASE_SORT_H
#define FH_BASE_SORT_H

#include "base/platform.h"

#include <string.h>

/* Up to this many items are sorted faster by insertion than by a heap. */
#define FH_INSERTION_SORT_LIMIT 32

typedef struct fh_order {
    size_t size; /* of an item, in bytes */
    bool (*comes_before)(const void *a, const void *b, const void *context);
    const void *context;
} fh_order;

FH_INLINE void *fh_item_at(fh_order order, void *items, size_t index) {
    return (char *)items + index * order.size;
}

/* Every item is copied by this. Either end may be a local of the caller's, which GCC can misalign
 * if it is large enough for a vector move: see fh_forget_alignment. */
FH_INLINE void fh_copy_item(fh_order order, void *to, const void *from) {
    if (order.size < 16) {
        memcpy(to, from, order.size);
    } else {
        memcpy(fh_forget_alignment(to), fh_forget_alignment((void *)from), order.size);
    }
}

/* Fills the hole at an index of the heap with a copy of *item, after moving the hole down past
 * every child that comes later than the item. */
FH_INLINE void fh_sift_down(fh_order order, void *heap, size_t count, size_t hole,
                            const void *item) {
    FH_ASSERT(hole < count);
    for (size_t child = 2 * hole + 1; child < count; child = 2 * hole + 1) {
        child += child + 1 < count &&
                 order.comes_before(fh_item_at(order, heap, child),
                                    fh_item_at(order, heap, child + 1), order.context);
        if (!order.comes_before(item, fh_item_at(order, heap, child), order.context)) {
            break;
        }
        fh_copy_item(order, fh_item_at(order, heap, hole), fh_item_at(order, heap, child));
        hole = child;
    }
    fh_copy_item(order, fh_item_at(order, heap, hole), item);
}

FH_INLINE void fh_make_heap(fh_order order, void *items, size_t count, void *spare) {
    for (size_t parent = count / 2; parent-- > 0;) {
        fh_copy_item(order, spare, fh_item_at(order, items, parent));
        fh_sift_down(order, items, count, parent, spare);
    }
}

FH_INLINE void fh_sort_by_heap(fh_order order, void *items, size_t count, void *spare) {
    fh_make_heap(order, items, count, spare);
    while (count-- > 1) {
        fh_copy_item(order, spare, fh_item_at(order, items, count));
        fh_copy_item(order, fh_item_at(order, items, count), items);
        fh_sift_down(order, items, count, 0, spare);
    }
}

FH_INLINE void fh_sort_by_insertion(fh_order order, void *items, size_t count, void *spare) {
    for (size_t next = 1; next < count; next++) {
        size_t hole = next;
        fh_copy_item(order, spare, fh_item_at(order, items, next));
        while (hole > 0 &&
               order.comes_before(spare, fh_item_at(order, items, hole - 1), order.context)) {
            fh_copy_item(order, fh_item_at(order, items, hole), fh_item_at(order, items, hole - 1));
            hole--;
        }
        fh_copy_item(order, fh_item_at(order, items, hole), spare);
    }
}

/* Not stable: items that tie may end in either order. */
FH_INLINE void fh_sort(fh_order order, void *items, size_t count, void *spare) {
    if (count <= FH_INSERTION_SORT_LIMIT) {
        fh_sort_by_insertion(order, items, count, spare);
    } else {
        fh_sort_by_heap(order, items, count, spare);
    }
}

/* Offers one more item, after `offered` others, to an array that keeps the first `capacity` in the
 * order. What it keeps is not sorted: call fh_sort after the last offer. */
FH_INLINE void fh_top_k_offer(fh_order order, void *items, size_t capacity, size_t offered,
                              const void *item, void *spare) {
    if (offered < capacity) {
        fh_copy_item(order, fh_item_at(order, items, offered), item);
        return;
    }
    if (offered == capacity) {
        fh_make_heap(order, items, capacity, spare);
    }
    if (capacity > 0 && order.comes_before(item, items, order.context)) {
        fh_sift_down(order, items, capacity, 0, item);
    }
}

#endif
