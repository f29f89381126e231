#include "expedition.h"
#include "platform/folder.h"
#include <stdlib.h>

static expedition explore(carom_run_def def, carom_exploring_options options) {
    def.output = NULL;
    expedition done = {carom_run_create(&def)};
    if (carom_run_error(done.run)) fail_msg("%s", carom_run_error(done.run));
    carom_error error;
    if (carom_run_explore(done.run, &options, &done.result, &error) != CAROM_OK)
        fail_msg("%s", error.message);
    return done;
}

expedition explore_level(const char *path, const char *walk_options, const char *rules,
                         int64_t seed) {
    carom_buffer source = {0};
    carom_buffer_format(&source, "require('carom.playthrough').of_level(..., %s, %s)", walk_options,
                        rules);
    carom_run_def def = carom_run_def_default();
    def.script = path;
    def.source = source.bytes;
    def.seed = seed;
    expedition done = explore(def, (carom_exploring_options){.jobs = 2, .full_report = true});
    carom_buffer_free(&source);
    return done;
}

expedition explore_script(const char *path, const char *name, int64_t seed,
                          carom_exploring_options options) {
    carom_run_def def = carom_run_def_default();
    def.script = path;
    def.exploration = name;
    def.seed = seed;
    return explore(def, options);
}

void end_expedition(expedition *done) {
    carom_exploration_free(&done->result);
    carom_run_destroy(done->run);
}

bool is_long_run(void) {
    return getenv("CAROM_EXPLORE_LONG") != NULL;
}

int case_count(int in_full, int usually, int sanitized) {
#ifdef CAROM_SANITIZED
    usually = sanitized;
#endif
    (void)sanitized;
    return is_long_run() ? in_full : usually;
}

const char *shared_file(const char *name) {
    static carom_buffer folder, path;
    if (folder.length == 0 && carom_path_resolve("../shared", &folder)) return NULL;
    carom_buffer_clear(&path);
    carom_buffer_format(&path, "%s/%s", folder.bytes, name);
    return carom_path_taken(path.bytes) ? path.bytes : NULL;
}
