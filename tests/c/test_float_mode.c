#include "check.h"

#include <fenv.h>

#if defined(__x86_64__)
#include <xmmintrin.h>

static void test_flushed_subnormals(void) {
    const unsigned flush_to_zero = 0x8040;
    const ponor_point points[] = {
        {1e-307, 1e-307}, {1.01e-307, 1e-307}, {1e-307, 1.01e-307}, {1, 2}};
    int32_t triangles[24];
    int32_t hull[4];
    ponor_triangulation result = {.triangles = triangles, .hull = hull};
    unsigned before = _mm_getcsr();
    _mm_setcsr(before | flush_to_zero);
    CHECK_OK(ponor_delaunay(points, 4, &result, NULL));
    CHECK((_mm_getcsr() & flush_to_zero) == flush_to_zero);
    _mm_setcsr(before);
    CHECK(result.triangle_count == 2 && result.hull_count == 4);
}
#endif

// WebAssembly has only one rounding mode, whatever its headers name.
#if defined(FE_UPWARD) && !defined(__wasm__)
#define CAN_ROUND_UPWARD
enum { SIDE = 48, SAMPLES = SIDE * SIDE * SIDE };

static void test_rounding_upward(void) {
    static float values[2][SAMPLES];
    const int64_t origin[3] = {0};
    const int32_t size[3] = {SIDE, SIDE, SIDE};
    ponor_noise_def noise = ponor_default_noise();
    CHECK(fesetround(FE_UPWARD) == 0);
    for (int i = 0; i < 2; i++) {
        CHECK_OK(
            ponor_noise_grid(&noise, 3, origin, size, values[i], &(ponor_run){.threads = i + 1}));
    }
    CHECK(fegetround() == FE_UPWARD && fesetround(FE_TONEAREST) == 0);
    for (int i = 0; i < SAMPLES; i++) {
        CHECK(values[0][i] == values[1][i]);
    }
}
#endif

int main(void) {
    // Starts the other threads while the mode is still the default.
    static uint8_t tiles[512 * 512];
    ponor_cave_def cave = ponor_default_cave();
    CHECK_OK(
        ponor_cave_region(&cave, (ponor_rect){0, 0, 512, 512}, tiles, &(ponor_run){.threads = 2}));
#if defined(__x86_64__)
    test_flushed_subnormals();
#endif
#if defined(CAN_ROUND_UPWARD)
    test_rounding_upward();
#endif
    return 0;
}
