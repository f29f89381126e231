// `carom run` with a display: saves under a real window.
#include "viewer/desk.h"
#include <string.h>

#define COUNTER PRELUDE "world:on('after_tick', function() print('tick ' .. world.tick) end) "

TEST(a_save_keeps_the_tick_even_after_a_broken_one) {
    save("a.lua", COUNTER);
    process *run = open_window("a.lua");
    await_out(run, "tick 5\n");
    save("a.lua", COUNTER "\nif then");
    await_err(run, "reload failed: a.lua:2:");
    save("a.lua", COUNTER "world:on('tick', function() print 'new' end)");
    await_err(run, "reloaded a.lua at tick ");
    await_out(run, "new\n");
    close_window(run);
    assert_int_equal(count_of(run->out, "tick 1\n"), 1);
}

#define STEERED                                                                                    \
    SCENE "local input = carom.input world:after(30, function() print 'half a minute' end) "       \
          "world:on('after_tick', function() "                                                     \
          "  ball.velocity = { input.axis('a', 'd'), math.random(), 0 } "                          \
          "  if input.pressed 'a' or input.pressed 'd' then print 'pressed' end "                  \
          "  if input.pressed 'h' then print('tick ' .. world.tick .. '\\nhash: ' .. "             \
          "world:hash()) end "                                                                     \
          "end)"

TEST(an_unchanged_save_after_half_a_minute_of_keyboard_play_keeps_the_tick_and_hash) {
    save("a.lua", STEERED);
    process *run = open_window("a.lua --hash");
    const char *const keys[] = {"key equal equal equal keydown d", "keyup d keydown a",
                                "keyup a key d"};
    for (int i = 0; i < 3; i++) {
        act(keys[i]);
        await_out(run, "pressed\n");
    }
    run->awaited[0] = 0; // On a slow machine that time has passed already.
    await_out(run, "half a minute\n");
    act("key F5 h period");
    await_out(run, "hash: ");
    save("a.lua", STEERED);
    await_err(run, "reloaded a.lua at ");
    close_window(run);

    // The old run printed its last tick and hash. The new one printed only the hash, on closing.
    assert_int_equal(count_of(run->out, "pressed"), 3);
    const char *tick = strstr(run->out, "tick "), *hash = strstr(tick, "hash: ");
    assert_memory_equal(strstr(run->err, "tick "), tick, (size_t)(hash - tick));
    size_t length = strlen("hash: 0123456789abcdef\n");
    assert_int_equal(strlen(hash), 2 * length);
    assert_memory_equal(hash, hash + length, length);
}

TEST(reload_restart_begins_again_from_tick_0) {
    save("a.lua", COUNTER);
    process *run = open_window("a.lua --reload restart --hash");
    await_out(run, "tick 5\n");
    save("a.lua", COUNTER "world:after(0, function() carom.quit() end)");
    await_err(run, "reloaded a.lua at tick 0\n");
    await_out(run, "tick 1\nhash: ");
    stop(run, 0);
    assert_status(run, 0);
}

TEST(without_opengl_the_run_goes_on_headless_and_prints_once) {
    save("a.lua", COUNTER "print 'top'");
    need("command -v xvfb-run");
    process *run =
        assert_status(shell("xvfb-run -a -s '-extension GLX' env "
                            "SDL_VIDEO_EGL_DRIVER=no-such-library carom a.lua --ticks 2"),
                      0);
    assert_has(run->err, "running headless");
    assert_string_equal(run->out, "top\ntick 1\ntick 2\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        AT_DESK(a_save_keeps_the_tick_even_after_a_broken_one),
        AT_DESK(an_unchanged_save_after_half_a_minute_of_keyboard_play_keeps_the_tick_and_hash),
        AT_DESK(reload_restart_begins_again_from_tick_0),
        AT_DESK(without_opengl_the_run_goes_on_headless_and_prints_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
