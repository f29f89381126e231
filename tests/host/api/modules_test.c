// Which file `require` finds, and when it runs one again.
#include "cli/program.h"

TEST(each_folder_gets_its_own_module_of_a_name_and_each_file_runs_once) {
    save("a/util.lua", "print 'a runs' return { name = 'a' }");
    save("b/util.lua", "print 'b runs' return { name = 'b' }");
    save("util.lua", "return { name = 'top' }");
    save("a/x.lua", "return function() return require('util').name end");
    save("b/y.lua", "return function() return require('util').name end");
    save("main.lua", "local x, y = require 'a.x', require 'b.y' "
                     "print(x(), y(), require('util').name, x(), y(), require('a.util').name) "
                     "package.loaded.util = nil print(y(), x()) "
                     "package.loaded.util = { name = 'mock' } print(x(), y())");
    assert_prints("carom main.lua --headless",
                  "a runs\nb runs\na\tb\ttop\ta\tb\ta\nb runs\nb\ta\nmock\tmock\n");

    save("a/main.lua", "print(require('util').name, require('../b/y')())");
    assert_prints("carom a/main.lua --headless | tail -1", "a\tb\n");
    save("b/main.lua", "return require 'main'");
    save("main.lua", "return 'top'");
    save("start.lua", "print((require 'b.main'))");
    assert_prints("carom start.lua --headless", "top\n");
}

TEST(the_search_passes_over_folders_and_fills_in_every_mark_of_a_template) {
    save("what?;/json.lua/README", "a folder");
    save("what?;/lib/json/json.lua", "return 'json'");
    save("what?;/near.lua", "return 'near'");
    save("what?;/a.lua", "package.path = 'lib/?/?.lua' print((require 'json'))");
    save("what?;/b.lua", "print((require 'near'))");
    assert_prints("cd what* && carom a.lua --headless", "json\n");
    assert_prints("carom what*/b.lua --headless", "near\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(each_folder_gets_its_own_module_of_a_name_and_each_file_runs_once),
        IN_SCRATCH(the_search_passes_over_folders_and_fills_in_every_mark_of_a_template),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
