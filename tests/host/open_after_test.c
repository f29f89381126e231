// Opening one recording after another, as the pictures of failed tests do.
#include "cli/program.h"
#include "record/history.h"

static const carom_frame *first_frame(carom_cursor *cursor) {
    const carom_frame *frame = NULL;
    assert_ok(carom_cursor_seek(cursor, 0, &frame, NULL));
    return frame;
}

TEST(it_shares_the_shapes_that_are_the_same_and_no_others) {
    save("a.lua", PRELUDE "world:spawn { shape = shape.cylinder(1, 2) } "
                          "world:spawn { shape = shape.sphere(carom.param('radius', 1)) }");
    assert_status(shell("carom run a.lua --headless --ticks 1 --record a.carom"), 0);
    assert_status(shell("carom run a.lua --headless --ticks 1 --record b.carom --set radius=2"), 0);
    carom_history *earlier = NULL, *later = NULL;
    assert_ok(carom_history_open("a.carom", &earlier, NULL));
    assert_ok(carom_history_open_after(earlier, "b.carom", &later, NULL));
    carom_cursor *cursors[] = {carom_cursor_create(earlier), carom_cursor_create(later)};
    const carom_frame_actor *actors = first_frame(cursors[1])->actors.items;
    assert_ptr_equal(actors[0].shape, first_frame(cursors[0])->actors.items[0].shape);
    carom_history_destroy(earlier);
    assert_int_equal(carom_shape_describe(actors[0].shape)->vertex_count, 32);
    assert_near(carom_shape_describe(actors[1].shape)->radius, 2, 0);
    for (int i = 0; i < 2; i++) carom_cursor_destroy(cursors[i]);
    carom_history_destroy(later);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(it_shares_the_shapes_that_are_the_same_and_no_others,
                                        enter_scratch, leave_scratch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
