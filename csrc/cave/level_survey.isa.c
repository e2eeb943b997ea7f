#include "cave/level.h"

static int32_t list_pieces(const pn_plane *plane, pn_regions regions, pn_level_piece *pieces) {
    int32_t count = 0;
    for (int64_t word = 0; word < plane->words; word++) {
        for (uint64_t rest = plane->open[word]; rest; count++) {
            uint64_t before = rest;
            int32_t region = pn_next_piece(&regions, word, &rest).region;
            pieces[count] = (pn_level_piece){before ^ rest, (int32_t)word, region};
        }
    }
    return count;
}

ponor_status PN_THIS_ISA(pn_survey_level)(pn_draft_level *level, uint64_t random, int64_t *origin,
                                          pn_arena *arena) {
    // Each word splits at most one run.
    int64_t words = level->plane.words;
    int64_t most_pieces = pn_run_at(&level->regions, 64 * words - 1) + words;
    pn_level_piece *pieces = PN_TAKE(arena, pn_level_piece, most_pieces);
    int32_t *sizes = PN_TAKE_ZEROED(arena, int32_t, level->regions.count);
    if (arena->failed) {
        return PONOR_OUT_OF_MEMORY;
    }
    int32_t count = list_pieces(&level->plane, level->regions, pieces);
    for (int32_t i = 0; i < count; i++) {
        sizes[pieces[i].region] += pn_count_bits(pieces[i].tiles);
    }
    int32_t largest = 0;
    for (int32_t region = 1; region < level->regions.count; region++) {
        largest = sizes[region] > sizes[largest] ? region : largest;
    }
    level->pieces = pieces;
    level->piece_count = count;
    level->largest = largest;
    int32_t skip = (int32_t)pn_multiply_high(random, (uint64_t)sizes[largest]);
    for (; (skip -= pn_count_bits(pieces->tiles) & -(pieces->region == largest)) >= 0; pieces++) {
    }
    *origin = (int64_t)pieces->word * 64 + pn_highest_bit(pieces->tiles) + 1 + skip;
    return PONOR_OK;
}
