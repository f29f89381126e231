#include "platform/process.h"
#include "support/test.h"
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void echo_twice(carom_process *parent, void *context) {
    (void)context;
    carom_message message = {0};
    while (carom_process_receive(parent, &message)) {
        carom_message copy = {0};
        carom_put_bytes(&copy, message.bytes.bytes, message.bytes.length);
        ++*carom_process_counter(parent);
        carom_process_send(parent, &message);
        carom_process_send(parent, &copy);
    }
}

TEST(messages_of_any_size_come_whole_and_apart) {
    carom_process *child = carom_process_start(CAROM_CHILD_AWAITED, echo_twice, NULL);
    carom_message message = {0};
    const uint64_t counts[] = {0, 1, 300000};
    for (size_t i = 0; i < CAROM_COUNT_OF(counts); i++) {
        assert_int_equal(carom_process_wait((carom_process *[]){NULL, child}, 2, 0), 2);
        carom_buffer_clear(&message.bytes);
        for (uint64_t n = 0; n < counts[i]; n++) carom_put_number(&message, n * n);
        assert_true(carom_process_send(child, &message));
        assert_int_equal(carom_process_wait((carom_process *[]){NULL, child}, 2, 60), 1);
        for (int copy = 0; copy < 2; copy++) {
            assert_true(carom_process_receive(child, &message));
            for (uint64_t n = 0; n < counts[i]; n++)
                assert_true(carom_get_number(&message) == n * n);
            assert_null(carom_get_bytes(&message, 1));
        }
    }
    assert_int_equal(*carom_process_counter(child), 3);
    carom_process_end(child);
    carom_buffer_free(&message.bytes);
}

TEST(damaged_text_reads_as_null) {
    carom_message message = {0};
    carom_put_text(&message, "whole");
    carom_put_number(&message, 3);
    carom_put_bytes(&message, "abc", 3);
    carom_put_number(&message, UINT64_MAX);
    assert_string_equal(carom_get_text(&message), "whole");
    for (int i = 0; i < 3; i++) assert_null(carom_get_text(&message));
    carom_buffer_free(&message.bytes);
}

static void print_and_raise(carom_process *parent, void *number) {
    (void)parent;
    fputs("0123456789", stderr);
    if (*(int *)number) raise(*(int *)number);
}

static void spin(carom_process *parent, void *context) {
    (void)context;
    carom_process_limit(parent, 1, 1 << 30);
    for (;;) ++*carom_process_counter(parent);
}

static carom_process *await_end(carom_process *child) {
    carom_message message = {0};
    assert_false(carom_process_receive(child, &message));
    return child;
}

TEST(the_parent_learns_how_a_child_ended) {
    int signals[] = {[CAROM_ENDED_CRASHED] = SIGSEGV, [CAROM_ENDED_INTERRUPTED] = SIGINT};
    for (size_t i = 0; i < CAROM_COUNT_OF(signals); i++) {
        carom_process *child =
            carom_process_start(CAROM_CHILD_AWAITED, print_and_raise, &signals[i]);
        assert_int_equal(carom_process_end(await_end(child)).cause, i);
    }
    carom_process *child = carom_process_start(CAROM_CHILD_AWAITED, spin, NULL);
    assert_int_equal(carom_process_end(await_end(child)).cause, CAROM_ENDED_OUT_OF_TIME);
}

TEST(the_end_of_a_supervised_childs_output_outlives_it) {
    carom_process *child =
        await_end(carom_process_start(CAROM_CHILD_SUPERVISED, print_and_raise, &(int){SIGKILL}));
    carom_buffer output = {0};
    carom_process_trim_output(child, 4);
    assert_int_equal(carom_process_take_output(child, 4, &output), 6);
    assert_int_equal(carom_process_take_output(child, 4, &output), 0);
    assert_string_equal(output.bytes, "6789");
    carom_process_ending ending = carom_process_end(child);
    assert_non_null(strstr(ending.text, "(signal 9)"));
    carom_buffer_free(&output);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(messages_of_any_size_come_whole_and_apart),
        cmocka_unit_test(damaged_text_reads_as_null),
        cmocka_unit_test(the_parent_learns_how_a_child_ended),
        cmocka_unit_test(the_end_of_a_supervised_childs_output_outlives_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
