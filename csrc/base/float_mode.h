// Game engines and some libraries flush subnormals or change the rounding, each for its own thread.
// Parallel loops and the exact predicates put the default mode back while they run.
#pragma once

#include <fenv.h>
#include <float.h>
#include <stdbool.h>

typedef struct pn_float_mode {
    bool changed;
    fenv_t before;
} pn_float_mode;

static inline void pn_enter_default_mode(pn_float_mode *mode) {
    // Trying the arithmetic costs far less than saving the environment.
    volatile double one = 1;
    volatile double tiny = DBL_MIN;
    volatile double subnormal = DBL_TRUE_MIN;
    mode->changed = one + tiny != one - tiny || subnormal + subnormal == 0;
    if (mode->changed) {
        (void)fegetenv(&mode->before);
        (void)fesetenv(FE_DFL_ENV);
    }
}

static inline void pn_leave_default_mode(const pn_float_mode *mode) {
    if (mode->changed) {
        (void)fesetenv(&mode->before);
    }
}
