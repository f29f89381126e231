// What takes the viewer's place in a build with -DCAROM_VIEWER=OFF: each call says why it cannot.
#include "base/error.h"
#include "viewer/viewer.h"

static carom_status refuse(bool *opened, carom_error *error) {
    if (opened) *opened = false;
    return CAROM_FAIL(error, CAROM_INVALID,
                      "this carom was built without the viewer (-DCAROM_VIEWER=OFF)");
}

bool carom_viewer_has_display(void) {
    return false;
}

carom_status carom_viewer_run(carom_session *session, const carom_viewer_options *options,
                              bool *opened, carom_error *error) {
    (void)session, (void)options;
    return refuse(opened, error);
}

carom_status carom_viewer_replay(carom_history *history, const carom_viewer_options *options,
                                 bool *opened, carom_error *error) {
    (void)history, (void)options;
    return refuse(opened, error);
}

carom_status carom_viewer_screenshot_tick(carom_history *history, uint64_t tick,
                                          const carom_picture_options *options, const char *path,
                                          carom_error *error) {
    (void)history, (void)tick, (void)options, (void)path;
    return refuse(NULL, error);
}

carom_status carom_viewer_screenshot(const carom_frame *frame, const carom_picture_options *options,
                                     const char *path, carom_error *error) {
    (void)frame, (void)options, (void)path;
    return refuse(NULL, error);
}
