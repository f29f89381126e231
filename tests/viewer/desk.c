#include "desk.h"
#include "platform/clock.h"
#include <arpa/inet.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 1280, STAGE_WIDTH = 900, STAGE_HEIGHT = 530, PATIENCE_SECONDS = 100 };

static process *server;
static long display;

long open_display(void) {
    need("command -v Xvfb && command -v xdotool");
    if (!server) {
        // -r: on a slow machine, a key that is let go late must not repeat.
        server =
            start("Xvfb -displayfd 1 -screen 0 1280x800x24 -nolisten tcp -noreset -r -fbdir .");
        await_out(server, "\n");
        display = strtol(server->out, NULL, 10);
    }
    return display;
}

process *open_window(const char *arguments) {
    open_display();
    char command[1024];
    snprintf(command, sizeof command, "env DISPLAY=:%ld CAROM_SCALE=1 carom %s", display,
             arguments);
    process *carom = start(command);
    await_title("*");
    act("mousemove 600 10"); // With no window manager, keys go to the window under the pointer.
    return carom;
}

int leave_desk(void **state) {
    if (server) stop(server, SIGTERM);
    server = NULL;
    return leave_scratch(state);
}

void act(const char *commands) {
    assert_status(shell("DISPLAY=:%ld xdotool %s", display, commands), 0);
}

void click(const char *place) {
    assert_status(shell("DISPLAY=:%ld xdotool mousemove %s mousedown 1 mouseup 1", display, place),
                  0);
}

void await_title(const char *pattern) {
    process *waited =
        shell("export DISPLAY=:%ld; end=$(($(date +%%s) + %d)); pattern='%s - carom'\n"
              "while [ $(date +%%s) -lt $end ]; do\n"
              "  title=$(xdotool search --name ' - carom$' getwindowname)\n"
              "  case $title in $pattern) exit 0;; esac; sleep 0.03\n"
              "done; echo \"$title\"; exit 1",
              display, PATIENCE_SECONDS, pattern);
    if (waited->status != 0) fail_msg("the title never was \"%s\"; it is %s", pattern, waited->out);
}

static bool is_near(const uint8_t bgr[3], carom_ink ink) {
    const int tolerance = 14;
    for (int i = 0; i < 3; i++)
        if (abs(bgr[i] - (int)(ink >> (16 - 8 * i) & 0xff)) > tolerance) return false;
    return true;
}

/// Xvfb keeps its screen in a file: a header, a table of colours, and then four bytes a pixel.
static int count_ink(carom_ink ink) {
    enum { HEADER_SIZE = 0, COLOR_COUNT = 19, COLOR_SIZE = 12 };
    static uint8_t screen[STAGE_HEIGHT][WIDTH][4];
    uint32_t header[COLOR_COUNT + 1];
    FILE *file = fopen("Xvfb_screen0", "rb");
    assert_non_null(file);
    assert_int_equal(fread(header, sizeof header, 1, file), 1);
    fseek(file, (long)ntohl(header[HEADER_SIZE]) + (long)ntohl(header[COLOR_COUNT]) * COLOR_SIZE,
          SEEK_SET);
    assert_int_equal(fread(screen, sizeof screen, 1, file), 1);
    fclose(file);
    int count = 0;
    for (int y = 0; y < STAGE_HEIGHT; y++)
        for (int x = 0; x < STAGE_WIDTH; x++) count += is_near(screen[y][x], ink);
    return count;
}

void await_ink(carom_ink ink, bool present) {
    double deadline = carom_now() + PATIENCE_SECONDS;
    while ((count_ink(ink) >= 8) != present) {
        if (carom_now() > deadline)
            fail_msg("the colour %08x never %s", ink, present ? "came" : "went");
        carom_nap(0.03);
    }
}

void close_window(process *carom) {
    stop(carom, SIGINT);
    assert_status(carom, 128 + SIGINT);
    assert_lacks(carom->err, "carom:");
}
