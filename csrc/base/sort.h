// Radix sort of 64-bit words, ascending. To sort items, pack `key << 32 | index`: ties then keep
// their order. Only the bits that differ cost time. `scratch` holds `count` words, below 2^32.
#pragma once

#include "ponor.h"

void pn_sort(uint64_t *words, uint64_t *scratch, int64_t count);

/// The same for arrays of any length: it uses the run's threads and can be cancelled.
ponor_status pn_sort_parallel(const ponor_run *run, uint64_t *words, uint64_t *scratch,
                              int64_t count);
