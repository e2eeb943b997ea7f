// Cancellation for serial loops whose steps vary in size.
#pragma once

#include "base/parallel.h"

/// Adds `work`, in words or cells, to a tally. Now and then, asks whether the run is cancelled.
static inline bool pn_poll_after(const ponor_run *run, int64_t *tally, int64_t work) {
    *tally += work;
    if (*tally < 1 << 16) {
        return false;
    }
    *tally = 0;
    return pn_cancelled(run);
}
