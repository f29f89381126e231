// `carom run` with a display: saves under a real window.
#include "viewer/desk.h"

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
        AT_DESK(reload_restart_begins_again_from_tick_0),
        AT_DESK(without_opengl_the_run_goes_on_headless_and_prints_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
