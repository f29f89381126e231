#include "sandbox/limits/budget.h"
#include "platform/system.h"
#include <stdatomic.h>
#include <stdlib.h>

struct carom_budget {
    carom_allocator allocator;
    size_t limit;
    atomic_size_t used; ///< Bytes, and one more until it is released.
    atomic_bool refused;
};

static void give_back(carom_budget *budget, size_t bytes) {
    if (atomic_fetch_sub(&budget->used, bytes) == bytes) free(budget);
}

static void *resize(void *context, void *block, size_t size) {
    carom_budget *budget = context;
    size_t held = carom_allocation_size(block);
    if (size == 0) {
        free(block);
        give_back(budget, held);
        return NULL;
    }
    if (size > held && (size > budget->limit || budget->used - held > budget->limit - size)) {
        budget->refused = true;
        return NULL;
    }
    void *moved = realloc(block, size);
    if (moved) budget->used += carom_allocation_size(moved) - held;
    return moved;
}

carom_budget *carom_budget_create(size_t limit) {
    carom_budget *budget = malloc(sizeof *budget);
    if (budget) *budget = (carom_budget){{resize, budget}, limit, .used = 1};
    return budget;
}

void carom_budget_release(carom_budget *budget) {
    if (budget) give_back(budget, 1);
}

const carom_allocator *carom_budget_allocator(const carom_budget *budget) {
    return &budget->allocator;
}

size_t carom_budget_used(const carom_budget *budget) {
    return budget->used;
}

bool carom_budget_refused(const carom_budget *budget) {
    return budget->refused;
}
