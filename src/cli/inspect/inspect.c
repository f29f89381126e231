// `carom inspect`: its options, and the order of its work.
#include "cli/inspect/inspect.h"
#include "base/memory.h"
#include "cli/options/outputs.h"
#include "math/linear.h"
#include <string.h>

static int report(const carom_arguments *arguments, carom_model *model,
                  carom_inspection *inspection) {
    *inspection = (carom_inspection){.model = carom_model_describe(model),
                                     .sphere = carom_model_sphere(model)};
    carom_error error;
    if (!carom_inspect_faults(inspection->model, &inspection->faults))
        return carom_complain(CAROM_EXIT_FAILED, "%s: out of memory", inspection->model->path);
    if (carom_inspect_fits(model, inspection, &error) != CAROM_OK)
        return carom_complain(CAROM_EXIT_FAILED, "%s", error.message);
    carom_interrupt_catch(); // From here on there are files to finish.
    if (carom_option_given(arguments, "json"))
        carom_inspect_print_json(inspection);
    else
        carom_inspect_print(inspection);
    const char *picture = carom_option_text(arguments, "screenshot");
    if (picture && carom_inspect_picture(inspection, picture, &error) != CAROM_OK)
        return carom_complain(CAROM_EXIT_FAILED, "%s", error.message);
    return CAROM_EXIT_OK;
}

static int inspect(const carom_arguments *arguments) {
    int status = carom_check_outputs(arguments, "model");
    if (status != CAROM_EXIT_OK) return status;
    if (carom_stdout_is_taken(arguments))
        return carom_wrong_call(arguments->command,
                                "--screenshot and the report would both write to stdout");
    // A large model takes seconds, and there is no work to save, so a signal ends that at once.
    carom_interrupt_release();
    carom_model_options chosen = {carom_splat(carom_option_number(arguments, "scale", 1)),
                                  CAROM_UP_FILE};
    const char *up = carom_option_text(arguments, "up");
    if (up) chosen.up = strcmp(up, "z") == 0 ? CAROM_UP_Z : CAROM_UP_Y;
    carom_model *model = NULL;
    carom_error error;
    carom_status loaded = carom_model_load(arguments->operands[0], &chosen, NULL, &model, &error);
    if (loaded != CAROM_OK)
        return carom_complain(loaded == CAROM_INVALID ? CAROM_EXIT_USAGE : CAROM_EXIT_FAILED, "%s",
                              error.message);
    for (size_t i = 0; status == CAROM_EXIT_OK && carom_model_file(model, i); i++)
        status = carom_check_input(arguments, carom_model_file(model, i));
    carom_inspection inspection = {0};
    if (status == CAROM_EXIT_OK) status = report(arguments, model, &inspection);
    carom_free(NULL, inspection.uncovered);
    carom_model_release(model);
    return status;
}

static const carom_option options[] = {
    {"json", CAROM_OPTION_FLAG, NULL, "Print the report as one JSON object.", 0, 0},
    {"screenshot", CAROM_OPTION_PATH, "FILE.png", "Draw the volumes side by side.", 0, 0},
    {"scale", CAROM_OPTION_NUMBER, "N", "Multiply sizes by N, as carom.model's scale does.", -1e9,
     1e9},
    {"up", CAROM_OPTION_CHOICE, "y|z", "The axis that is up in the file.", 0, 0},
    {0},
};

const carom_command carom_inspect_command = {
    .name = "inspect",
    .operands = "MODEL",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Report a model's bounds, faults, and how well each volume fits",
    .description =
        "Loads an OBJ, glTF, GLB, FBX, STL or PLY file as carom.model does. Reports its triangles, "
        "collision parts, meshes without collision, bounds and faults, compares the volumes that "
        "model:shape can fit to it, "
        "and recommends one.\n"
        "False hits are the share of lines through a volume that miss the model. Misses are the "
        "share of lines through the model that miss the volume. Cost is the time to sweep a small "
        "ball against the volume on this machine, with the sphere as 1.",
    .examples = "carom inspect robot.glb\n"
                "carom inspect bracket.stl --scale 0.001 --up z --screenshot bracket.png\n"
                "carom inspect level.obj --json",
    .options = options,
    .run = inspect,
};
