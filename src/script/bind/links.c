// The pairing heap: every node comes before its children, which are a list.
#include "script/bind/links.h"

/// Makes the greater of two roots the first child of the lesser.
static carom_pairing *join(carom_pairing *a, carom_pairing *b) {
    if (!a || !b) return a ? a : b;
    bool a_first = a->id < b->id;
    carom_pairing *parent = a_first ? a : b, *child = a_first ? b : a;
    child->previous = parent;
    child->next = parent->child;
    if (parent->child) parent->child->previous = child;
    parent->child = child;
    return parent;
}

/// Takes the first node off a list.
static carom_pairing *take(carom_pairing **list) {
    carom_pairing *first = *list;
    if (!first) return NULL;
    *list = first->next;
    first->next = first->previous = NULL;
    return first;
}

/// Joins siblings two by two and then from the last pair back, which keeps the heap shallow.
static carom_pairing *join_all(carom_pairing *siblings) {
    carom_pairing *pairs = NULL, *root = NULL;
    while (siblings) {
        carom_pairing *first = take(&siblings);
        carom_pairing *pair = join(first, take(&siblings));
        pair->next = pairs;
        pairs = pair;
    }
    while (pairs) root = join(root, take(&pairs));
    return root;
}

carom_pairing *carom_pairing_add(carom_pairing *root, carom_pairing *node) {
    node->child = node->next = node->previous = NULL;
    return join(root, node);
}

carom_pairing *carom_pairing_remove(carom_pairing *root, carom_pairing *node) {
    carom_pairing *children = join_all(node->child);
    if (node == root) return children;
    if (node->previous->child == node)
        node->previous->child = node->next;
    else
        node->previous->next = node->next;
    if (node->next) node->next->previous = node->previous;
    return join(root, children);
}
