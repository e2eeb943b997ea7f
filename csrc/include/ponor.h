// Ponor: procedural worlds that give the same bytes everywhere.
//
// Points and sizes are (x, y) or (x, y, z). Arrays are dense, with x running fastest. In a grid,
// 0 is open and any other byte is solid; grids that Ponor writes hold only 0 and 1. The caller
// owns every output, and after a failure its contents are unspecified. Calls that share no output
// may run at the same time. Keep the default floating-point mode: round to nearest, with
// subnormals.
#ifndef PONOR_H
#define PONOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(PONOR_BUILDING_SHARED)
#define PONOR_API __declspec(dllexport)
#elif defined(__GNUC__) && defined(PONOR_BUILDING_SHARED)
#define PONOR_API __attribute__((visibility("default")))
#else
#define PONOR_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

// The Python binding is cut from this span: keep to declarations and integer #defines in it.
// BEGIN DECLARATIONS

// ---- Calls ------------------------------------------------------------------------------------

typedef enum ponor_status {
    PONOR_OK = 0,
    PONOR_BAD_ARGUMENT,  ///< a null pointer, a negative size or a value that has no meaning
    PONOR_NOT_FINITE,    ///< a NaN or an infinity among the data; as an option it may be a bad
                         ///< argument
    PONOR_OUT_OF_RANGE,  ///< an index or a coordinate outside what it refers to
    PONOR_TOO_LARGE,     ///< a size past a stated limit
    PONOR_OUT_OF_MEMORY, ///< the allocator returned NULL
    PONOR_CANCELLED,     ///< the run's cancel flag was set
    PONOR_INFEASIBLE,    ///< a valid recipe that cannot be met
    PONOR_UNSUPPORTED    ///< this platform or build lacks what the call needs
} ponor_status;

/// A short description of `status`, in static storage.
PONOR_API const char *ponor_status_text(ponor_status status);

/// Where working memory comes from. Any working thread may call it; Ponor aligns blocks itself.
/// Its `context` must outlive every mesh, layout and other object that was made with it.
typedef struct ponor_allocator {
    void *(*allocate)(void *context, size_t bytes);
    void (*release)(void *context, void *block);
    void *context;
} ponor_allocator;

/// How a call runs. Nothing here changes its result. Every call accepts NULL for the defaults.
typedef struct ponor_run {
    /// At most this many threads. Below 1, OpenMP decides. Capped at `ponor_build.thread_limit`.
    int threads;
    /// If not NULL, the call returns PONOR_CANCELLED soon after this becomes non-zero.
    const volatile int *cancel;
    /// If not NULL, called before each look at `cancel`, from any working thread.
    void (*poll)(void *context);
    void *poll_context;
    /// NULL for malloc and free.
    const ponor_allocator *allocator;
} ponor_run;

// ---- The build --------------------------------------------------------------------------------

typedef enum ponor_isa { PONOR_ISA_BASELINE, PONOR_ISA_AVX2, PONOR_ISA_AVX512 } ponor_isa;

typedef struct ponor_build {
    const char *version;
    const char *compiler;
    ponor_isa isa;      ///< the instruction set in use
    ponor_isa best_isa; ///< the best that both this binary and this processor have
    int openmp;         ///< the OpenMP version as yyyymm, or 0 in a serial build
    int threads;        ///< the default thread count
    int thread_limit;
} ponor_build;

PONOR_API ponor_build ponor_build_info(void);

/// "baseline", "avx2" or "avx512"; NULL for any other value.
PONOR_API const char *ponor_isa_name(ponor_isa isa);

/// Caps the instruction set for the whole process and returns the one now in use. The first cap
/// is the environment variable PONOR_ISA, if that names a set. Results never depend on it.
PONOR_API ponor_isa ponor_limit_isa(ponor_isa cap);

// ---- Coordinates ------------------------------------------------------------------------------

/// World coordinates lie in [-PONOR_WORLD_LIMIT, PONOR_WORLD_LIMIT]: 2^36.
#define PONOR_WORLD_LIMIT 68719476736
/// The longest side of a grid, a volume or a region: 2^24.
#define PONOR_MAX_SIDE 16777216
/// The most cells in a grid, a volume or a region: 2^31 - 1.
#define PONOR_MAX_CELLS 2147483647

typedef struct ponor_tile {
    int32_t x, y;
} ponor_tile;

typedef struct ponor_rect {
    int64_t x, y;
    int32_t width, height;
} ponor_rect;

/// A view of the caller's `height` rows of `width` bytes.
typedef struct ponor_grid {
    const uint8_t *tiles;
    int32_t width, height;
} ponor_grid;

/// A view of the caller's voxels, indexed [z][y][x].
typedef struct ponor_volume {
    const uint8_t *voxels;
    int32_t width, height, depth;
} ponor_volume;

// ---- Seeds and digests ------------------------------------------------------------------------

/// The seed that a name stands for: BLAKE2b-64 of its UTF-8 bytes, read as little-endian.
PONOR_API uint64_t ponor_seed_from_text(const char *text, size_t length);

#define PONOR_DIGEST_BYTES 16

/// A running BLAKE2b-128 hash of arrays. Its fields are private.
typedef struct ponor_digest {
    uint64_t state[8];
    uint64_t length;
    uint8_t block[128];
} ponor_digest;

PONOR_API void ponor_digest_begin(ponor_digest *digest);

/// Starts an array. Hashes `kind` ('u', 'i' or 'f'), `item_bytes`, `rank` and then `shape`,
/// slowest axis first, each as 8 little-endian bytes. Its items follow in ponor_digest_bytes.
PONOR_API void ponor_digest_array(ponor_digest *digest, char kind, int item_bytes, int rank,
                                  const int64_t *shape);

PONOR_API void ponor_digest_bytes(ponor_digest *digest, const void *bytes, size_t length);

PONOR_API void ponor_digest_end(ponor_digest *digest, uint8_t result[PONOR_DIGEST_BYTES]);

/// The digest of one grid of 0 and 1, as Python's `ponor.digest` gives it.
PONOR_API void ponor_digest_grid(ponor_grid grid, uint8_t result[PONOR_DIGEST_BYTES]);

// ---- Cellular automata ------------------------------------------------------------------------

/// Bit n of `birth` turns an open cell with n solid neighbours solid. Bit n of `survival` keeps a
/// solid one solid. n runs from 0 to 8.
typedef struct ponor_rule {
    uint16_t birth, survival;
} ponor_rule;

/// Reads a rule such as "B3/S23": in either letter case and either order, with or without the
/// slash, and with any spaces.
PONOR_API ponor_status ponor_rule_parse(const char *text, ponor_rule *rule);

/// What lies beyond the edge of a grid.
typedef enum ponor_boundary {
    PONOR_BOUNDARY_WALL,
    PONOR_BOUNDARY_OPEN,
    PONOR_BOUNDARY_WRAP
} ponor_boundary;

/// Runs `steps` generations and writes width * height bytes to `tiles`, which may be `grid.tiles`.
PONOR_API ponor_status ponor_automaton(ponor_grid grid, ponor_rule rule, int32_t steps,
                                       ponor_boundary boundary, uint8_t *tiles,
                                       const ponor_run *run);

// ---- Caves ------------------------------------------------------------------------------------

#define PONOR_CAVE_CHUNK 32
#define PONOR_MAX_CAVE_STEPS 256
#define PONOR_MAX_CAVE_LEVEL_TILES 268435456

typedef struct ponor_cave_def {
    uint64_t seed;
    double fill; ///< the chance that a tile starts as wall, in [0, 1], to a resolution of 2^-32
    ponor_rule rule;
    int32_t steps;
    bool connect; ///< dig until every open tile can reach every other
} ponor_cave_def;

PONOR_API ponor_cave_def ponor_default_cave(void);

/// Writes the tiles of `area` to `tiles`, row by row: width * height bytes, 1 for wall.
/// The result does not depend on how the world is split into areas.
PONOR_API ponor_status ponor_cave_region(const ponor_cave_def *cave, ponor_rect area,
                                         uint8_t *tiles, const ponor_run *run);

typedef struct ponor_cave_level_info {
    ponor_tile start, goal;
    int32_t natural_regions; ///< open regions before joining
    int32_t dug_tiles;       ///< tiles that joining opened
    int32_t path_length;     ///< from the start to the goal, with 4 moves
} ponor_cave_level_info;

/// Writes a walled level of width * height bytes. PONOR_INFEASIBLE if it has no two connected open
/// tiles for a start and a goal; `tiles` and the counts in `info` are valid even then.
PONOR_API ponor_status ponor_cave_level(const ponor_cave_def *cave, int32_t width, int32_t height,
                                        uint8_t *tiles, ponor_cave_level_info *info,
                                        const ponor_run *run);

// ---- The chunk window -------------------------------------------------------------------------

/// A square of a cave's chunks that follows a player. Chunk borders lie at multiples of
/// PONOR_CAVE_CHUNK. Any number of threads may read a window while none moves it.
typedef struct ponor_window ponor_window;

#define PONOR_MAX_WINDOW_CHUNKS 1023

/// Makes a window `chunks` on a side, an odd number, with tile (x, y) in its middle chunk. It keeps
/// a copy of `cave` and of the run's allocator.
PONOR_API ponor_status ponor_window_create(const ponor_cave_def *cave, int32_t chunks, int64_t x,
                                           int64_t y, ponor_window **window, const ponor_run *run);

/// This and the other destroy functions ignore NULL.
PONOR_API void ponor_window_destroy(ponor_window *window);

/// Pans the window until tile (x, y), at any distance, is in its middle chunk. Generates only the
/// chunks that are new to it, and does not allocate.
PONOR_API ponor_status ponor_window_follow(ponor_window *window, int64_t x, int64_t y);

/// The tiles that the window holds: fewer than usual at the world's edge.
PONOR_API ponor_rect ponor_window_area(const ponor_window *window);

/// Copies the tiles of the window's area, row by row, as for a minimap.
PONOR_API ponor_status ponor_window_tiles(const ponor_window *window, uint8_t *tiles);

/// How many chunks the window has generated since it was made.
PONOR_API int64_t ponor_window_generated(const ponor_window *window);

// ---- Worlds to look into ----------------------------------------------------------------------

/// Set one member, as in `(ponor_world){.cave = &cave}`. A cave is generated where it is touched,
/// anew in each call. A grid starts at tile (0, 0). Beyond a grid or a window, rays meet nothing.
typedef struct ponor_world {
    ponor_grid grid;
    const ponor_cave_def *cave;
    const ponor_window *window;
} ponor_world;

// ---- Rays -------------------------------------------------------------------------------------

/// The longest ray in a cave, in tiles: 2^20.
#define PONOR_MAX_CAVE_RAY 1048576
/// The most rays in a call, 2^40, and the most beams from one pose, 2^24.
#define PONOR_MAX_RAYS 1099511627776
#define PONOR_MAX_BEAMS 16777216

/// `count` rays. Both arrays hold (x, y) pairs, or a single pair that all rays share.
///
/// An origin is floored to 2^-16. A direction has any length but 0: it is scaled so that its larger
/// component is 2^24, and the other is rounded to an integer. The cell is exact for that ray.
/// Through a corner, a ray steps in y first and then in x.
typedef struct ponor_rays {
    const double *origins, *directions;
    int64_t count;
    bool one_origin, one_direction;
} ponor_rays;

/// One entry a ray. Leave NULL what you do not need.
typedef struct ponor_ray_hits {
    bool *hit;
    int64_t *cell;    ///< (x, y) pairs; -1 without a hit
    int8_t *side;     ///< the axis of the last step; -1 if there was none, or no hit
    double *distance; ///< Euclidean, in tiles; infinite without a hit
} ponor_ray_hits;

/// Finds the first wall on each ray. `max_distance` may be infinite, except in a cave.
PONOR_API ponor_status ponor_cast_rays(ponor_world world, ponor_rays rays, double max_distance,
                                       ponor_ray_hits hits, const ponor_run *run);

/// The largest angle, in radians and of either sign: 2^24.
#define PONOR_MAX_ANGLE 16777216

/// Beams run from angle - fov / 2 to angle + fov / 2, both included, except that a full circle
/// leaves out the last. A single beam of less than a full circle points along the angle.
typedef struct ponor_lidar_def {
    int32_t beams;
    double fov; ///< radians, in [0, 2 pi]
    double max_distance;
} ponor_lidar_def;

/// 360 beams round a full circle, 256 tiles long.
PONOR_API ponor_lidar_def ponor_default_lidar(void);

/// Reads `count` poses (x, y, angle) and writes count * beams distances, infinite without a hit.
PONOR_API ponor_status ponor_lidar(ponor_world world, const double *poses, int64_t count,
                                   ponor_lidar_def lidar, float *distances, const ponor_run *run);

// ---- Poses ------------------------------------------------------------------------------------

/// One tile, in fixed point. `x >> 16` is a pose's tile.
#define PONOR_FIXED_ONE 65536

typedef struct ponor_pose {
    int64_t x, y;   ///< in 2^-16 tiles
    uint32_t angle; ///< in 2^-32 turns, from +x toward +y
} ponor_pose;

/// Converts tiles and radians. The position is floored and the angle rounded.
PONOR_API ponor_status ponor_pose_at(double x, double y, double angle, ponor_pose *pose);

// ---- First-person views -----------------------------------------------------------------------

#define PONOR_MAX_IMAGE_SIDE 4096

/// `height` rows of `width` pixels, each 4 bytes: red, green, blue and one that is ignored.
typedef struct ponor_image {
    const uint8_t *pixels;
    int32_t width, height;
} ponor_image;

/// What surfaces look like. It never changes, so threads and renderers may share it.
typedef struct ponor_textures ponor_textures;

/// Copies the images, at up to 1024 pixels a side. One whose `pixels` is NULL, such as
/// `(ponor_image){0}`, stands for the built-in one.
PONOR_API ponor_status ponor_textures_create(ponor_image wall, ponor_image floor,
                                             ponor_image ceiling, ponor_textures **textures,
                                             const ponor_run *run);

PONOR_API void ponor_textures_destroy(ponor_textures *textures);

#define PONOR_MAX_VIEW_SIDE 16384
#define PONOR_MAX_VIEW_DEPTH 1024

/// The eye is half way up the walls, and pixels are square.
typedef struct ponor_view_def {
    int32_t width, height;
    double fov;           ///< from the left edge to the right: 0.01 to 3 radians
    int32_t max_distance; ///< the depth, in tiles, at which all has faded to black
    int32_t wall_height;  ///< 1, 2 or 4 tiles; a texture covers a square of that side
    bool textured;        ///< if not, each surface has the mean colour of its texture
} ponor_view_def;

/// 1280 x 720, 75 degrees, 48 tiles deep, 2 tiles high, textured.
PONOR_API ponor_view_def ponor_default_view(void);

/// The fewest chunks on a side of a window that holds all of the view from anywhere in its middle
/// chunk. 0 for a view that is not valid.
PONOR_API int32_t ponor_view_chunks(ponor_view_def view);

/// Where a view goes. Leave NULL what you do not need.
typedef struct ponor_frame {
    uint8_t *pixels; ///< `height` rows of `width` RGBA pixels, from the top
    float *depths;   ///< for each column, tiles along the camera's axis; infinite without a wall
    float *ray_ends; ///< for each column, the (x, y) where its ray ends, in tiles from the camera
} ponor_frame;

/// Draws a view from each of `count` poses (x, y, angle), one after another in `frames`.
PONOR_API ponor_status ponor_render(ponor_world world, const double *poses, int64_t count,
                                    ponor_view_def view, const ponor_textures *textures,
                                    ponor_frame frames, const ponor_run *run);

/// Working memory for drawing one frame at a time.
typedef struct ponor_renderer ponor_renderer;

/// `textures` must outlive the renderer.
PONOR_API ponor_status ponor_renderer_create(ponor_view_def view, const ponor_textures *textures,
                                             ponor_renderer **renderer, const ponor_run *run);

PONOR_API void ponor_renderer_destroy(ponor_renderer *renderer);

/// Draws what `ponor_render` would, in integers alone. In a grid or a window it does not allocate.
/// A window gives the pixels of its cave, or PONOR_OUT_OF_RANGE if it does not hold the whole view.
PONOR_API ponor_status ponor_renderer_draw(ponor_renderer *renderer, ponor_world world,
                                           ponor_pose pose, ponor_frame frame,
                                           const ponor_run *run);

// ---- The walker -------------------------------------------------------------------------------

/// A disc that slides along walls. The edge of its world is a wall to it. In a grid or a window,
/// these calls do not allocate.
typedef struct ponor_walker {
    ponor_pose pose;
    int32_t radius; ///< in 2^-16 tiles: from 1/64 to 1/2 of a tile
} ponor_walker;

/// At the centre of tile (0, 0), with a radius of a quarter of a tile. Spawn it before it moves.
PONOR_API ponor_walker ponor_default_walker(void);

/// Puts the walker on open floor. From an open tile it only moves clear of the walls; from any
/// other it goes to the centre of the nearest open one, counted from the closest tile that the
/// world has. PONOR_INFEASIBLE if there is none, in a cave within 256 tiles on each axis.
PONOR_API ponor_status ponor_walker_spawn(ponor_walker *walker, ponor_world world,
                                          const ponor_run *run);

/// Turns the walker to face open space.
PONOR_API ponor_status ponor_walker_look_around(ponor_walker *walker, ponor_world world,
                                                const ponor_run *run);

/// Walks `forward` and to the `right`, in 2^-16 tiles, along the walker's angle. To turn, change
/// that angle. PONOR_OUT_OF_RANGE if the walker does not stand on an open tile.
PONOR_API ponor_status ponor_walker_move(ponor_walker *walker, ponor_world world, int32_t forward,
                                         int32_t right, const ponor_run *run);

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

/// Writes the noise at `count` points of `rank` coordinates each, 2 or 3, to `values`. It agrees
/// with ponor_noise_grid to 2e-6, but not bit for bit.
PONOR_API ponor_status ponor_noise_at(const ponor_noise_def *noise, int rank, const double *points,
                                      int32_t count, float *values, const ponor_run *run);

// ---- Terrain ----------------------------------------------------------------------------------

/// A terrain's chunks are PONOR_TERRAIN_CHUNK voxels wide and deep, and as high as the world.
#define PONOR_TERRAIN_CHUNK 16
#define PONOR_TERRAIN_HEIGHT 64
#define PONOR_MAX_TERRAIN_OCTAVES 8
/// The largest magnitude of a weight, a threshold or an amplitude.
#define PONOR_MAX_TERRAIN_FACTOR 1000000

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

/// As ponor_cast_rays, with (x, y, z) in place of each pair. Through an edge or a corner, a ray
/// steps in z, then y, then x. Outside the volume is open. At most 2^31 - 1 rays.
PONOR_API ponor_status ponor_cast_volume_rays(ponor_volume volume, ponor_rays rays,
                                              double max_distance, ponor_ray_hits hits,
                                              const ponor_run *run);

/// The same in a terrain, which is open above and below. Only the chunks that rays enter are
/// generated, anew in each call.
PONOR_API ponor_status ponor_cast_terrain_rays(const ponor_terrain_def *terrain, ponor_rays rays,
                                               double max_distance, ponor_ray_hits hits,
                                               const ponor_run *run);

// ---- Meshes -----------------------------------------------------------------------------------

/// The longest side of a merged quad, in voxels.
#define PONOR_MAX_QUAD_SIDE 30
/// The most quads that ponor_mesh_triangles takes: 2^29 - 1.
#define PONOR_MAX_TRIANGULATED_QUADS 536870911
/// The most columns in a mesh of terrain, 2^22, and the most along one side, 2^16.
#define PONOR_MAX_MESHED_COLUMNS 4194304
#define PONOR_MAX_MESHED_SIDE 65536

/// A rectangle of exposed voxel faces, in 8 bytes that a vertex shader can read as they are.
///
/// It faces along axis n = side / 2, and extends along u = (n + 1) % 3 and v = (n + 2) % 3. Its
/// corner k lies at the far end of u if k & 1, and of v if k & 2.
typedef struct ponor_quad {
    uint32_t cell;     ///< the first solid voxel behind it, as (z * height + y) * width + x
    uint8_t size_u;    ///< in voxels
    uint8_t size_v;    ///< in voxels
    uint8_t side;      ///< 0 to 5 for -x, +x, -y, +y, -z, +z
    uint8_t occlusion; ///< bits 2k and 2k + 1 are corner k's: 0 in the open, 3 in a nook
} ponor_quad;

typedef struct ponor_mesh_def {
    bool greedy;    ///< merge faces into larger quads wherever that keeps the shading
    bool occlusion; ///< if false, every corner's occlusion is 0, so more faces merge
} ponor_mesh_def;

/// Culled, with occlusion.
PONOR_API ponor_mesh_def ponor_default_mesh(void);

typedef struct ponor_mesh {
    const ponor_quad *quads;
    int64_t count;
    int32_t width, height, depth; ///< of the box that the quads' cells index
    void *memory;                 ///< private; NULL if the quads belong to someone else
} ponor_mesh;

/// Meshes the faces between solid and open voxels. Outside the volume is open. The size of the
/// result is not known beforehand, so it comes from the run's allocator: pass it to
/// ponor_mesh_free. After a failure there is nothing to free.
PONOR_API ponor_status ponor_mesh_volume(ponor_volume volume, const ponor_mesh_def *def,
                                         ponor_mesh *mesh, const ponor_run *run);

/// Meshes the voxels over `area`, whose y and height run along z, against the world beyond it:
/// the meshes of adjacent areas join without a seam. The world's underside has no faces. Cells
/// count from (area.x, 0, area.y).
PONOR_API ponor_status ponor_mesh_terrain(const ponor_terrain_def *terrain, ponor_rect area,
                                          const ponor_mesh_def *def, ponor_mesh *mesh,
                                          const ponor_run *run);

/// Frees the quads, if the mesh owns them, and leaves it empty.
PONOR_API void ponor_mesh_free(ponor_mesh *mesh);

/// The caller's arrays for ponor_mesh_triangles: room for 4 vertices and 2 triangles a quad.
typedef struct ponor_triangles {
    float *vertices;      ///< (x, y, z) from the corner of the mesh's box
    float *normals;       ///< (x, y, z) of length 1, toward the open side
    float *occlusion;     ///< from 0 in the open to 1 in a nook
    int32_t *faces;       ///< three vertices each, counter-clockwise seen from the open side
    int64_t vertex_count; ///< set by the call
} ponor_triangles;

/// Splits quad i into triangles 2i and 2i + 1, along the diagonal whose ends are less occluded
/// (from corner 0 to 3 in a tie), which keeps a dark corner from streaking across it.
///
/// Without `weld`, vertex 4i + k is corner k of quad i. With it, quads must be single faces. They
/// then share vertices, with averaged normals and occlusion, except where voxels touch only along
/// an edge or at a corner: each edge of a closed mesh joins exactly two triangles.
PONOR_API ponor_status ponor_mesh_triangles(const ponor_mesh *mesh, bool weld,
                                            ponor_triangles *triangles, const ponor_run *run);

/// What one pixel of a picture of a mesh shows.
typedef struct ponor_mesh_pixel {
    float depth;     ///< infinite where there is no quad
    float occlusion; ///< from 0 to 1
    int32_t side;    ///< -1 where there is no quad
} ponor_mesh_pixel;

/// Draws the nearest quad that faces the viewer into each of `height` rows of `width` pixels. The
/// view is a parallel projection: its three rows take (x, y, z, 1) to a pixel's x, y and depth.
PONOR_API ponor_status ponor_mesh_draw(const ponor_mesh *mesh, const double view[12], int32_t width,
                                       int32_t height, ponor_mesh_pixel *pixels,
                                       const ponor_run *run);

// ---- Streaming --------------------------------------------------------------------------------

/// The longest view distance, in chunks.
#define PONOR_MAX_STREAM_DISTANCE 64
/// A chunk's slot is below this: (2 * PONOR_MAX_STREAM_DISTANCE + 3)^2.
#define PONOR_STREAM_SLOTS 17161

/// Meshes the terrain around a camera on a thread of its own, nearest chunks first.
///
/// No call on a stream waits for a chunk, and none but create and destroy allocates or frees. Use
/// it from one thread at a time. A forked child does not inherit the thread: there every call
/// gives PONOR_BAD_ARGUMENT, and destroy does nothing.
typedef struct ponor_stream ponor_stream;

typedef struct ponor_stream_def {
    ponor_terrain_def terrain;
    ponor_mesh_def mesh;
    /// Chunks load within this many of the camera's, in a straight line, and are dropped when they
    /// are more than one further. From 0 to PONOR_MAX_STREAM_DISTANCE.
    int32_t distance;
} ponor_stream_def;

/// The default terrain, greedy with occlusion, to a distance of 8.
PONOR_API ponor_stream_def ponor_default_stream(void);

typedef enum ponor_chunk_change {
    PONOR_CHUNK_NONE, ///< nothing to report for now
    PONOR_CHUNK_LOADED,
    PONOR_CHUNK_DROPPED
} ponor_chunk_change;

typedef struct ponor_chunk_event {
    ponor_chunk_change change;
    /// An index for the caller's own table of chunks. No two loaded chunks share one.
    int32_t slot;
    /// The chunk's first corner is at (cx, 0, cz) * PONOR_TERRAIN_CHUNK.
    int64_t cx, cz;
    /// Of a loaded chunk. The stream owns the quads, which last until the next poll.
    ponor_mesh mesh;
} ponor_chunk_event;

/// Starts a stream, which idles until the first move. It keeps only the run's allocator. Gives
/// PONOR_UNSUPPORTED on a platform without threads.
PONOR_API ponor_status ponor_stream_create(const ponor_stream_def *def, ponor_stream **stream,
                                           const ponor_run *run);

/// Stops the thread, after at most the chunk in progress, and frees everything. NULL is ignored.
PONOR_API void ponor_stream_destroy(ponor_stream *stream);

/// Puts the camera at (x, z), in voxels. Cheap enough for every frame.
PONOR_API ponor_status ponor_stream_move(ponor_stream *stream, double x, double z);

/// Changes the definition in flight. If the terrain or the kind of mesh differs, every chunk is
/// dropped, and no chunk of the old one arrives afterwards.
PONOR_API ponor_status ponor_stream_change(ponor_stream *stream, const ponor_stream_def *def);

/// Takes the next event, drops before loads. Each loaded chunk is dropped exactly once before it
/// loads again. The thread pauses while a few hundred chunks wait. If it ran out of memory, that is
/// reported here once, and it tries again.
PONOR_API ponor_status ponor_stream_poll(ponor_stream *stream, ponor_chunk_event *event);

/// Writes how many events are still to come if nothing moves or changes.
PONOR_API ponor_status ponor_stream_pending(ponor_stream *stream, int32_t *count);

// ---- Frustum culling --------------------------------------------------------------------------

/// The left, right, bottom, top, near and far planes. A point is inside where each has
/// a x + b y + c z + d >= 0. (a, b, c) has length 1, or is 0 for a plane at infinity.
typedef struct ponor_frustum {
    double planes[6][4];
} ponor_frustum;

/// The planes of a view-projection matrix, which is column-major as in OpenGL: it takes the column
/// (x, y, z, 1) to clip space, where -w <= x, y, z <= w is visible. If depth runs from 0 to w
/// instead, the frustum is merely a little too long. Far from the origin, give this matrix and the
/// boxes relative to the camera.
PONOR_API ponor_status ponor_frustum_from_matrix(const double matrix[16], ponor_frustum *frustum);

/// False only if no part of the box from corner `low` to corner `high` is inside the frustum.
PONOR_API bool ponor_frustum_may_see(const ponor_frustum *frustum, const double low[3],
                                     const double high[3]);

/// The same test for `count` boxes, each with three numbers in `lows` and three in `highs`.
PONOR_API ponor_status ponor_frustum_cull(const ponor_frustum *frustum, const double *lows,
                                          const double *highs, int32_t count, bool *visible);

// ---- Triangulations and spanning trees --------------------------------------------------------

/// The most points in a triangulation or a Euclidean tree: 2^26.
#define PONOR_MAX_POINTS 67108864
/// The most edges in a graph: 2^28.
#define PONOR_MAX_EDGES 268435456

typedef struct ponor_point {
    double x, y;
} ponor_point;

typedef struct ponor_edge {
    int32_t a, b;
} ponor_edge;

/// The caller's arrays for a triangulation of n points, and how much of each is filled. The rest
/// of each array may be overwritten too.
typedef struct ponor_triangulation {
    /// Room for 2n triples of points. Each has positive area and starts at its lowest index, and
    /// the triples are sorted.
    int32_t *triangles;
    /// Room for 2n triples, or NULL. Entry k is the triangle opposite point k, or -1.
    int32_t *neighbors;
    /// Room for n points: the boundary, collinear points included, from its lowest index and
    /// turning as the triangles do. Without triangles, the line from its end of lower index.
    int32_t *hull;
    /// Room for n (dropped, kept) pairs, sorted, or NULL. Of equal points, the first is kept.
    int32_t *duplicates;
    int32_t triangle_count, hull_count, duplicate_count;
} ponor_triangulation;

/// Fills `result` with the Delaunay triangulation, which is exact for all finite doubles. Of four
/// points on a circle, the last in (x, y) order counts as just outside it, so the result is unique.
PONOR_API ponor_status ponor_delaunay(const ponor_point *points, int32_t count,
                                      ponor_triangulation *result, const ponor_run *run);

/// How many edges a triangulation has: fewer than 3n.
PONOR_API int64_t ponor_delaunay_edge_count(const ponor_triangulation *triangulation);

/// Writes that many edges, sorted, each with a < b. Points on one line give a chain.
PONOR_API ponor_status ponor_delaunay_edges(const ponor_triangulation *triangulation,
                                            ponor_edge *edges, const ponor_run *run);

/// A view of the caller's undirected graph. Loops and parallel edges are allowed.
typedef struct ponor_graph {
    const ponor_edge *edges; ///< between nodes in [0, node_count)
    const double *weights;   ///< finite, of either sign
    int32_t edge_count, node_count;
} ponor_graph;

/// Writes the indices of the minimum spanning forest's edges, ascending, to `chosen`, which has
/// room for the smaller of the two counts. Of equal weights, the lower index wins.
PONOR_API ponor_status ponor_mst(ponor_graph graph, int32_t *chosen, int32_t *chosen_count,
                                 const ponor_run *run);

/// Writes the count - 1 edges of the shortest tree through the points, sorted, each with a < b,
/// and their lengths. Equal points are joined to the first of them by edges of length 0.
PONOR_API ponor_status ponor_euclidean_mst(const ponor_point *points, int32_t count,
                                           ponor_edge *edges, double *lengths,
                                           const ponor_run *run);

// ---- Dungeons ---------------------------------------------------------------------------------

#define PONOR_MAX_ROOMS 1000000
#define PONOR_MAX_LOCKS 4095
/// The most room types, and the most corridor types, in one recipe.
#define PONOR_MAX_TYPES 250
#define PONOR_MAX_ROOM_SIDE 256
#define PONOR_MAX_MASK_SIDE 64
#define PONOR_MAX_CORRIDOR_WIDTH 32
/// The most tiles in a dungeon's level, its spawn area or its bounds: 2^28.
#define PONOR_MAX_DUNGEON_TILES 268435456
/// The most links in a room graph: 2^26.
#define PONOR_MAX_LINKS 67108864
#define PONOR_MAX_WEIGHT 1000000000

/// Sizes are those of the floor, before rotation. A room has at least two floor tiles.
typedef struct ponor_room_type {
    int32_t min_width, max_width, min_height, max_height;
    /// How many the finished dungeon holds. A `max_count` of PONOR_MAX_ROOMS sets no limit.
    int32_t min_count, max_count;
    /// The relative chance of each room beyond the least counts.
    double weight;
    /// NULL for a rectangle. Otherwise `min_height` rows of `min_width` bytes, non-zero for floor,
    /// that pass ponor_floor_mask_is_valid; the greatest sizes then equal the least.
    const uint8_t *floor;
} ponor_room_type;

typedef struct ponor_corridor_type {
    int32_t width;
    double weight; ///< at least one type has a weight above 0
} ponor_corridor_type;

typedef struct ponor_dungeon_def {
    uint64_t seed;
    int32_t rooms; ///< how many to spawn, unless the greatest counts allow only fewer
    int32_t locks;
    int64_t center_x, center_y;          ///< where the middle of the dungeon lies in the world
    int32_t spawn_width, spawn_height;   ///< the box that rooms start in
    bool bounded;                        ///< whether the next two apply
    int32_t bounds_width, bounds_height; ///< the level's exact size, its outer wall included
    double main_share;                   ///< the share of placed rooms that corridors must join
    double loops;                        ///< the share of the edges outside the tree to add back
    const ponor_room_type *room_types;
    const ponor_corridor_type *corridor_types;
    int32_t room_type_count, corridor_type_count;
} ponor_dungeon_def;

/// Its types are in static storage.
PONOR_API ponor_dungeon_def ponor_default_dungeon(void);

/// Whether the non-zero bytes are at least two, are 4-connected and reach all four sides.
PONOR_API bool ponor_floor_mask_is_valid(const uint8_t *floor, int32_t width, int32_t height);

/// The clause of the capacity rule that a recipe fails.
typedef enum ponor_shortfall_cause {
    PONOR_SHORTFALL_NONE,
    PONOR_SHORTFALL_COUNTS,   ///< the least counts need more rooms than are spawned
    PONOR_SHORTFALL_LOCKS,    ///< the locks need more rooms than are spawned
    PONOR_SHORTFALL_AREA,     ///< the spawned rooms need more tiles than the bounds have
    PONOR_SHORTFALL_CORRIDOR, ///< the widest corridor does not fit in a zone
    PONOR_SHORTFALL_PACKING,  ///< the required rooms do not fit in the zones
    PONOR_SHORTFALL_SIZE      ///< with no bounds, the level would pass PONOR_MAX_DUNGEON_TILES
} ponor_shortfall_cause;

typedef struct ponor_shortfall {
    ponor_shortfall_cause cause;
    int64_t needed, available; ///< in rooms or tiles; for PACKING, only `needed`, in rooms
} ponor_shortfall;

/// Applies the capacity rule, which ignores the seed and allocates nothing. After PONOR_OK, every
/// seed gives a dungeon. After PONOR_INFEASIBLE, `shortfall` (which may be NULL) says why.
PONOR_API ponor_status ponor_dungeon_check(const ponor_dungeon_def *dungeon,
                                           ponor_shortfall *shortfall);

typedef struct ponor_room {
    int32_t x, y, width, height; ///< the floor, in the level's tiles and after rotation
    int32_t type;
    uint8_t rotation; ///< quarter turns from +x toward +y
    bool is_main;
} ponor_room;

/// A band of `width` tiles, from (width - 1) / 2 before its centre line to width / 2 after it.
typedef struct ponor_corridor {
    ponor_tile start, bend, end; ///< the centre line; `bend` equals `end` if it is straight
    int32_t first, second;       ///< the rooms at `start` and at `end`
    int32_t length;              ///< steps along the centre line
    int32_t width, type;
} ponor_corridor;

/// A corridor tile next to the floor of a room. A wide doorway has one for each tile.
typedef struct ponor_door {
    int32_t x, y;
    int32_t room;
    int32_t type; ///< the corridor's
    int32_t side; ///< the way out of the room, in quarter turns from +x toward +y
} ponor_door;

/// Lock i is the only way from zone i to zone i + 1, and its key lies in zone i.
typedef struct ponor_lock {
    int32_t x, y, width, height; ///< the tiles that it closes
    ponor_tile key;
    int32_t key_room, corridor;
} ponor_lock;

/// Two rooms, `first` < `second`, with a way between them that enters no third room.
typedef struct ponor_link {
    int32_t first, second;
} ponor_link;

typedef enum ponor_room_fate {
    PONOR_ROOM_KEPT,
    PONOR_ROOM_CROWDED_OUT, ///< found no free spot
    PONOR_ROOM_PASSED_BY    ///< no corridor runs through it
} ponor_room_fate;

typedef enum ponor_edge_role {
    PONOR_EDGE_UNUSED,
    PONOR_EDGE_TREE,
    PONOR_EDGE_LOOP
} ponor_edge_role;

/// How a layout came about. Rooms are numbered as spawned; those kept keep their order.
typedef struct ponor_stages {
    /// [frame][room]: as spawned, then each frame of the separation, and last as placed.
    const ponor_room *frames;
    const uint8_t *fates;    ///< a ponor_room_fate for each room
    const ponor_link *edges; ///< the triangulation of each zone's main rooms, and the gates
    const uint8_t *roles;    ///< a ponor_edge_role for each edge
    int32_t frame_count, room_count, edge_count;
    ponor_rect spawn; ///< in the level's tiles
} ponor_stages;

/// A finished dungeon, which owns all that it points to. Coordinates are the level's tiles.
typedef struct ponor_layout {
    ponor_grid grid;            ///< doors and locks are open
    int64_t origin_x, origin_y; ///< where tile (0, 0) lies in the world
    ponor_tile start, goal;
    int32_t start_room, goal_room;
    const ponor_room *rooms;
    const int32_t *zones; ///< for each room, the number of locks between the start and it
    const ponor_corridor *corridors;
    const ponor_door *doors; ///< in order of room
    const ponor_lock *locks;
    int32_t room_count, corridor_count, door_count, lock_count;

    const ponor_link *links; ///< with PONOR_KEEP_LINKS: the room graph, in order of `first`
    int32_t link_count;
    /// With PONOR_KEEP_LINKS: the independent round trips through rooms. Unlike the cycles of
    /// `links`, this does not count the triangle that three rooms form at one junction.
    int32_t cycle_count;

    ponor_stages stages; ///< with PONOR_KEEP_STAGES
} ponor_layout;

/// The parts of a layout that cost extra. They never change the rest, but a room graph past
/// PONOR_MAX_LINKS gives PONOR_TOO_LARGE.
#define PONOR_KEEP_LINKS 1
#define PONOR_KEEP_STAGES 2

/// Builds a dungeon. `keep` is 0 or an OR of the flags above. Free `*layout` with
/// ponor_layout_free; after a failure it is NULL.
PONOR_API ponor_status ponor_dungeon_layout(const ponor_dungeon_def *dungeon, int keep,
                                            ponor_layout **layout, const ponor_run *run);

/// NULL is ignored.
PONOR_API void ponor_layout_free(ponor_layout *layout);

// ---- Regions, distances and paths -------------------------------------------------------------

/// Writes one label a cell: 0 for solid, and 1 to `*count` for the open regions in the order of
/// their first cells. Cells join across faces. For a grid, pass a volume of depth 1.
PONOR_API ponor_status ponor_region_labels(ponor_volume volume, int32_t *labels, int32_t *count,
                                           const ponor_run *run);

/// Writes the Euclidean distance from the centre of each tile to that of the nearest wall. Tiles
/// outside the grid count as wall.
PONOR_API ponor_status ponor_wall_distances(ponor_grid grid, double *distances,
                                            const ponor_run *run);

/// Writes the length of the shortest path from `source` to each tile, or infinity. `moves` is 4,
/// or 8 for diagonals of length sqrt(2) that cut no corner.
PONOR_API ponor_status ponor_path_distances(ponor_grid grid, ponor_tile source, int32_t moves,
                                            double *distances, const ponor_run *run);

typedef struct ponor_path_info {
    int32_t cell_count; ///< both ends included; 0 if there is no path
    double length;
} ponor_path_info;

/// Writes a shortest path to `cells`, which has room for as many tiles as the grid has open.
PONOR_API ponor_status ponor_shortest_path(ponor_grid grid, ponor_tile start, ponor_tile goal,
                                           int32_t moves, ponor_tile *cells, ponor_path_info *info,
                                           const ponor_run *run);

// ---- Metrics ----------------------------------------------------------------------------------

/// docs/metrics.md defines each of these.
typedef enum ponor_metric {
    PONOR_METRIC_OPEN_FRACTION,
    PONOR_METRIC_REGIONS,
    PONOR_METRIC_LARGEST_REGION,
    PONOR_METRIC_SPANS,
    PONOR_METRIC_PATH_LENGTH,
    PONOR_METRIC_TORTUOSITY,
    PONOR_METRIC_DEAD_ENDS,
    PONOR_METRIC_ISLANDS,
    PONOR_METRIC_CHOKEPOINTS,
    PONOR_METRIC_CLEARANCE,
    PONOR_METRIC_VISIBILITY,
    PONOR_METRIC_SURFACE_AREA,    ///< of voxels, which also have the first three
    PONOR_METRIC_NATURAL_REGIONS, ///< this and the next come from sweeps of caves
    PONOR_METRIC_DUG_FRACTION,
    PONOR_METRIC_ROOM_COUNT, ///< this and the rest are of layouts
    PONOR_METRIC_MAIN_ROOM_COUNT,
    PONOR_METRIC_CORRIDOR_LENGTH,
    PONOR_METRIC_MEAN_DEGREE,
    PONOR_METRIC_MAX_DEGREE,
    PONOR_METRIC_CYCLES,
    PONOR_METRIC_CRITICAL_PATH,
    PONOR_METRIC_COUNT
} ponor_metric;

/// A set of metrics has bit `1 << metric` for each. This is the set of all.
#define PONOR_ALL_METRICS 2097151

/// One value for each ponor_metric. It is NaN if it was not wanted, or if the world has none.
typedef struct ponor_metrics {
    double values[PONOR_METRIC_COUNT];
} ponor_metrics;

/// `start` and `goal` may be NULL, and then there is no path to measure.
PONOR_API ponor_status ponor_measure_grid(ponor_grid grid, const ponor_tile *start,
                                          const ponor_tile *goal, uint32_t wanted,
                                          ponor_metrics *metrics, const ponor_run *run);

PONOR_API ponor_status ponor_measure_volume(ponor_volume volume, uint32_t wanted,
                                            ponor_metrics *metrics, const ponor_run *run);

/// Measures the level, and the rooms of a layout that was built with PONOR_KEEP_LINKS.
PONOR_API ponor_status ponor_measure_layout(const ponor_layout *layout, uint32_t wanted,
                                            ponor_metrics *metrics, const ponor_run *run);

// ---- Batches and sweeps -----------------------------------------------------------------------

/// Each call below makes one world for each of these, in place of its recipe's own seed.
typedef struct ponor_seeds {
    const uint64_t *values;
    int64_t count;
} ponor_seeds;

/// The caller's room for levels: for each, width * height tiles, a start and a goal.
typedef struct ponor_batch {
    uint8_t *tiles;
    ponor_tile *starts, *goals;
    int32_t width, height;
} ponor_batch;

/// Fills `batch` as ponor_cave_level would. After PONOR_INFEASIBLE, `*failed` is the index of the
/// first seed that gives no level.
PONOR_API ponor_status ponor_cave_levels(const ponor_cave_def *cave, ponor_seeds seeds,
                                         ponor_batch batch, int64_t *failed, const ponor_run *run);

/// Builds one dungeon for each seed, as ponor_dungeon_layout would. Free each with
/// ponor_layout_free; after a failure all are NULL.
PONOR_API ponor_status ponor_dungeon_layouts(const ponor_dungeon_def *dungeon, ponor_seeds seeds,
                                             int keep, ponor_layout **layouts,
                                             const ponor_run *run);

/// Writes the width and then the height of each of `count` layouts to `sizes`.
PONOR_API ponor_status ponor_layout_sizes(ponor_layout *const *layouts, int64_t count,
                                          int32_t *sizes);

/// Copies each level to the top left of its slot, and fills the rest of the slot with wall.
PONOR_API ponor_status ponor_pack_layouts(ponor_layout *const *layouts, int64_t count,
                                          ponor_batch batch, const ponor_run *run);

/// The caller's room for the results of a sweep, one item in each array for each seed.
typedef struct ponor_sweep_rows {
    ponor_metrics *metrics;
    uint8_t *digests; ///< PONOR_DIGEST_BYTES each, of the tiles or voxels
    /// A world whose recipe cannot be met does not end the sweep. It has true here, NaN for each
    /// metric and a digest of zeros.
    bool *infeasible;
} ponor_sweep_rows;

/// Makes, measures and hashes levels without keeping them.
PONOR_API ponor_status ponor_sweep_caves(const ponor_cave_def *cave, int32_t width, int32_t height,
                                         ponor_seeds seeds, uint32_t wanted, ponor_sweep_rows rows,
                                         const ponor_run *run);

/// The same for the voxels over `width` by `depth` columns from (0, 0).
PONOR_API ponor_status ponor_sweep_terrain(const ponor_terrain_def *terrain, int32_t width,
                                           int32_t depth, ponor_seeds seeds, uint32_t wanted,
                                           ponor_sweep_rows rows, const ponor_run *run);

/// The same for dungeons. `type_counts` may be NULL; otherwise it gets, for each seed, the number
/// of rooms of each of the recipe's types.
PONOR_API ponor_status ponor_sweep_dungeons(const ponor_dungeon_def *dungeon, ponor_seeds seeds,
                                            uint32_t wanted, ponor_sweep_rows rows,
                                            int32_t *type_counts, const ponor_run *run);

// END DECLARATIONS

#ifdef __cplusplus
}
#endif

#endif
