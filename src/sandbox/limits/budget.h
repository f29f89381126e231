// The memory of a run's worlds and shapes: an allocator that holds them to a limit.
#pragma once
#include "carom/base.h"

typedef struct carom_budget carom_budget;

/// `limit` is in bytes. Returns NULL when out of memory.
carom_budget *carom_budget_create(size_t limit);
/// Accepts NULL. Shapes may outlive their run, so it lasts until its last block is freed.
void carom_budget_release(carom_budget *budget);

const carom_allocator *carom_budget_allocator(const carom_budget *budget);
size_t carom_budget_used(const carom_budget *budget);
/// Whether a request has been over the limit.
bool carom_budget_refused(const carom_budget *budget);
