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

/// Stands between passes that are too tight to poll, each over `items`.
static inline ponor_status pn_poll_if_many(const ponor_run *run, int64_t items) {
    return items >= 1 << 16 && pn_cancelled(run) ? PONOR_CANCELLED : PONOR_OK;
}
