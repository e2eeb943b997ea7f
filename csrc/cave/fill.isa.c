// Each row of the world has a SplitMix64 stream, and each word of 64 cells has 32 of its outputs:
// output p holds bit p, from the top, of those cells' random numbers. Comparing from the top
// settles half of the remaining cells at every bit, so few outputs are ever computed.
#include "cave/fill.h"
#include "base/hash.h"
#include "base/integer.h"
#include "base/simd.h"

/// The first look settles all cells of most vectors, which keeps the branch predictable.
enum { BITS = 32, FIRST_LOOK = PN_WORDS > 4 ? 12 : 11, LATER_LOOK = 3, PLANES = BITS + LATER_LOOK };

#define PER_WORD (BITS * PN_SPLITMIX_GAMMA)

typedef struct bit_plane {
    uint64_t offset; ///< from a word's state to that of this output
    uint64_t limit;  ///< this bit of the threshold, spread over a word
    uint64_t change; ///< whether the next bit differs
} bit_plane;

typedef struct chance {
    const bit_plane *planes;
    int bit_count;
    uint64_t first_guess;
} chance;

/// While a cell ties with the threshold, `walls` holds what it will be if it differs in the next
/// bit.
typedef struct comparison {
    pn_vw walls, tied;
} comparison;

PN_INLINE pn_vw scramble(pn_vw word, int shift, uint64_t factor) {
    return pn_vw_mul(pn_vw_xor(word, pn_vw_shr(word, shift)), pn_vw_set(factor));
}

PN_INLINE void look(comparison *cells, pn_vw state, const bit_plane *planes, int count) {
    // SplitMix64 a stage at a time: one output is too long a chain to keep the processor busy.
    pn_vw words[FIRST_LOOK];
    PN_UNROLL
    for (int i = 0; i < count; i++) {
        words[i] = scramble(pn_vw_add(state, pn_vw_set(planes[i].offset)), 30, PN_SPLITMIX_FIRST);
    }
    PN_UNROLL
    for (int i = 0; i < count; i++) {
        words[i] = scramble(words[i], 27, PN_SPLITMIX_SECOND);
    }
    PN_UNROLL
    for (int i = 0; i < count; i++) {
        pn_vw differs = pn_vw_parity(words[i], pn_vw_shr(words[i], 31), pn_vw_set(planes[i].limit));
        cells->tied = pn_vw_and_not(cells->tied, differs);
        cells->walls = pn_vw_xor(cells->walls, pn_vw_and(cells->tied, pn_vw_set(planes[i].change)));
    }
}

PN_INLINE pn_vw below(pn_vw state, chance fill) {
    comparison cells = {pn_vw_set(fill.first_guess), pn_vw_set(UINT64_MAX)};
    look(&cells, state, fill.planes, FIRST_LOOK);
    for (int bit = FIRST_LOOK; bit < fill.bit_count && pn_vw_any(cells.tied); bit += LATER_LOOK) {
        look(&cells, state, fill.planes + bit, LATER_LOOK);
    }
    return cells.walls;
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
    bit_plane planes[PLANES];
    uint64_t rest = threshold << BITS;
    for (int bit = 0; bit < PLANES; bit++, rest <<= 1) {
        planes[bit] = (bit_plane){(uint64_t)(bit + 1) * PN_SPLITMIX_GAMMA, 0 - (rest >> 63),
                                  0 - ((rest ^ rest << 1) >> 63)};
    }
    // Past the threshold's last set bit, no tied cell can still fall below it.
    int bits = BITS - pn_lowest_bit(threshold | (uint64_t)1 << BITS);
    chance fill = {planes, bits, planes[0].limit | (0 - (threshold >> BITS))};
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
