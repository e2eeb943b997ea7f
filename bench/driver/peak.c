#include "peak.h"

// Enough independent chains to fill every port, and few enough to stay in registers.
#if defined(__AVX512F__)
enum { CHAINS = 7 * 16 };
#elif defined(__AVX2__)
enum { CHAINS = 7 * 8 };
#else
enum { CHAINS = 7 * 4 };
#endif

double SPIN(double operations, volatile float *sink) {
    float step = *sink;
    float sums[CHAINS];
    float products[CHAINS];
    for (int i = 0; i < CHAINS; i++) {
        sums[i] = products[i] = (float)i + step;
    }
    int rounds = (int)(operations / (2 * CHAINS));
    for (int round = 0; round < rounds; round++) {
        for (int i = 0; i < CHAINS; i++) {
            sums[i] += step;
            products[i] *= step;
        }
    }
    for (int i = 0; i < CHAINS; i++) {
        *sink = sums[i] + products[i];
    }
    return 2.0 * CHAINS * rounds;
}
