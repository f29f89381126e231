// `carom inspect`: its options, and the order of its work.
#include "cli/inspect/inspect.h"
#include "base/memory.h"
#include "cli/options/level_options.h"
#include "cli/options/outputs.h"
#include "model/formats/formats.h"
#include "record/json.h"

static int examine(carom_model *model, carom_inspection *inspection) {
    *inspection = (carom_inspection){.model = carom_model_describe(model),
                                     .sphere = carom_model_sphere(model)};
    carom_error error;
    if (!carom_inspect_faults(inspection->model, &inspection->faults))
        return carom_complain(CAROM_EXIT_FAILED, "%s: out of memory", inspection->model->path);
    return carom_note_fault(carom_inspect_fits(model, inspection, &error), &error, CAROM_EXIT_OK);
}

/// The file is a model, if the inspection has one, or a level, or both.
static int report(const carom_arguments *arguments, const carom_inspection *inspection,
                  const carom_level_info *level) {
    carom_interrupt_catch(); // From here on there are files to finish.
    for (size_t i = 0; level && i < level->warning_count; i++)
        (void)fprintf(stderr, "warning: %s\n", level->warnings[i]);
    bool json = carom_option_given(arguments, "json");
    if (inspection->model) {
        (json ? carom_inspect_print_json : carom_inspect_print)(inspection);
    } else if (level && json) {
        printf("{\"format\":\"%s\"", level->format);
        carom_json_text(stdout, "path", level->path);
    } else if (level) {
        printf("%s (%s)\n", level->path, level->format);
    }
    if (json) {
        carom_inspect_print_actors_json(level);
        puts("}");
    } else if (level) {
        carom_inspect_print_actors(level);
    }
    const char *picture = carom_option_text(arguments, "screenshot");
    if (!picture) return CAROM_EXIT_OK;
    carom_error error;
    return carom_note_fault(inspection->model ? carom_inspect_picture(inspection, picture, &error)
                                              : carom_inspect_level_picture(level, picture, &error),
                            &error, CAROM_EXIT_OK);
}

static bool draws_anything(const carom_level_info *level) {
    for (size_t i = 0; i < level->actor_count; i++)
        if (level->actors[i].model) return true;
    return false;
}

static int check_inputs(const carom_arguments *arguments, carom_input_files read) {
    int status = CAROM_EXIT_OK;
    for (size_t i = 0; i < read.count && status == CAROM_EXIT_OK; i++)
        status = carom_check_input(arguments, read.items[i].path);
    return status;
}

static int inspect(const carom_arguments *arguments) {
    int status = carom_check_outputs(arguments, "model");
    if (status != CAROM_EXIT_OK) return status;
    if (carom_stdout_is_taken(arguments))
        return carom_wrong_call(arguments->command,
                                "--screenshot and the report would both write to stdout");
    // A large model takes seconds, and there is no work to save, so a signal ends that at once.
    carom_interrupt_release();
    const char *path = arguments->operands[0];
    carom_model_options chosen = carom_model_options_given(arguments);
    carom_model *model = NULL;
    carom_level *level = NULL;
    carom_error as_model, as_level;
    bool is_model = carom_is_model(path) || !carom_is_level(path);
    if (is_model) (void)carom_model_load(NULL, path, &chosen, NULL, &model, &as_model);
    (void)carom_level_load(NULL, path, &chosen, NULL, &level, &as_level);
    if (!model && !level) {
        const carom_error *error = is_model ? &as_model : &as_level;
        return carom_complain(error->status == CAROM_INVALID ? CAROM_EXIT_USAGE : CAROM_EXIT_FAILED,
                              "%s", error->message);
    }
    if (is_model && !model && draws_anything(carom_level_describe(level)))
        (void)fprintf(stderr, "note: it does not load as one model: %s\n", as_model.message);
    if (!level)
        (void)fprintf(stderr, "warning: it does not load as a level: %s\n", as_level.message);
    if (model) status = check_inputs(arguments, carom_model_describe(model)->files);
    if (level && status == CAROM_EXIT_OK)
        status = check_inputs(arguments, carom_level_describe(level)->files);
    carom_inspection inspection = {0};
    if (status == CAROM_EXIT_OK && model) status = examine(model, &inspection);
    if (status == CAROM_EXIT_OK)
        status = report(arguments, &inspection, level ? carom_level_describe(level) : NULL);
    carom_level_release(level);
    carom_free(NULL, inspection.uncovered);
    carom_model_release(model);
    return status;
}

static const carom_option options[] = {
    {"json", CAROM_OPTION_FLAG, NULL, "Print the report as one JSON object.", 0, 0},
    {"screenshot", CAROM_OPTION_PATH, "FILE.png", "Draw the volumes side by side, or a map.", 0, 0},
    {"scale", CAROM_OPTION_NUMBER, "N", "Multiply sizes by N, as carom.model's scale does.", -1e9,
     1e9},
    {"up", CAROM_OPTION_CHOICE, "y|z", "The axis that is up in the file.", 0, 0},
    {0},
};

const carom_command carom_inspect_command = {
    .name = "inspect",
    .operands = "MODEL|LEVEL",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Report a model's faults and volumes, and a level's actors",
    .description =
        "Loads an OBJ, glTF, GLB, FBX, STL or PLY file as carom.model does. Reports its triangles, "
        "collision parts, meshes without collision, bounds and faults, compares the volumes that "
        "model:shape can fit to it, "
        "and recommends one. Then, and for a .map, .tmx or .tmj file, lists the actors that "
        "world:load would make.\n"
        "False hits are the share of lines through a volume that miss the model. Misses are the "
        "share of lines through the model that miss the volume. Cost is the time to sweep a small "
        "ball against the volume on this machine, with the sphere as 1.",
    .examples = "carom inspect robot.glb\n"
                "carom inspect bracket.stl --scale 0.001 --up z --screenshot bracket.png\n"
                "carom inspect keep.map --json",
    .options = options,
    .run = inspect,
};
