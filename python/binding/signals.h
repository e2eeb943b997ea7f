// Lets Python's signal handlers run while the main thread is inside a long call, so that Ctrl-C
// works. The binding includes this after Python.h.
#pragma once

#include <time.h>

#if 0 // CFFI defines this function itself.
// BEGIN DECLARATIONS
extern "Python" void run_signal_handlers(void);
extern unsigned long main_thread;
void poll_signals(void *context);
// END DECLARATIONS
#endif

static void run_signal_handlers(void);
static unsigned long main_thread;

static void poll_signals(void *context) {
    (void)context;
    // Taking the GIL can cost a whole switch interval, so do it ten times a second at most.
    static long long last_tenth;
    struct timespec now;
    if (PyThread_get_thread_ident() != main_thread || !timespec_get(&now, TIME_UTC)) {
        return;
    }
    long long tenth = (long long)now.tv_sec * 10 + now.tv_nsec / 100000000;
    if (tenth != last_tenth) {
        last_tenth = tenth;
        run_signal_handlers();
    }
}
