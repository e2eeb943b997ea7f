// Unkeyed BLAKE2b (RFC 7693), so that any language can check a digest with its standard library.
#include "base/integer.h"
#include "ponor.h"

#include <string.h>

enum { BLOCK_BYTES = 128, ROUNDS = 12 };

static const uint64_t initial_state[8] = {
    0x6a09e667f3bcc908U, 0xbb67ae8584caa73bU, 0x3c6ef372fe94f82bU, 0xa54ff53a5f1d36f1U,
    0x510e527fade682d1U, 0x9b05688c2b3e6c1fU, 0x1f83d9abfb41bd6bU, 0x5be0cd19137e2179U,
};

/// The order in which each round reads the message words, one hex digit a word.
static const uint64_t word_order[10] = {
    0x0123456789abcdefU, 0xea489fd61c02b753U, 0xb8c052fdae367194U, 0x7931dcbe265a40f8U,
    0x905724afe1bc683dU, 0x2c6a0b834d75fe19U, 0xc51fed4a0763928bU, 0xdb7ec13950f4862aU,
    0x6fe9b308c2d714a5U, 0xa2847615fb9e3cd0U,
};

PN_INLINE void stir(uint64_t *sum, uint64_t addend, uint64_t *target, int rotation) {
    *sum += addend;
    uint64_t mixed = *target ^ *sum;
    *target = mixed >> rotation | mixed << (64 - rotation);
}

static void compress(ponor_digest *digest, bool last) {
    uint64_t message[16];
    uint64_t work[16];
    memcpy(message, digest->block, sizeof message);
    memcpy(work, digest->state, sizeof digest->state);
    memcpy(work + 8, initial_state, sizeof initial_state);
    work[12] ^= digest->length;
    work[14] ^= last ? UINT64_MAX : 0;
    PN_UNROLL
    for (int round = 0; round < ROUNDS; round++) {
        // The four columns of the 4x4 state, then its four diagonals.
        PN_UNROLL
        for (int line = 0; line < 8; line++) {
            int slant = line / 4;
            uint64_t *a = &work[line % 4];
            uint64_t *b = &work[4 + (line + slant) % 4];
            uint64_t *c = &work[8 + (line + 2 * slant) % 4];
            uint64_t *d = &work[12 + (line + 3 * slant) % 4];
            uint64_t pair = word_order[round % 10] >> (56 - 8 * line);
            stir(a, *b + message[pair >> 4 & 15], d, 32);
            stir(c, *d, b, 24);
            stir(a, *b + message[pair & 15], d, 16);
            stir(c, *d, b, 63);
        }
    }
    for (int i = 0; i < 8; i++) {
        digest->state[i] ^= work[i] ^ work[i + 8];
    }
}

static void begin(ponor_digest *digest, uint64_t result_bytes) {
    memcpy(digest->state, initial_state, sizeof initial_state);
    digest->state[0] ^= 0x01010000U ^ result_bytes;
    digest->length = 0;
}

/// A full block waits in the buffer until more input shows that it is not the last.
static size_t buffered_bytes(const ponor_digest *digest) {
    return digest->length == 0 ? 0 : (size_t)((digest->length - 1) % BLOCK_BYTES) + 1;
}

static void finish(ponor_digest *digest) {
    size_t used = buffered_bytes(digest);
    memset(digest->block + used, 0, BLOCK_BYTES - used);
    compress(digest, true);
}

void ponor_digest_begin(ponor_digest *digest) { begin(digest, PONOR_DIGEST_BYTES); }

void ponor_digest_bytes(ponor_digest *digest, const void *bytes, size_t length) {
    for (size_t done = 0; done < length;) {
        size_t used = buffered_bytes(digest);
        if (used == BLOCK_BYTES) {
            compress(digest, false);
            used = 0;
        }
        size_t taken = PN_MIN(BLOCK_BYTES - used, length - done);
        memcpy(digest->block + used, (const uint8_t *)bytes + done, taken);
        digest->length += taken;
        done += taken;
    }
}

void ponor_digest_array(ponor_digest *digest, char kind, int item_bytes, int rank,
                        const int64_t *shape) {
    const int64_t header[3] = {(unsigned char)kind, item_bytes, rank};
    ponor_digest_bytes(digest, header, sizeof header);
    ponor_digest_bytes(digest, shape, (size_t)PN_MAX(rank, 0) * sizeof *shape);
}

void ponor_digest_end(ponor_digest *digest, uint8_t result[PONOR_DIGEST_BYTES]) {
    finish(digest);
    memcpy(result, digest->state, PONOR_DIGEST_BYTES);
}

void ponor_digest_grid(ponor_grid grid, uint8_t result[PONOR_DIGEST_BYTES]) {
    const int64_t shape[2] = {PN_MAX(grid.height, 0), PN_MAX(grid.width, 0)};
    ponor_digest digest;
    ponor_digest_begin(&digest);
    ponor_digest_array(&digest, 'u', 1, 2, shape);
    ponor_digest_bytes(&digest, grid.tiles, (size_t)(shape[0] * shape[1]));
    ponor_digest_end(&digest, result);
}

uint64_t ponor_seed_from_text(const char *text, size_t length) {
    ponor_digest digest;
    begin(&digest, sizeof(uint64_t));
    ponor_digest_bytes(&digest, text, length);
    finish(&digest);
    return digest.state[0];
}
