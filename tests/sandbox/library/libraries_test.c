// What a script and the libraries that it requires find in the sandbox, beside a plain Lua.
#include "cli/program.h"
#include "host/run.h"

TEST(every_name_in_a_plain_luas_library_is_there) {
    need("lua5.4 -v");
    save("list.lua", "for library, members in pairs(package.loaded) do for name in pairs(members) "
                     "do if name ~= 'arg' then print(('assert(require %%q[%%q] ~= nil, %%q)')"
                     ":format(library, name, name)) end end end");
    assert_prints("lua5.4 list.lua > a.lua && grep -q getinfo a.lua && carom a.lua --headless", "");
}

TEST(penlight_loads_and_gives_what_it_gives_a_plain_lua) {
    need("lua5.4 -l pl.path -e ''");
    const char *script = "\"$ROOT/tests/sandbox/library/penlight.lua\"";
    const char *plain = assert_status(shell("TZ=UTC lua5.4 %s", script), 0)->out;
    assert_has(plain, "Tom\ttrue\nfalse\n");
    assert_string_equal(assert_status(shell("TZ=JST-9 carom %s --headless", script), 0)->out,
                        plain);
    save("a.lua", "require 'pl' print(List { 1 }) file.write('x', 'y')");
    assert_complains("carom a.lua --headless", 1, "io.open is not allowed in the sandbox");
}

TEST(what_is_written_goes_where_print_goes) {
    save("a.lua", "io.write('a', 1, ' ', 2.0, ' ', 0.5):write 'b' print 'c' "
                  "io.stderr:write 'd\\n' io.output(io.stderr) io.write 'e'");
    process *run = assert_status(shell("carom a.lua --headless --record a.rec"), 0);
    assert_string_equal(run->out, "a1 2 0.5bc\n");
    assert_string_equal(run->err, "d\ne");

    carom_run_def def = carom_run_def_default();
    def.script = "a.lua";
    def.output = tmpfile();
    def.history = true;
    save("a.lua", "io.write 'one ' io.write 'line\\n' io.stdout:write 'unended'");
    carom_run *kept = carom_run_create(&def);
    assert_int_equal(ftell(def.output), 16);
    carom_cursor *cursor = carom_cursor_create(carom_run_history(kept));
    const carom_frame *frame = NULL;
    assert_ok(carom_cursor_seek(cursor, 0, &frame, NULL));
    assert_int_equal(frame->notes.count, 2);
    assert_string_equal(frame->notes.items[0].text, "one line");
    assert_string_equal(frame->notes.items[1].text, "unended");
    carom_cursor_destroy(cursor);
    carom_run_destroy(kept);
    fclose(def.output);
}

TEST(a_line_left_open_never_runs_into_an_event_or_the_hash) {
    save("a.lua", SCENE "world:on('tick', function() io.write '.' end)");
    const char *out = assert_status(shell("carom a.lua --headless --hash --events -"), 0)->out;
    assert_has(out, ".\n{\"tick\":");
    assert_lacks(out, ".{");
    assert_lacks(out, "\n\n");
    assert_has(out, ".\nhash: ");
    assert_prints("carom a.lua --headless --ticks 30 --events e.jsonl",
                  "..............................");
}

TEST(what_libraries_for_luajit_call_is_there) {
    save("a.lua", "print(math.atan2(0, -1) == math.pi, math.pow(2, 10), unpack { 1, 2 })");
    assert_prints("carom a.lua --headless", "true\t1024.0\t1\t2\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(every_name_in_a_plain_luas_library_is_there),
        IN_SCRATCH(penlight_loads_and_gives_what_it_gives_a_plain_lua),
        IN_SCRATCH(what_is_written_goes_where_print_goes),
        IN_SCRATCH(a_line_left_open_never_runs_into_an_event_or_the_hash),
        IN_SCRATCH(what_libraries_for_luajit_call_is_there),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
