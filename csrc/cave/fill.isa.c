// Each row of the world has a SplitMix64 stream, and each word of 64 cells has 32 of its outputs:
// output p holds bit p, from the top, of those cells' random numbers. Comparing from the top
// settles half of the remaining cells at every bit, so few outputs are ever computed.
#include "cave/fill.h"
#include "base/hash.h"
#include "base/integer.h"
#include "base/simd.h"

/// Twelve bits settle all cells of nearly every vector, which keeps the branch predictable.
enum { BITS = 32, BITS_PER_LOOK = 12, PADDED_BITS = 36 };

#define PER_WORD (BITS * PN_SPLITMIX_GAMMA)

/// The threshold, with each bit spread over a word.
typedef struct chance {
    const uint64_t *bits;
    int bit_count;
    uint64_t certain; ///< all ones for a fill of 1
} chance;

PN_INLINE pn_vw scramble(pn_vw word, int shift, uint64_t factor) {
    return pn_vw_mul(pn_vw_xor(word, pn_vw_shr(word, shift)), pn_vw_set(factor));
}

PN_INLINE pn_vw below(pn_vw state, chance fill) {
    pn_vw walls = pn_vw_set(fill.certain);
    pn_vw tied = pn_vw_set(UINT64_MAX);
    for (int bit = 0; bit < fill.bit_count && pn_vw_any(tied); bit += BITS_PER_LOOK) {
        // SplitMix64 a stage at a time: one output is too long a chain to keep the processor busy.
        pn_vw words[BITS_PER_LOOK];
        PN_UNROLL
        for (int i = 0; i < BITS_PER_LOOK; i++) {
            state = pn_vw_add(state, pn_vw_set(PN_SPLITMIX_GAMMA));
            words[i] = scramble(state, 30, PN_SPLITMIX_FIRST);
        }
        PN_UNROLL
        for (int i = 0; i < BITS_PER_LOOK; i++) {
            words[i] = scramble(words[i], 27, PN_SPLITMIX_SECOND);
        }
        PN_UNROLL
        for (int i = 0; i < BITS_PER_LOOK; i++) {
            pn_vw limit = pn_vw_set(fill.bits[bit + i]);
            pn_vw settled = pn_vw_and(tied, pn_vw_parity(words[i], pn_vw_shr(words[i], 31), limit));
            walls = pn_vw_or(walls, pn_vw_and(settled, limit));
            tied = pn_vw_xor(tied, settled);
        }
    }
    return walls;
}

/// Rows too short to fill a vector take a lane each.
static void fill_narrow(uint64_t key, uint64_t first_word, int64_t y, int32_t words, int32_t rows,
                        pn_bit_grid to, chance fill) {
    for (int32_t row = 0; row < rows; row += PN_WORDS) {
        uint64_t lanes[PN_WORDS];
        int count = PN_MIN(PN_WORDS, rows - row);
        for (int lane = 0; lane < PN_WORDS; lane++) {
            lanes[lane] = pn_hash(key, (uint64_t)(y + row + lane)) + first_word * PER_WORD;
        }
        for (int lane = 0; lane < count; lane++) {
            pn_vw_store(pn_bit_row(to, row + lane), pn_vw_set(0));
        }
        pn_vw states = pn_vw_load(lanes);
        for (int32_t word = 0; word < words; word++) {
            pn_vw_store(lanes, below(states, fill));
            for (int lane = 0; lane < count; lane++) {
                pn_bit_row(to, row + lane)[word] = lanes[lane];
            }
            states = pn_vw_add(states, pn_vw_set(PER_WORD));
        }
    }
}

void PN_THIS_ISA(pn_fill_rows)(uint64_t key, uint64_t threshold, int64_t first_word, int64_t y,
                               int32_t words, int32_t rows, pn_bit_grid to) {
    uint64_t threshold_bits[PADDED_BITS] = {0};
    for (int bit = 0; bit < BITS; bit++) {
        threshold_bits[bit] = 0 - (threshold >> (BITS - 1 - bit) & 1);
    }
    // Past the threshold's last set bit, no tied cell can still fall below it.
    int bits = BITS - pn_lowest_bit(threshold | (uint64_t)1 << BITS);
    chance fill = {threshold_bits, bits, 0 - (threshold >> BITS)};
    pn_vw lanes = pn_vw_mul(pn_vw_iota(), pn_vw_set(PER_WORD));
    if (words < PN_WORDS - 1) {
        fill_narrow(key, (uint64_t)first_word, y, words, rows, to, fill);
        return;
    }
    for (int32_t row = 0; row < rows; row++) {
        uint64_t stream = pn_hash(key, (uint64_t)(y + row));
        for (int32_t word = 0; word < words; word += PN_WORDS) {
            uint64_t state = stream + (uint64_t)(first_word + word) * PER_WORD;
            pn_vw_store(pn_bit_row(to, row) + word,
                        below(pn_vw_add(pn_vw_set(state), lanes), fill));
        }
    }
}
