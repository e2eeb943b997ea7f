#include "base/runs.h"
#include "base/integer.h"

/// A bit for each cell that differs from the one on its left. Cells outside the row are not in
/// runs.
PN_INLINE uint64_t changes(const uint64_t *row, int32_t word, int32_t width, uint64_t flip,
                           uint64_t *carry) {
    int32_t cells = width - word * 64;
    uint64_t inside = cells > 0 ? (row[word] ^ flip) & pn_low_bits(PN_MIN(cells, 64)) : 0;
    uint64_t result = inside ^ (inside << 1 | *carry);
    *carry = inside >> 63;
    return result;
}

int32_t PN_THIS_ISA(pn_find_runs)(const uint64_t *row, int32_t width, pn_run_kind kind,
                                  pn_run *runs) {
    uint64_t flip = kind == PN_OPEN_RUNS ? UINT64_MAX : 0;
    uint64_t carry = 0;
    int32_t ends = 0;
    for (int32_t word = 0; word <= width / 64; word++) {
        uint64_t bits = changes(row, word, width, flip, &carry);
        int count = pn_count_bits(bits);
        // Writing eight at a time, past the last if need be, keeps the branch predictable.
        for (int i = 0; runs && i < count; i += PN_SPARE_RUNS * 2) {
            PN_UNROLL
            for (int j = 0; j < PN_SPARE_RUNS * 2; j++) {
                ((int32_t *)runs)[ends + i + j] =
                    word * 64 + pn_lowest_bit(bits | (uint64_t)1 << 63);
                bits &= bits - 1;
            }
        }
        ends += count;
    }
    return ends / 2;
}
