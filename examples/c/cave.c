// Prints a small cave level and its digest.
#include <ponor.h>

#include <stdio.h>

enum { WIDTH = 64, HEIGHT = 20 };

int main(void) {
    ponor_cave_def cave = ponor_default_cave();
    cave.seed = 42;

    uint8_t tiles[HEIGHT * WIDTH];
    ponor_cave_level_info info;
    ponor_status status = ponor_cave_level(&cave, WIDTH, HEIGHT, tiles, &info, NULL);
    if (status != PONOR_OK) {
        (void)fprintf(stderr, "%s\n", ponor_status_text(status));
        return 1;
    }
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            putchar(tiles[y * WIDTH + x] ? '#' : '.');
        }
        putchar('\n');
    }

    uint8_t digest[PONOR_DIGEST_BYTES];
    ponor_digest_grid((ponor_grid){tiles, WIDTH, HEIGHT}, digest);
    for (int i = 0; i < PONOR_DIGEST_BYTES; i++) {
        printf("%02x", digest[i]);
    }
    putchar('\n');
    return 0;
}
