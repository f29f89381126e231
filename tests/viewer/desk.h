// A display of its own for each test, with a keyboard, a mouse and a look at the screen.
//
// Nothing here sleeps for a set time: it waits for the window's title, its pixels or its output.
// The window takes events in order, so a test may send several and wait only for the last's effect.
#pragma once
#include "cli/program.h"
#include "viewer/ui/theme.h"

/// The middle of the scene, in a window of 1280 by 800.
#define STAGE_MIDDLE "490 282"

/// Starts Xvfb, and returns its number. Skips the test if Xvfb or xdotool is missing.
long open_display(void);
/// Starts `carom ARGUMENTS` on that display, and waits for its first picture.
process *open_window(const char *arguments);
/// Stops Xvfb, and then does as `leave_scratch`.
int leave_desk(void **state);
#define AT_DESK(test) cmocka_unit_test_setup_teardown(test, enter_scratch, leave_desk)

/// Gives xdotool a chain of commands.
void act(const char *commands);
/// At a place such as "10 20".
void click(const char *place);
/// Waits until the title matches a pattern of the shell's, to which " - carom" is added.
void await_title(const char *pattern);
/// Waits until some pixels of the scene have this colour, or until none has.
void await_ink(carom_ink ink, bool present);
/// Sends Ctrl-C, and checks that it ends by that and with no complaint.
void close_window(process *carom);
