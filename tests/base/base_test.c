#include "base/error.h"
#include "base/memory.h"
#include "support/test.h"

TEST(an_array_keeps_its_items_when_growth_is_refused) {
    test_memory memory = {.refuse = 3};
    carom_allocator allocator = test_allocator(&memory);
    CAROM_ARRAY(size_t) numbers = {0};
    size_t refused = 0;
    while (numbers.count < 100) refused += !CAROM_APPEND(&allocator, &numbers, numbers.count);
    assert_int_equal(refused, 1);
    for (size_t i = 0; i < 100; i++) assert_int_equal(numbers.items[i], i);
    CAROM_RELEASE(&allocator, &numbers);
    assert_int_equal(memory.live, 0);
}

TEST(a_size_that_overflows_is_refused) {
    assert_null(carom_allocate(NULL, SIZE_MAX / 2, 4));
}

TEST(a_bad_number_is_named_with_its_value_and_limit) {
    carom_error error;
    assert_int_equal(carom_check_number(-1, 0, 5, "radius", &error), CAROM_INVALID);
    assert_string_equal(error.message, "radius is -1; it must be at least 0");
    assert_int_equal(carom_check_vec((carom_vec){0, NAN, 0}, 5, "position", &error), CAROM_INVALID);
    assert_string_equal(error.message, "position.y is NaN; it must be a finite number");
    assert_int_equal(carom_check_number(INFINITY, 0, INFINITY, "speed", NULL), CAROM_INVALID);
    assert_ok(carom_check_number(5, 0, 5, "radius", NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_array_keeps_its_items_when_growth_is_refused),
        cmocka_unit_test(a_size_that_overflows_is_refused),
        cmocka_unit_test(a_bad_number_is_named_with_its_value_and_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
