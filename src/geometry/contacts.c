/* Contacts are appended while they fit. Once the array is full it becomes a heap with the last in
 * order on top, so that n contacts cost n log n at worst. */
#include "geometry/contacts.h"

/* Up to this many are sorted faster by insertion than by a heap. */
#define FEW 24

static bool comes_before(const fh_contact *a, const fh_contact *b) {
    if (a->depth != b->depth) {
        return a->depth > b->depth;
    }
    return a->collider != b->collider ? a->collider < b->collider : a->triangle < b->triangle;
}

/* Puts contact at the heap's place, or below it. */
static void sink(fh_contact *heap, size_t count, size_t place, fh_contact contact) {
    for (size_t child = 2 * place + 1; child < count; child = 2 * place + 1) {
        child += child + 1 < count && comes_before(&heap[child], &heap[child + 1]);
        if (!comes_before(&contact, &heap[child])) {
            break;
        }
        heap[place] = heap[child];
        place = child;
    }
    heap[place] = contact;
}

static void make_heap(fh_contact *contacts, size_t count) {
    for (size_t place = count / 2; place-- > 0;) {
        sink(contacts, count, place, contacts[place]);
    }
}

static void sort_by_heap(fh_contact *contacts, size_t count) {
    make_heap(contacts, count);
    while (count-- > 1) {
        const fh_contact moved = contacts[count];
        contacts[count] = contacts[0];
        sink(contacts, count, 0, moved);
    }
}

static void sort_by_insertion(fh_contact *contacts, size_t count) {
    for (size_t next = 1; next < count; next++) {
        const fh_contact moved = contacts[next];
        size_t place = next;
        for (; place > 0 && comes_before(&moved, &contacts[place - 1]); place--) {
            contacts[place] = contacts[place - 1];
        }
        contacts[place] = moved;
    }
}

void fh_contact_list_add(fh_contact_list *list, const fh_contact *contact) {
    const size_t place = list->count++;
    if (place < list->capacity) {
        list->contacts[place] = *contact;
        return;
    }
    if (place == list->capacity) {
        make_heap(list->contacts, list->capacity);
    }
    if (list->capacity > 0 && comes_before(contact, &list->contacts[0])) {
        sink(list->contacts, list->capacity, 0, *contact);
    }
}

size_t fh_contact_list_finish(fh_contact_list *list) {
    const size_t kept = list->count < list->capacity ? list->count : list->capacity;
    if (kept <= FEW) {
        sort_by_insertion(list->contacts, kept);
    } else {
        sort_by_heap(list->contacts, kept);
    }
    return list->count;
}
