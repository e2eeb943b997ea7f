// Runs the fuzz target on seeded bytes, without a fuzzer. Usage: fuzz_replay [FIRST END]
#include "trial.h"

#include "base/hash.h"

#include <stdio.h>
#include <stdlib.h>

enum { USUAL_INPUTS = 1500, INPUT_BYTES = 384 };

int main(int count, char **words) {
    uint64_t first = count == 3 ? strtoull(words[1], NULL, 10) : 0;
    uint64_t end = count == 3 ? strtoull(words[2], NULL, 10) : USUAL_INPUTS;
    for (uint64_t seed = first; seed < end; seed++) {
        uint8_t data[INPUT_BYTES];
        for (uint64_t i = 0; i < INPUT_BYTES; i++) {
            data[i] = (uint8_t)pn_hash(seed, i);
        }
        // After a crash, the last number names the input.
        (void)fprintf(stderr, "\r%llu ", (unsigned long long)seed);
        LLVMFuzzerTestOneInput(data, sizeof data);
    }
    return 0;
}
