// An inspection as a picture: the model in each of its volumes, in two rows, at one size.
#include "base/error.h"
#include "cli/inspect/inspect.h"
#include "host/capture/capture.h"
#include "math/linear.h"
#include "viewer/viewer.h"

#define COLUMNS 4
#define COLUMN_WIDTH 2.9 ///< In radii of the model.
#define ROW_HEIGHT 3.0
#define CAMERA_DISTANCE 9

/// The rows run this way and the camera faces them, which shows each model from a corner.
static const carom_vec rightward = {0.8, 0, -0.6};

typedef struct {
    carom_frame_actor actors[2 * CAROM_VOLUME_COUNT];
    carom_frame_draw draws[CAROM_VOLUME_COUNT];
    carom_line labels[CAROM_VOLUME_COUNT];
    carom_frame frame;
} exhibit;

static carom_frame_actor *add_actor(exhibit *show, const carom_inspection *inspection,
                                    carom_vec center) {
    carom_frame_actor *actor = &show->actors[show->frame.actors.count++];
    double scale = inspection->sphere.radius > 0 ? 1 / inspection->sphere.radius : 1;
    *actor = carom_frame_actor_default(show->frame.actors.count);
    actor->scale = carom_splat(scale);
    actor->motion.position = carom_add_scaled(center, inspection->sphere.center, -scale);
    return actor;
}

static unsigned columns_for(const carom_inspection *inspection) {
    return inspection->fits[CAROM_VOLUME_AUTHORED].shape ? COLUMNS : COLUMNS - 1;
}

static void add_volume(exhibit *show, const carom_inspection *inspection, carom_volume volume,
                       carom_look *look) {
    const carom_volume_fit *fit = &inspection->fits[volume];
    unsigned columns = columns_for(inspection);
    unsigned row = volume / columns;
    double column = volume % columns + (columns == COLUMNS ? 0.5 * row : 0);
    carom_vec center = carom_scale(rightward, COLUMN_WIDTH * column);
    center.y = 1.2 + ROW_HEIGHT * (1 - row);
    if (look) {
        carom_frame_actor *model = add_actor(show, inspection, center);
        model->look = look;
        model->shape = fit->shape;
    }

    bool best = volume == inspection->recommended;
    carom_frame_actor *shell = add_actor(show, inspection, center);
    shell->shape = fit->shape;
    shell->color = best ? (carom_rgba){90, 230, 130, 80} : (carom_rgba){90, 170, 255, 80};

    show->labels[volume] =
        carom_format("%s: %.0f%% false hits", carom_volume_names[volume], 100 * fit->false_hits);
    carom_frame_draw *draw = &show->draws[show->frame.draws.count++];
    *draw = (carom_frame_draw){.kind = CAROM_DRAW_TEXT,
                               .at = CAROM_TRANSFORM_IDENTITY,
                               .text = show->labels[volume].text,
                               .color = shell->color};
    draw->color.a = UINT8_MAX;
    draw->at.position = carom_add(center, (carom_vec){0, -1.4, 0});
}

carom_status carom_inspect_picture(const carom_inspection *inspection, const char *path,
                                   carom_error *error) {
    carom_look *look = NULL;
    CAROM_TRY(carom_look_of_model(inspection->model, &look, error));
    exhibit show = {0};
    show.frame.actors.items = show.actors;
    show.frame.draws.items = show.draws;
    for (carom_volume volume = 0; volume < CAROM_VOLUME_COUNT; volume++)
        if (inspection->fits[volume].shape) add_volume(&show, inspection, volume, look);
    carom_line caption = carom_format("%.160s: %zu triangles. Recommended: %s.",
                                      inspection->model->path, inspection->model->triangle_count,
                                      carom_volume_names[inspection->recommended]);
    carom_vec middle = carom_scale(rightward, COLUMN_WIDTH * (columns_for(inspection) - 1) / 2);
    middle.y = 0.9 + ROW_HEIGHT / 2;
    carom_vec back = {-rightward.z, 0.35, rightward.x};
    show.frame.camera =
        (carom_frame_camera){.has_position = true,
                             .has_target = true,
                             .position = carom_add_scaled(middle, back, CAMERA_DISTANCE),
                             .target = middle};
    carom_picture_options options = {.caption = caption.text};
    carom_status status = carom_viewer_screenshot(&show.frame, &options, path, error);
    carom_look_release(look);
    return status;
}
