// Whether a point is inside a closed mesh, by counting the triangles that a ray crosses.
#include "shape/kinds/volume.h"
#include "shape/kinds/cluster.h"

typedef struct {
    const carom_volume *volume;
    bool (*counts)(const carom_shell *shell, const carom_shell *given);
    const carom_shell *given;
    carom_vec direction, across[2];
    bool odd;
    bool doubtful; ///< It passed so near an edge that it may have gone through a crack.
} parity_ray;

/// The ray starts at the origin.
static double cross_triangle(void *context, const carom_convex *piece, double limit) {
    parity_ray *ray = context;
    const carom_volume *volume = ray->volume;
    if (!ray->counts(&volume->shells[volume->shell_of[piece->triangle]], ray->given)) return limit;
    carom_vec xs = carom_mat_apply_transposed(&piece->axes, ray->across[0]);
    carom_vec ys = carom_mat_apply_transposed(&piece->axes, ray->across[1]);
    const carom_vec seen[4] = {{xs.x, ys.x, 0}, {xs.y, ys.y, 0}, {xs.z, ys.z, 0}, {xs.x, ys.x, 0}};
    int left = 0, clearly_left = 0, clearly_right = 0;
    for (int i = 0; i < 3; i++) {
        double side = carom_cross(seen[i], seen[i + 1]).z;
        double margin = volume->weld * carom_distance(seen[i], seen[i + 1]);
        left += side > 0;
        clearly_left += side > margin;
        clearly_right += side < -margin;
    }
    if (clearly_left > 0 && clearly_right > 0) return limit;
    ray->doubtful |= clearly_left + clearly_right < 3;
    carom_vec normal = carom_triangle_normal(&piece->axes);
    bool ahead = carom_dot(normal, piece->axes.x) * carom_dot(normal, ray->direction) > 0;
    ray->odd ^= ahead && left % 3 == 0;
    return limit;
}

bool carom_volume_parity(const carom_shape *shape, carom_vec point, carom_bounds bounds,
                         bool (*counts)(const carom_shell *shell, const carom_shell *given),
                         const carom_shell *given) {
    // None is along a line that a grid or a modeller would draw.
    static const carom_vec directions[] = {{0.1372, 0.9851, 0.1039},
                                           {0.8713, -0.3917, 0.2957},
                                           {-0.4139, -0.2711, -0.8691},
                                           {-0.7237, 0.3163, 0.6133}};
    const carom_volume *volume = &shape->mesh.volume;
    carom_placed near = {.shape = shape, carom_negate(point), CAROM_MAT_IDENTITY};
    carom_bounds start = {carom_splat(-2 * volume->weld), carom_splat(2 * volume->weld)};
    double length = 2 * carom_length(carom_bounds_size(bounds));
    parity_ray ray = {.doubtful = true};
    for (size_t i = 0; ray.doubtful && i < CAROM_COUNT_OF(directions); i++) {
        ray = (parity_ray){volume, counts, given, .direction = carom_normalized(directions[i])};
        carom_axes_across(ray.direction, 1, ray.across);
        carom_search search = {start, carom_scale(ray.direction, length), 1, false, NULL};
        carom_mesh_pieces(&near, CAROM_NO_INDEX, &search, cross_triangle, &ray);
    }
    return ray.odd;
}

typedef struct {
    const carom_shape *shape;
    carom_vec point;
    int depth; ///< The shells round the point, less the cavities.
} shell_count;

static bool is_same(const carom_shell *shell, const carom_shell *given) {
    return shell == given;
}

static bool count_shell(void *context, uint32_t item) {
    shell_count *count = context;
    const carom_shell *shell = &count->shape->mesh.volume.shells[item];
    if (carom_bounds_contain(shell->bounds, count->point) &&
        carom_volume_parity(count->shape, count->point, shell->bounds, is_same, shell))
        count->depth += shell->cavity ? -1 : 1;
    return true;
}

bool carom_volume_holds(const carom_placed *leaf, carom_vec point) {
    if (!carom_has_volume(leaf)) return false;
    carom_mat inverse = carom_mat_inverse(&leaf->basis);
    shell_count count = {leaf->shape, carom_mat_apply(&inverse, carom_sub(point, leaf->position)),
                         0};
    carom_tree_query(leaf->shape->mesh.volume.tree, (carom_bounds){count.point, count.point},
                     count_shell, &count);
    return count.depth != 0;
}
