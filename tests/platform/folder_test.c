// What is decided by the text of a path alone.
#include "platform/folder.h"
#include "support/test.h"

static void check_parents(const char *const *paths) {
    carom_buffer real = {0};
    carom_buffer_add(&real, *paths);
    for (const char *const *parent = paths + 1; *parent; parent++) {
        assert_true(carom_path_go_up(&real));
        assert_string_equal(real.bytes, *parent);
        assert_string_equal(carom_path_below(parent[-1], *parent), carom_path_name(parent[-1]));
    }
    assert_false(carom_path_go_up(&real));
    carom_buffer_free(&real);
}

TEST(going_up_stops_at_the_root) {
    check_parents((const char *[]){"/a/b c", "/a", "/", NULL});
    assert_null(carom_path_below("/game-2/a", "/game"));
#ifdef _WIN32
    check_parents((const char *[]){"C:/a/b", "C:/a", "C:/", NULL});
    check_parents((const char *[]){"//server/share/a", "//server/share/", NULL});
#endif
}

TEST(only_windows_has_backslashes_drives_and_servers) {
#ifdef _WIN32
    const bool windows = true;
#else
    const bool windows = false;
#endif
    char path[] = "a\\b/c\\d";
    assert_string_equal(carom_path_name(path), windows ? "d" : "c\\d");
    carom_path_tidy(path);
    assert_string_equal(path, windows ? "a/b/c/d" : "a\\b/c\\d");
    assert_int_equal(carom_path_is_absolute("c:a"), windows);
    const char *const foreign[] = {"\\\\other\\share\\a", "//server/private/a",
                                   "\\\\?\\UNC\\other\\share\\a", "//./pipe/a", "NUL"};
    for (size_t i = 0; i < CAROM_COUNT_OF(foreign); i++)
        assert_int_equal(carom_path_is_foreign(foreign[i], "//server/share/game"), windows);
    assert_false(carom_path_is_foreign("\\\\SERVER\\Share\\a", "//server/share/game"));
    assert_false(carom_path_is_foreign("\\\\?\\D:\\a", "C:/game"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(going_up_stops_at_the_root),
        cmocka_unit_test(only_windows_has_backslashes_drives_and_servers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
