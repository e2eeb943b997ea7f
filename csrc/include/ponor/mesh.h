// BEGIN DECLARATIONS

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
PONOR_API ponor_status ponor_terrain_mesh(const ponor_terrain_def *terrain, ponor_rect area,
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
#define PONOR_MAX_VIEW_DISTANCE 64
/// A chunk's slot is below this: (2 * PONOR_MAX_VIEW_DISTANCE + 3)^2.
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
    /// are more than one further. From 0 to PONOR_MAX_VIEW_DISTANCE.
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

// END DECLARATIONS
