// BEGIN DECLARATIONS

// ---- Noise ------------------------------------------------------------------------------------

/// The largest frequency, and the largest |position * frequency|: 2^42.
#define PONOR_NOISE_LIMIT 4398046511104

typedef enum ponor_noise_kind { PONOR_OPENSIMPLEX2, PONOR_OPENSIMPLEX2S } ponor_noise_kind;

/// A field with values in [-1, 1]: the one that FastNoiseLite gives for the same settings.
typedef struct ponor_noise_def {
    ponor_noise_kind kind;
    uint32_t seed;
    double frequency; ///< above 0
} ponor_noise_def;

PONOR_API ponor_noise_def ponor_default_noise(void);

/// Writes the noise at the integer positions from `origin` on to `values`, with x running fastest.
/// `origin` and `size` have `rank` items, 2 or 3. A value does not depend on the box asked for.
PONOR_API ponor_status ponor_noise_grid(const ponor_noise_def *noise, int rank,
                                        const int64_t *origin, const int32_t *size, float *values,
                                        const ponor_run *run);

/// Writes the noise at `count` points of `rank` coordinates each, 2 or 3, to `values`.
PONOR_API ponor_status ponor_noise_at(const ponor_noise_def *noise, int rank, const double *points,
                                      int32_t count, float *values, const ponor_run *run);

// ---- Terrain ----------------------------------------------------------------------------------

/// A terrain's chunks are PONOR_TERRAIN_CHUNK voxels wide and deep, and as high as the world.
#define PONOR_TERRAIN_CHUNK 16
#define PONOR_TERRAIN_HEIGHT 64
#define PONOR_TERRAIN_MAX_OCTAVES 8
/// The largest magnitude of a weight, a threshold or an amplitude.
#define PONOR_TERRAIN_MAX_FACTOR 1000000

/// Endless hills with caves under them. A voxel is solid if it lies below its column's height,
/// unless y > 0 and, in floats, weights[0] * opensimplex2 + weights[1] * opensimplex2s > threshold.
typedef struct ponor_terrain_def {
    uint64_t seed;
    double weights[2];
    double threshold;
    double frequency;         ///< of both cave noises, in (0, 1]
    double base_height;       ///< the surface's mean, from 1 to PONOR_TERRAIN_HEIGHT
    double amplitude;         ///< the most that the surface strays from its mean, at least 0
    double surface_frequency; ///< of the first octave, in (0, 0.25]
    int32_t octaves;          ///< each has twice the frequency and half the weight of the last
} ponor_terrain_def;

PONOR_API ponor_terrain_def ponor_default_terrain(void);

/// The noise seeds that a terrain's seed gives: the surface's, opensimplex2's and opensimplex2s's.
PONOR_API void ponor_terrain_noise_seeds(uint64_t seed, uint32_t noise_seeds[3]);

/// Writes the voxels over `area`, whose y and height run along z, as [z][y][x]:
/// area.height * PONOR_TERRAIN_HEIGHT * area.width bytes, 1 for solid.
PONOR_API ponor_status ponor_terrain_region(const ponor_terrain_def *terrain, ponor_rect area,
                                            uint8_t *voxels, const ponor_run *run);

/// Writes the height of each column of `area` before caves are carved, as [z][x]. It lies in
/// [1, PONOR_TERRAIN_HEIGHT], and voxels from that y up are open.
PONOR_API ponor_status ponor_terrain_heights(const ponor_terrain_def *terrain, ponor_rect area,
                                             int32_t *heights, const ponor_run *run);

// ---- Rays in 3D -------------------------------------------------------------------------------

/// The longest ray in a terrain, in voxels: 2^20.
#define PONOR_MAX_TERRAIN_RAY 1048576

struct ponor_rays;
struct ponor_ray_hits;

/// As ponor_cast_rays, with (x, y, z) in place of each pair. Through an edge or a corner, a ray
/// steps in z, then y, then x. Outside the volume is open. At most 2^31 - 1 rays.
PONOR_API ponor_status ponor_cast_volume_rays(ponor_volume volume, struct ponor_rays rays,
                                              double max_distance, struct ponor_ray_hits hits,
                                              const ponor_run *run);

/// The same in a terrain, which is open above and below. Only the chunks that rays enter are
/// generated, anew in each call.
PONOR_API ponor_status ponor_cast_terrain_rays(const ponor_terrain_def *terrain,
                                               struct ponor_rays rays, double max_distance,
                                               struct ponor_ray_hits hits, const ponor_run *run);

// END DECLARATIONS
