#include "visit.h"

#include <math.h>
#include <stdlib.h>

// The default view needs this many chunks on a side, whatever its size in pixels.
enum { CHUNKS = 5, SIDE = CHUNKS * PONOR_CAVE_CHUNK };

struct pw_visit {
    ponor_textures *textures;
    ponor_window *window;
    ponor_walker walker;
    ponor_view_def view;
    ponor_renderer *renderer;
    ponor_frame frame;
    double area[4];
    uint8_t tiles[SIDE * SIDE];
    uint8_t digest[PONOR_DIGEST_BYTES];
};

pw_visit *pw_create(void) {
    const ponor_image built_in = {0};
    pw_visit *visit = calloc(1, sizeof *visit);
    if (visit &&
        ponor_textures_create(built_in, built_in, built_in, &visit->textures, NULL) != PONOR_OK) {
        free(visit);
        return NULL;
    }
    return visit;
}

bool pw_is_rule(const char *text) {
    ponor_rule rule;
    return ponor_rule_parse(text, &rule) == PONOR_OK;
}

static ponor_status follow(ponor_window *window, ponor_pose pose) {
    return ponor_window_follow(window, pose.x >> 16, pose.y >> 16);
}

static ponor_status copy_tiles(pw_visit *visit) {
    ponor_rect area = ponor_window_area(visit->window);
    visit->area[0] = (double)area.x;
    visit->area[1] = (double)area.y;
    visit->area[2] = area.width;
    visit->area[3] = area.height;
    return ponor_window_tiles(visit->window, visit->tiles);
}

static ponor_status spawn(ponor_walker *walker, ponor_window *window, bool look_around) {
    ponor_world world = {.window = window};
    ponor_status status = ponor_walker_spawn(walker, world, NULL);
    if (status == PONOR_OK) {
        status = follow(window, walker->pose);
    }
    if (status == PONOR_OK && look_around) {
        status = ponor_walker_look_around(walker, world, NULL);
    }
    return status;
}

ponor_status pw_enter(pw_visit *visit, uint64_t seed, double fill, const char *rule, int32_t steps,
                      bool connect, double x, double y, double angle) {
    ponor_cave_def cave = {.seed = seed, .fill = fill, .steps = steps, .connect = connect};
    ponor_walker walker = ponor_default_walker();
    ponor_window *window = NULL;
    ponor_status status = ponor_rule_parse(rule, &cave.rule);
    if (status == PONOR_OK) {
        status = ponor_pose_at(x, y, isnan(angle) ? 0 : angle, &walker.pose);
    }
    if (status == PONOR_OK) {
        status = ponor_window_create(&cave, CHUNKS, walker.pose.x >> 16, walker.pose.y >> 16,
                                     &window, NULL);
    }
    if (status == PONOR_OK) {
        status = spawn(&walker, window, isnan(angle));
    }
    if (status != PONOR_OK) {
        ponor_window_destroy(window);
        return status;
    }
    ponor_window_destroy(visit->window);
    visit->window = window;
    visit->walker = walker;
    return copy_tiles(visit);
}

static void release(ponor_renderer *renderer, ponor_frame frame) {
    ponor_renderer_destroy(renderer);
    free(frame.pixels);
    free(frame.ray_ends);
}

ponor_status pw_resize(pw_visit *visit, int32_t width, int32_t height) {
    ponor_view_def view = ponor_default_view();
    view.width = width;
    view.height = height;
    ponor_renderer *renderer = NULL;
    ponor_status status = ponor_renderer_create(view, visit->textures, &renderer, NULL);
    if (status != PONOR_OK) {
        return status;
    }
    ponor_frame frame = {.pixels = calloc((size_t)width * height, 4),
                         .ray_ends = calloc(width, 2 * sizeof(float))};
    if (!frame.pixels || !frame.ray_ends) {
        release(renderer, frame);
        return PONOR_OUT_OF_MEMORY;
    }
    release(visit->renderer, visit->frame);
    visit->view = view;
    visit->renderer = renderer;
    visit->frame = frame;
    return PONOR_OK;
}

// A longer step could run into the edge of the window, which is a wall to the walker.
static int32_t as_step(double tiles) {
    return (int32_t)(fmin(fmax(tiles, -PONOR_CAVE_CHUNK), PONOR_CAVE_CHUNK) * PONOR_FIXED_ONE);
}

ponor_status pw_move(pw_visit *visit, double forward, double right, double turn) {
    ponor_pose turned;
    ponor_status status = ponor_pose_at(0, 0, turn, &turned);
    if (status == PONOR_OK) {
        visit->walker.pose.angle += turned.angle;
        status = ponor_walker_move(&visit->walker, (ponor_world){.window = visit->window},
                                   as_step(forward), as_step(right), NULL);
    }
    if (status == PONOR_OK) {
        status = follow(visit->window, visit->walker.pose);
    }
    return status == PONOR_OK ? copy_tiles(visit) : status;
}

ponor_status pw_draw(pw_visit *visit) {
    return ponor_renderer_draw(visit->renderer, (ponor_world){.window = visit->window},
                               visit->walker.pose, visit->frame, NULL);
}

double pw_x(const pw_visit *visit) { return (double)visit->walker.pose.x / PONOR_FIXED_ONE; }

double pw_y(const pw_visit *visit) { return (double)visit->walker.pose.y / PONOR_FIXED_ONE; }

double pw_angle(const pw_visit *visit) {
    return visit->walker.pose.angle / 0x1p31 * 3.141592653589793;
}

const uint8_t *pw_pixels(const pw_visit *visit) { return visit->frame.pixels; }

const float *pw_ray_ends(const pw_visit *visit) { return visit->frame.ray_ends; }

const uint8_t *pw_tiles(const pw_visit *visit) { return visit->tiles; }

const double *pw_area(const pw_visit *visit) { return visit->area; }

const uint8_t *pw_tiles_digest(pw_visit *visit) {
    ponor_rect area = ponor_window_area(visit->window);
    ponor_digest_grid((ponor_grid){visit->tiles, area.width, area.height}, visit->digest);
    return visit->digest;
}

const uint8_t *pw_pixels_digest(pw_visit *visit) {
    const int64_t shape[] = {visit->view.height, visit->view.width, 4};
    ponor_digest digest;
    ponor_digest_begin(&digest);
    ponor_digest_array(&digest, 'u', 1, 3, shape);
    ponor_digest_bytes(&digest, visit->frame.pixels, (size_t)(shape[0] * shape[1] * shape[2]));
    ponor_digest_end(&digest, visit->digest);
    return visit->digest;
}
