#include "bvh/sap/packed_tree.h"

bool carom_packed_tree_finish(carom_packed_tree *tree, const carom_allocator *allocator) {
    size_t start = 0;
    for (tree->top = 0;; tree->top++) {
        tree->starts[tree->top] = (uint32_t)start;
        while (tree->boxes.count == start || tree->boxes.count % CAROM_FANOUT != 0)
            if (!CAROM_APPEND(allocator, &tree->boxes, carom_box_empty())) return false;
        size_t end = tree->boxes.count;
        if (end - start == CAROM_FANOUT) return true;
        for (; start < end; start += CAROM_FANOUT) {
            carom_box box = carom_box_empty();
            for (size_t i = 0; i < CAROM_FANOUT; i++)
                box = carom_box_union(box, tree->boxes.items[start + i]);
            if (!CAROM_APPEND(allocator, &tree->boxes, box)) return false;
        }
    }
}

void carom_packed_tree_query(const carom_packed_tree *tree, carom_box box,
                             void (*visit)(void *context, uint32_t leaf), void *context) {
    struct {
        int level; ///< Of its children.
        uint32_t place;
    } stack[CAROM_MOST_LEVELS * CAROM_FANOUT];
    stack[0].level = tree->top;
    stack[0].place = 0;
    for (size_t count = 1; count > 0;) {
        int level = stack[--count].level;
        if (level < 0) {
            visit(context, stack[count].place);
            continue;
        }
        uint32_t first = stack[count].place * CAROM_FANOUT;
        const carom_box *children = tree->boxes.items + tree->starts[level] + first;
        for (uint32_t i = 0; i < CAROM_FANOUT; i++) {
            stack[count].level = level - 1;
            stack[count].place = first + i;
            count += carom_boxes_touch(children[i], box);
        }
    }
}
