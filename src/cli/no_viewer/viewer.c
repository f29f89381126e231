// What takes the viewer's place in a build with -DCAROM_VIEWER=OFF: each call says why it cannot.
#include "viewer/viewer.h"
#include "base/error.h"

static carom_status refuse(carom_error *error) {
    return CAROM_FAIL(error, CAROM_INVALID,
                      "this carom was built without the viewer (-DCAROM_VIEWER=OFF)");
}

carom_status carom_viewer_open(const carom_viewer_options *options, carom_viewer **viewer,
                               carom_error *error) {
    (void)options, (void)viewer;
    return refuse(error);
}

void carom_viewer_close(carom_viewer *viewer) {
    (void)viewer;
}

const char *carom_viewer_wait(void *viewer, const char *where, int seconds) {
    (void)viewer, (void)where, (void)seconds;
    return NULL;
}

carom_status carom_viewer_run(carom_viewer *viewer, carom_session *session, carom_error *error) {
    (void)viewer, (void)session;
    return refuse(error);
}

carom_status carom_viewer_replay(carom_viewer *viewer, carom_history *history, carom_error *error) {
    (void)viewer, (void)history;
    return refuse(error);
}

carom_status carom_viewer_check_drawing(carom_error *error) {
    return refuse(error);
}

carom_status carom_viewer_screenshot_tick(carom_history *history, uint64_t tick,
                                          const carom_picture_options *options, const char *path,
                                          carom_error *error) {
    (void)history, (void)tick, (void)options, (void)path;
    return refuse(error);
}

carom_status carom_viewer_screenshot(const carom_frame *frame, const carom_picture_options *options,
                                     const char *path, carom_error *error) {
    (void)frame, (void)options, (void)path;
    return refuse(error);
}
