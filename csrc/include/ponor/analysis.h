// BEGIN DECLARATIONS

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

// END DECLARATIONS
