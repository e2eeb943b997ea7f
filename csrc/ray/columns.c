// Finds the wall that each column sees, with few rays. No tile fits between two rays that hit the
// same face, so the columns between them hit it too. The same holds for close rays that miss.
#include "base/integer.h"
#include "ray/view.h"

enum { SIDE_LIGHT = 192 }; // out of 256, for the faces that look along y

typedef struct caster {
    const pn_lens *lens;
    const pn_camera *camera;
    pn_reader *reader;
    const pn_columns *columns;
} caster;

typedef struct sample {
    int32_t column;
    bool hit;
    pn_ray ray;
} sample;

static sample cast_column(const caster *view, int32_t column) {
    const pn_camera *camera = view->camera;
    int64_t x = camera->leftmost[0] + column * camera->step[0];
    int64_t y = camera->leftmost[1] + column * camera->step[1];
    int64_t tiles = (view->lens->far + PN_OVERSHOOT) >> PN_FIXED_BITS;
    sample result = {.column = column, .ray = pn_ray_from(camera->pose, x, y)};
    result.hit =
        pn_walk(view->reader, &result.ray, (tiles * (llabs(x) + llabs(y)) >> PN_SINE_BITS) + 3);
    return result;
}

static void texture_column(const caster *view, int32_t column, const pn_ray *ray, int64_t depth) {
    const pn_lens *lens = view->lens;
    ponor_pose pose = view->camera->pose;
    int64_t along = (ray->side ? pose.x : pose.y) - ray->cell[!ray->side] * PN_FIXED_ONE +
                    (depth * ray->direction[!ray->side] >> PN_SINE_BITS);
    int64_t tile = ray->cell[!ray->side] & ((1 << lens->span_bits) - 1);
    along = (tile * PN_FIXED_ONE + PN_CLAMP(along, 0, PN_FIXED_ONE - 1)) >> lens->span_bits;
    // An image reads from left to right on every face.
    bool reversed = ray->side ? ray->direction[1] > 0 : ray->direction[0] < 0;
    int32_t u = (int32_t)(reversed ? PN_FIXED_ONE - 1 - along : along);

    int level = pn_level_at(lens, depth);
    int bits = lens->textures->bits - level;
    uint64_t rise = (uint64_t)depth * lens->density >> (PN_DENSITY_BITS - 30);
    view->columns->texel[column] =
        pn_level_start(lens->textures, true, level) + (u >> (PN_FIXED_BITS - bits));
    view->columns->rise[column] = (int32_t)PN_MIN(rise, INT32_MAX);
    view->columns->shift[column] = 31 - bits;
}

// Fills the columns from `from` up to `end` with what `from` saw.
static void fill_columns(const caster *view, const sample *from, int32_t end) {
    const pn_lens lens = *view->lens;
    const pn_camera camera = *view->camera;
    const pn_columns columns = *view->columns;
    const ponor_textures *textures = lens.textures;
    uint32_t colour = textures->pairs[pn_level_start(textures, true, textures->bits)].upper;
    pn_ray ray = from->ray;
    for (int32_t column = from->column; column < end; column++) {
        int64_t depth = !from->hit     ? PN_NO_WALL
                        : ray.side < 0 ? 0
                                       : pn_ray_depth(&ray, camera.pose);
        bool seen = depth <= lens.far && ray.side >= 0;
        int32_t light = seen ? pn_light_at(&lens, depth) * (ray.side ? SIDE_LIGHT : 256) >> 8 : 0;
        columns.depth[column] = depth <= lens.far ? (int32_t)depth : PN_NO_WALL;
        columns.light[column] = lens.textured ? light : (int32_t)pn_lit(colour, light);
        if (lens.textured && seen) {
            texture_column(view, column, &ray, depth);
        } else if (lens.textured) {
            columns.texel[column] = columns.rise[column] = columns.shift[column] = 0;
        }
        ray.direction[0] += camera.step[0];
        ray.direction[1] += camera.step[1];
    }
}

static bool see_the_same(const pn_lens *lens, const sample *left, const sample *right) {
    if (!left->hit || !right->hit) {
        return left->hit == right->hit && right->column - left->column <= lens->no_gaps;
    }
    return left->ray.cell[0] == right->ray.cell[0] && left->ray.cell[1] == right->ray.cell[1] &&
           left->ray.side == right->ray.side;
}

// Fills the columns from `left` up to `right`.
static void bisect(const caster *view, const sample *left, const sample *right) {
    if (right->column - left->column <= 1 || see_the_same(view->lens, left, right)) {
        fill_columns(view, left, right->column);
        return;
    }
    sample middle = cast_column(view, (left->column + right->column) / 2);
    bisect(view, left, &middle);
    bisect(view, &middle, right);
}

void pn_cast_columns(const pn_lens *lens, const pn_camera *camera, pn_reader *reader,
                     const pn_columns *columns) {
    caster view = {lens, camera, reader, columns};
    sample first = cast_column(&view, 0);
    sample last = cast_column(&view, lens->width - 1);
    bisect(&view, &first, &last);
    fill_columns(&view, &last, lens->width);
}
