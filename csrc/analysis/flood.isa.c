#include "analysis/flood.h"

#include "analysis/poll.h"
#include "base/integer.h"
#include "base/simd_words.h"

/// Up to this size, sweeping every word beats keeping track of the few at the front.
enum { MOST_SWEPT_WORDS = 24 * PN_WORDS };

/// Writes `reached` grown by one move to `next`, and says whether that added a tile. Neighbouring
/// words come from registers: a load that straddles two fresh stores has to wait for both.
PN_INLINE bool grow(const pn_plane *plane, const uint64_t *reached, uint64_t *next) {
    const uint64_t *open = plane->open;
    int64_t stride = plane->stride;
    pn_vw added = pn_vw_set(0);
    pn_vw previous = pn_vw_set(0);
    pn_vw here = pn_vw_load(reached);
    for (int64_t i = 0, end = plane->words; i < end; i += PN_WORDS) {
        pn_vw following = pn_vw_load(reached + i + PN_WORDS);
        pn_vw earlier = pn_vw_one_earlier(previous, here);
        pn_vw later = pn_vw_one_later(here, following);
        pn_vw near = pn_vw_or(pn_vw_or(here, pn_vw_shl(here, 1)), pn_vw_shr(here, 1));
        if (stride > 1) {
            near = pn_vw_or(near, pn_vw_or(pn_vw_shr(earlier, 63), pn_vw_shl(later, 63)));
            earlier = pn_vw_load(reached + i - stride);
            later = pn_vw_load(reached + i + stride);
        }
        near = pn_vw_and(pn_vw_or(near, pn_vw_or(earlier, later)), pn_vw_load(open + i));
        pn_vw_store(next + i, near);
        added = pn_vw_or(added, pn_vw_xor(near, here));
        previous = here;
        here = following;
    }
    return pn_vw_any(added);
}

/// Takes turns with three planes, so that the last front can still be told from the one before.
static pn_flood sweep_all(const pn_plane *plane, int64_t goal, uint64_t *reached, uint64_t *next,
                          uint64_t *before) {
    int32_t moves = 0;
    for (; !pn_bit_at(reached, goal); moves++) {
        if (!grow(plane, reached, next)) {
            int64_t word = 0;
            while (reached[word] == before[word]) {
                word++;
            }
            return (pn_flood){word * 64 + pn_lowest_bit(reached[word] ^ before[word]), moves};
        }
        uint64_t *spare = before;
        before = reached;
        reached = next;
        next = spare;
    }
    return (pn_flood){goal, moves};
}

/// The tiles first reached by some number of moves, and a list of the words that hold them.
typedef struct front {
    uint64_t *tiles;
    int32_t *words;
    int64_t count;
} front;

/// Adds what is new among `tiles` to the next front. Returns whether its word is new to it too.
PN_INLINE bool spread(const uint64_t *open, uint64_t *reached, uint64_t *next, int64_t word,
                      uint64_t tiles) {
    uint64_t fresh = tiles & open[word] & ~reached[word];
    uint64_t waiting = next[word];
    reached[word] |= fresh;
    next[word] = waiting | fresh;
    return (fresh != 0) & (waiting == 0);
}

PN_INLINE void list_if(front *next, int64_t word, bool is_new) {
    next->words[next->count] = (int32_t)word;
    next->count += is_new;
}

/// Empties `now`, noting its first bit, and returns `next` filled.
PN_INLINE front advance(const pn_plane *plane, uint64_t *reached, front now, front next,
                        int64_t *first) {
    const uint64_t *open = plane->open;
    int64_t stride = plane->stride;
    next.count = 0;
    *first = INT64_MAX;
    for (int64_t i = 0; i < now.count; i++) {
        int64_t word = now.words[i];
        uint64_t tiles = now.tiles[word];
        now.tiles[word] = 0;
        *first = PN_MIN(*first, word * 64 + pn_lowest_bit(tiles));
        // Listing comes last, as a store whose address waits on a load stalls later loads.
        bool above = spread(open, reached, next.tiles, word - stride, tiles);
        bool beside = spread(open, reached, next.tiles, word, tiles << 1 | tiles >> 1);
        bool below = spread(open, reached, next.tiles, word + stride, tiles);
        list_if(&next, word - stride, above);
        list_if(&next, word, beside);
        list_if(&next, word + stride, below);
        if (PN_UNLIKELY(tiles << 63 | tiles >> 63)) {
            list_if(&next, word - 1, spread(open, reached, next.tiles, word - 1, tiles << 63));
            list_if(&next, word + 1, spread(open, reached, next.tiles, word + 1, tiles >> 63));
        }
    }
    return next;
}

static ponor_status follow_front(const pn_plane *plane, int64_t goal, uint64_t *reached, front now,
                                 front spare, pn_flood *flood, const ponor_run *run) {
    int64_t unpolled = 0;
    int32_t moves = 0;
    for (; !pn_bit_at(reached, goal); moves++) {
        int64_t first = 0;
        front next = advance(plane, reached, now, spare, &first);
        if (next.count == 0) {
            *flood = (pn_flood){first, moves};
            return PONOR_OK;
        }
        spare = now;
        now = next;
        if (pn_poll_after(run, &unpolled, now.count)) {
            return PONOR_CANCELLED;
        }
    }
    *flood = (pn_flood){goal, moves};
    return PONOR_OK;
}

ponor_status PN_THIS_ISA(pn_flood_plane)(const pn_plane *plane, int64_t source, int64_t goal,
                                         pn_flood *flood, pn_arena *arena, const ponor_run *run) {
    uint64_t *reached = pn_take_blank_plane(plane, arena);
    uint64_t *now = pn_take_blank_plane(plane, arena);
    uint64_t *next = pn_take_blank_plane(plane, arena);
    if (!reached || !now || !next) {
        return PONOR_OUT_OF_MEMORY;
    }
    reached[source >> 6] = (uint64_t)1 << (source & 63);
    if (plane->words <= MOST_SWEPT_WORDS) {
        *flood = sweep_all(plane, goal, reached, next, now);
        return PONOR_OK;
    }
    int32_t *lists = PN_TAKE(arena, int32_t, 2 * (plane->words + 1));
    if (!lists) {
        return PONOR_OUT_OF_MEMORY;
    }
    now[source >> 6] = reached[source >> 6];
    lists[0] = (int32_t)(source >> 6);
    return follow_front(plane, goal, reached, (front){now, lists, 1},
                        (front){next, lists + plane->words + 1, 0}, flood, run);
}
