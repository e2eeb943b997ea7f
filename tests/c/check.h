// What the C tests share. A failed check prints its place and ends the test.
#pragma once

#include "ponor.h"

#define CHECK(condition) ((condition) ? (void)0 : check_failed(#condition, __FILE__, __LINE__))
#define CHECK_OK(call) CHECK((call) == PONOR_OK)

_Noreturn void check_failed(const char *condition, const char *file, int line);

/// An allocator that counts, and that can fail once.
typedef struct counting_allocator {
    ponor_allocator allocator;
    volatile int64_t calls, live;
    int64_t failing_call; ///< -1 for none
} counting_allocator;

/// Resets `counter` and returns a run that allocates through it.
ponor_run counting_run(counting_allocator *counter, int threads);

/// A whole use of the API under `run`, which frees all that it creates.
typedef ponor_status scenario(void *context, const ponor_run *run);

/// Fails each allocation in turn, on 1 and on 2 threads: the scenario must report
/// PONOR_OUT_OF_MEMORY and leak nothing. It must allocate at least once.
void check_allocation_failures(scenario *use, void *context);

/// With the cancel flag set, the scenario must report PONOR_CANCELLED and leak nothing.
void check_cancellation(scenario *use, void *context);

/// The scenario must write the same `bytes` to `output` on each instruction set and thread count.
void check_same_everywhere(scenario *use, void *context, void *output, size_t bytes);
