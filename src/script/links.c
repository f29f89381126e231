// The pairing heap: every node comes before its children, which are a list.
#include "script/links.h"

/// Makes the greater of two roots the first child of the lesser.
static carom_heap *join(carom_heap *a, carom_heap *b) {
    if (!a || !b) return a ? a : b;
    bool a_first = a->key < b->key || (a->key == b->key && a->serial < b->serial);
    carom_heap *parent = a_first ? a : b, *child = a_first ? b : a;
    child->previous = parent;
    child->next = parent->child;
    if (parent->child) parent->child->previous = child;
    parent->child = child;
    return parent;
}

/// Takes the first node off a list.
static carom_heap *take(carom_heap **list) {
    carom_heap *first = *list;
    if (!first) return NULL;
    *list = first->next;
    first->next = first->previous = NULL;
    return first;
}

/// Joins siblings two by two and then from the last pair back, which keeps the heap shallow.
static carom_heap *join_all(carom_heap *siblings) {
    carom_heap *pairs = NULL, *root = NULL;
    while (siblings) {
        carom_heap *first = take(&siblings);
        carom_heap *pair = join(first, take(&siblings));
        pair->next = pairs;
        pairs = pair;
    }
    while (pairs) root = join(root, take(&pairs));
    return root;
}

carom_heap *carom_heap_add(carom_heap *root, carom_heap *node) {
    node->child = node->next = node->previous = NULL;
    return join(root, node);
}

carom_heap *carom_heap_remove(carom_heap *root, carom_heap *node) {
    carom_heap *children = join_all(node->child);
    if (node == root) return children;
    if (node->previous->child == node)
        node->previous->child = node->next;
    else
        node->previous->next = node->next;
    if (node->next) node->next->previous = node->previous;
    return join(root, children);
}
