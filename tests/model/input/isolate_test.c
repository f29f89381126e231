#include "model/input/isolate.h"
#include "scratch.h"
#include <signal.h>

static carom_status raise_signal(carom_input *input, carom_message *request, carom_message *reply) {
    int number = (int)carom_get_number(request);
    if (number < 0) return CAROM_INPUT_FAIL(input, "two\nlines");
    if (number > 0) (void)raise(number);
    carom_put_number(reply, 42);
    return CAROM_OK;
}

CAROM_DECODER(raiser, raise_signal);

TEST(a_decoder_that_fails_crashes_hangs_or_is_interrupted_is_only_an_error_that_says_which) {
    static const struct {
        int signal;
        const char *message;
    } cases[] = {
        {-1, "a.fbx: two lines"},
        {SIGSEGV, "a.fbx: Assimp crashed on it; the file may be damaged, so export it again"},
        {SIGXCPU, "a.fbx: Assimp hung on it; the file may be damaged, so export it again"},
        {SIGINT, "a.fbx: reading it was interrupted"},
        {0, ""}};
    for (size_t i = 0; i < CAROM_COUNT_OF(cases); i++) {
        carom_error error = {0};
        carom_message request = {0}, reply = {0};
        carom_put_number(&request, (uint64_t)cases[i].signal);
        carom_status status = carom_isolate(&(carom_input){.path = "a.fbx", .error = &error},
                                            "Assimp", &raiser, &request, &reply);
        assert_string_equal(error.message, cases[i].message);
        assert_int_equal(status, cases[i].signal ? CAROM_INVALID : CAROM_OK);
        if (status == CAROM_OK) assert_int_equal(carom_get_number(&reply), 42);
        carom_buffer_free(&reply.bytes);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            a_decoder_that_fails_crashes_hangs_or_is_interrupted_is_only_an_error_that_says_which),
    };
    return cmocka_run_group_tests(tests, scratch_create, scratch_remove);
}
