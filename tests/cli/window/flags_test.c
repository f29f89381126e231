// `carom run` and `carom replay` with a display: their flags and exit statuses.
#include "viewer/desk.h"

static process *in_window(const char *arguments) {
    return shell("DISPLAY=:%ld carom %s", open_display(), arguments);
}

TEST(a_window_closes_after_its_ticks_with_the_results_of_a_headless_run) {
    save("a.lua", SCENE "carom.test('listed', error) print 'top'");
    const char *const ticks[] = {"a.lua --hash --events - --ticks 0 --record window.carom",
                                 "a.lua --hash --events - --ticks 30 --record window.carom"};
    for (int i = 0; i < 2; i++) {
        process *run = assert_status(in_window(ticks[i]), 0);
        assert_string_equal(run->err,
                            "a.lua declares 1 test, for 'carom test' or --test NAME:\n  listed\n");
        assert_string_equal(run->out, shell("carom %s --headless --record a.carom", ticks[i])->out);
        assert_status(shell("carom diff a.carom window.carom"), 0);
    }
}

TEST(an_error_exits_with_1_and_a_wrong_call_with_2_whatever_the_scale) {
    save("a.lua", "error 'bang'");
    process *run = shell("CAROM_SCALE=nan DISPLAY=:%ld carom a.lua --ticks 9", open_display());
    assert_has(assert_status(run, 1)->err, "a.lua:1: bang");
    save("a.lua", PRELUDE "carom.param('speed', 1)");
    assert_has(assert_status(in_window("a.lua --test none"), 2)->err, "has no test 'none'");
    assert_has(assert_status(in_window("a.lua --set speed=fast"), 2)->err, "a finite number");
    assert_has(assert_status(in_window("a.lua --set sped=2 --ticks 0"), 0)->err,
               "warning: --set: ");
}

TEST(ctrl_c_in_a_window_leaves_whole_files_even_in_an_endless_loop) {
    save("a.lua", SCENE "world:after(0.5, function() print 'in' while true do end end)");
    process *run =
        open_window("a.lua --time-limit 999 --events e --record a.carom --screenshot a.png");
    await_out(run, "in\n");
    close_window(run);
    assert_has(run->err, "a.lua:1: interrupted");
    assert_int_equal(last_tick_of("a.carom"), 30);

    run = open_window("replay a.carom --tick 9 --events again --screenshot b.png");
    close_window(run);
    assert_prints("grep -c '}$' e && cmp e again", "3\n");
    assert_prints("for f in *.png; do tail -c 8 $f | head -c 4; done", "IENDIEND");
}

TEST(a_window_replaces_no_file_that_is_read_nor_any_for_a_script_that_cannot_start) {
    save("a.lua", SCENE);
    assert_status(in_window("a.lua --ticks 30 --events e --record r --screenshot p"), 0);
    const char *sums = shell("ls -A && cksum e r p")->out;
    save("a.lua", "x = = 1");
    assert_status(in_window("a.lua --ticks 30 --events e --record r --screenshot p"), 1);
    assert_prints("ls -A && cksum e r p", sums);
    save("a.lua", SCENE "world:after(0.2, function() pcall(carom.read, 'p') end)");
    process *run = in_window("a.lua --ticks 30 --events e --record r --screenshot p");
    assert_has(assert_status(run, 2)->err, "--screenshot p would overwrite p");
    assert_prints("ls -A && cksum e r p", sums);
}

TEST(a_window_records_the_run_that_a_save_has_mended) {
    save("a.lua", "x = = 1");
    process *run = open_window("a.lua --record r");
    for (int i = 0; i < 3; i++) {
        save("a.lua", SCENE "world:on('after_tick', function() print 'take %d' end)", i);
        await_out(run, (const char *[]){"take 0", "take 1", "take 2"}[i]);
    }
    close_window(run);
    assert_true(last_tick_of("r") >= 3);
    assert_prints("find . -name '.r*'", "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        AT_DESK(a_window_closes_after_its_ticks_with_the_results_of_a_headless_run),
        AT_DESK(an_error_exits_with_1_and_a_wrong_call_with_2_whatever_the_scale),
        AT_DESK(ctrl_c_in_a_window_leaves_whole_files_even_in_an_endless_loop),
        AT_DESK(a_window_replaces_no_file_that_is_read_nor_any_for_a_script_that_cannot_start),
        AT_DESK(a_window_records_the_run_that_a_save_has_mended),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
