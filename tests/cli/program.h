// Driving the real program, in a scratch folder that each test gets to itself.
//
// A command is a line for the shell, in which `carom` is the program that was built and $ROOT is
// the repository. There is no display.
#pragma once
#include "support/test.h"
#include <sys/types.h>

#define IN_SCRATCH(test) cmocka_unit_test_setup_teardown(test, enter_scratch, leave_scratch)
int enter_scratch(void **state);
int leave_scratch(void **state);

/// What most scripts start with, all on their first line.
#define PRELUDE "local carom = require 'carom' local world, shape = carom.world, carom.shape "
/// A ball that hits a wall at 0.4 s, in tick 24 or 25, having crossed a wire. One line.
#define SCENE                                                                                      \
    PRELUDE "local wall = world:spawn { name = 'wall', shape = shape.box { 1, 4, 4 }, "            \
            "position = { 5.05, 0, 0 } } "                                                         \
            "local wire = world:spawn { name = 'wire', shape = shape.box { 0.1, 4, 4 }, "          \
            "position = { 2, 0, 0 }, collision = 'overlap' } "                                     \
            "local ball = world:spawn { name = 'ball', type = 'dynamic', movement = 'stop', "      \
            "shape = shape.sphere(0.5), velocity = { 10, 0, 0 } } "

/// A ball that crosses a wire in every tick, for ever. One line.
#define RATTLE                                                                                     \
    SCENE "world:on('tick', function() ball.velocity = { (2 - ball.position.x) * 120, 0, 0 } "     \
          "end) "

/// For `carom test`: it saves the time of picturing a failure.
#define NO_FILES " --out /dev/null"

/// Writes a file in place, making its folder if need be.
__attribute__((format(printf, 2, 3))) void save(const char *path, const char *format, ...);

/// A command that is running, or has ended. All of it lasts until the test ends.
typedef struct {
    pid_t pid;
    int status; ///< As the shell gives it: 128 more than the signal, if one ended it.
    int pipes[2];
    char *out, *err; ///< All that has been read so far.
    size_t lengths[2], awaited[2];
} process;

/// Runs a command to its end.
__attribute__((format(printf, 1, 2))) process *shell(const char *format, ...);
process *start(const char *command);
/// Wait until the text comes, after whatever was last awaited there. They fail if it never does.
void await_out(process *running, const char *text);
void await_err(process *running, const char *text);
/// Sends a signal, unless that is 0, and waits for the end.
void stop(process *running, int signal_number);

/// How many times `part` is in `text`.
int count_of(const char *text, const char *part);
bool ends_with(const char *text, const char *part);
/// Fails unless the file is a whole recording.
uint64_t last_tick_of(const char *recording);
/// Skips the test unless the command succeeds.
void need(const char *command);

#define assert_has(text, part) check_has(text, part, true, __FILE__, __LINE__)
#define assert_lacks(text, part) check_has(text, part, false, __FILE__, __LINE__)
#define assert_status(ended, status) check_status(ended, status, __FILE__, __LINE__)
/// Runs a command, and checks its status and that stderr has `part`.
#define assert_complains(command, status, part)                                                    \
    check_has(check_status(shell("%s", command), status, __FILE__, __LINE__)->err, part, true,     \
              __FILE__, __LINE__)
/// Runs a command, and checks that it succeeds and all that it prints.
#define assert_prints(command, text)                                                               \
    assert_string_equal(check_status(shell("%s", command), 0, __FILE__, __LINE__)->out, text)

void check_has(const char *text, const char *part, bool wanted, const char *file, int line);
process *check_status(process *ended, int status, const char *file, int line);
