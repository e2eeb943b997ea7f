// BEGIN DECLARATIONS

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
#define PONOR_CAVE_MAX_STEPS 256
#define PONOR_CAVE_MAX_LEVEL_TILES 268435456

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

// END DECLARATIONS
