#include "platform/process.h"
#include "support/test.h"
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void echo_twice(carom_process *parent) {
    carom_message message = {0};
    while (carom_process_receive(parent, &message)) {
        carom_message copy = {0};
        carom_put_bytes(&copy, message.bytes.bytes, message.bytes.length);
        ++*carom_process_counter(parent);
        carom_process_send(parent, &message);
        carom_process_send(parent, &copy);
    }
}

CAROM_CHILD_ROLE(echo, echo_twice);

TEST(messages_of_any_size_come_whole_and_apart) {
    carom_process *child = carom_process_start(CAROM_CHILD_AWAITED, &echo);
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

typedef enum { RETURN, CRASH, ABORT, SPIN, INTERRUPT } fate;

__attribute__((no_sanitize("undefined"))) static void print_and_end(carom_process *parent) {
    carom_message message = {0};
    carom_process_receive(parent, &message);
    fate end = (fate)carom_get_number(&message);
    fputs("01234\n6789", stderr);
    if (end == CRASH) *(volatile char *)carom_get_bytes(&message, 1) = 0;
    if (end == ABORT) abort();
    if (end == INTERRUPT) raise(SIGINT);
    if (end != SPIN) return;
    carom_process_limit(parent, 1, 1 << 30);
    for (;;) ++*carom_process_counter(parent);
}

CAROM_CHILD_ROLE(mortal, print_and_end);

static carom_process *await_end(carom_child_kind kind, fate end) {
    carom_process *child = carom_process_start(kind, &mortal);
    carom_message message = {0};
    carom_put_number(&message, end);
    assert_true(carom_process_send(child, &message));
    assert_false(carom_process_receive(child, &message));
    carom_buffer_free(&message.bytes);
    return child;
}

TEST(the_parent_learns_how_a_child_ended) {
    const unsigned causes[] = {[RETURN] = CAROM_ENDED_EXITED,
                               [CRASH] = CAROM_ENDED_CRASHED,
                               [ABORT] = CAROM_ENDED_CRASHED,
                               [SPIN] = CAROM_ENDED_OUT_OF_TIME,
                               [INTERRUPT] = CAROM_ENDED_INTERRUPTED};
    for (fate end = 0; end < CAROM_COUNT_OF(causes); end++)
        assert_int_equal(carom_process_end(await_end(CAROM_CHILD_AWAITED, end)).cause, causes[end]);
}

TEST(the_end_of_a_supervised_childs_output_outlives_it) {
    carom_process *child = await_end(CAROM_CHILD_SUPERVISED, ABORT);
    carom_buffer output = {0};
    carom_process_trim_output(child, 5);
    assert_int_equal(carom_process_take_output(child, 5, &output), 5);
    assert_int_equal(carom_process_take_output(child, 5, &output), 0);
    assert_string_equal(output.bytes, "\n6789");
    assert_non_null(strstr(carom_process_end(child).text, "crashed: Abort"));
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
