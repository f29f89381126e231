// Recordings on disk. version1.carom was written by the first release, and version1.txt is the dump
// of two of its ticks: every release must read the one as the other, so neither may ever change.
#include "record/compare.h"
#include "record/format/block.h"
#include "record/format/schema.h"
#include "story.h"
#include <stdlib.h>
#include <unistd.h>

#define SAMPLE "tests/record/version1.carom"

enum { TICKS = 1300, SAMPLE_LAST = 605 };

static char path[] = "/tmp/carom-recording-XXXXXX";

static int make_path(__attribute__((unused)) void **state) {
    return close(mkstemp(path));
}

static int remove_path(__attribute__((unused)) void **state) {
    return remove(path);
}

static carom_buffer read_file(const char *name) {
    carom_buffer bytes = {0};
    FILE *file = fopen(name, "rb");
    assert_non_null(file);
    char buffer[4096];
    for (size_t size; (size = fread(buffer, 1, sizeof buffer, file)) > 0;)
        carom_buffer_add_bytes(&bytes, buffer, size);
    fclose(file);
    return bytes;
}

static FILE *begin_file(const void *bytes, size_t size) {
    remove(path); // Truncating makes some file systems wait for the disk.
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    if (size > 0) fwrite(bytes, 1, size, file);
    return file;
}

static carom_history *open_file(const char *name) {
    carom_history *history = NULL;
    carom_error error;
    if (carom_history_open(name, &history, &error) != CAROM_OK) fail_msg("%s", error.message);
    return history;
}

/// Reads every tick of the file, and digests two. The error of a failure must name the file.
static carom_status read_through(uint64_t *digest, carom_history_summary *held,
                                 carom_error *error) {
    carom_history *history = NULL;
    carom_status status = carom_history_open(path, &history, error);
    carom_cursor *cursor = history ? carom_cursor_create(history) : NULL;
    if (history) *held = carom_history_summarize(history);
    const carom_frame *frame = NULL;
    *digest = 0;
    for (int i = 0; i < 3 && status == CAROM_OK; i++) {
        const uint64_t ticks[] = {
            held->first, held->last < 599 || held->first > 599 ? held->last : 599, held->last};
        status = carom_cursor_seek(cursor, ticks[i], &frame, error);
        if (status == CAROM_OK) *digest = *digest * 3 + digest_frame(frame);
        if (status == CAROM_OK)
            carom_frames_differ(frame, &(carom_frame){.tick_rate = 60},
                                &(carom_frame_difference){0});
    }
    if (status != CAROM_OK && !strstr(error->message, path)) fail_msg("%s", error->message);
    carom_cursor_destroy(cursor);
    carom_history_destroy(history);
    return status;
}

static uint64_t sample_digest(const carom_buffer *sample) {
    uint64_t digest = 0;
    fclose(begin_file(sample->bytes, sample->length));
    assert_ok(read_through(&digest, &(carom_history_summary){0}, &(carom_error){0}));
    return digest;
}

static void check_file(const uint64_t *digests, uint64_t first, uint64_t last) {
    carom_history *history = open_file(path);
    carom_history_summary held = carom_history_summarize(history);
    assert_int_equal(held.first, first);
    assert_int_equal(held.last, last);
    assert_int_equal(held.cut_off, last < TICKS - 1);
    assert_string_equal(held.info.script, "a.lua");
    assert_int_equal(held.info.seed, 9);
    carom_cursor *cursor = carom_cursor_create(history);
    for (uint64_t tick = first; tick <= last; tick++)
        assert_int_equal(digest_frame(frame_at(cursor, tick)), digests[tick]);
    carom_cursor_destroy(cursor);
    carom_history_destroy(history);
}

TEST(a_recording_holds_every_tick_even_those_that_memory_forgot) {
    static uint64_t digests[TICKS];
    story tale;
    story_begin(&tale, 2, 20);
    carom_history *history = NULL;
    assert_ok(carom_history_create(&(carom_history_def){{"a.lua", NULL, 9}, 1}, &history, NULL));
    assert_ok(carom_history_record(history, path, path, NULL));
    for (uint64_t tick = 0; tick < TICKS; tick++) {
        digests[tick] = story_tell(&tale, history, 0.3);
        if (tick == 700) check_file(digests, 0, 599); // As a kill would leave it.
    }
    assert_ok(carom_history_finish(history, NULL));
    check_file(digests, 0, TICKS - 1);
    assert_ok(carom_history_save(history, path, NULL));
    check_file(digests, 600, TICKS - 1);
    carom_history_destroy(history);
    story_end(&tale);
}

TEST(the_sample_of_version_1_reads_as_it_always_has) {
    carom_history *history = open_file(SAMPLE);
    carom_history_summary held = carom_history_summarize(history);
    assert_string_equal(held.info.script, "sample.lua");
    assert_string_equal(held.info.test, "a test");
    assert_int_equal(held.last, SAMPLE_LAST);
    carom_cursor *cursor = carom_cursor_create(history);
    FILE *file = begin_file(NULL, 0);
    dump_frame(file, frame_at(cursor, 3));
    dump_frame(file, frame_at(cursor, SAMPLE_LAST));
    fclose(file);
    carom_buffer got = read_file(path), want = read_file("tests/record/version1.txt");
    assert_int_equal(got.length, want.length);
    assert_memory_equal(got.bytes, want.bytes, want.length);
    free(got.bytes);
    free(want.bytes);
    carom_cursor_destroy(cursor);
    carom_history_destroy(history);
}

TEST(a_file_cut_anywhere_opens_up_to_its_last_whole_chunk_or_says_why_not) {
    carom_buffer sample = read_file(SAMPLE);
    size_t refused = 0, halves = 0, wholes = 0;
    for (size_t size = 1; size < sample.length;
         size += size < 80 || size + 80 > sample.length ? 1 : 97) {
        fclose(begin_file(sample.bytes, size));
        carom_history_summary held = {0};
        carom_error error;
        if (read_through(&(uint64_t){0}, &held, &error) != CAROM_OK) {
            assert_non_null(strstr(error.message, "cut off before its first whole chunk"));
            assert_int_equal(halves, 0);
            refused++;
            continue;
        }
        assert_true(held.cut_off);
        assert_true(held.last == 599 || held.last == SAMPLE_LAST);
        (held.last == 599 ? &halves : &wholes)[0]++;
    }
    assert_true(refused > 0 && halves > 0 && wholes > 0);
    free(sample.bytes);
}

TEST(a_changed_bit_is_an_error_and_never_a_wrong_frame) {
    carom_buffer sample = read_file(SAMPLE);
    uint64_t want = sample_digest(&sample);
    size_t tried = 0, caught = 0;
    for (size_t at = 0; at < sample.length; at += at < 160 ? 1 : 23, tried++) {
        sample.bytes[at] ^= 1 << at % 8;
        fclose(begin_file(sample.bytes, sample.length));
        sample.bytes[at] ^= 1 << at % 8;
        uint64_t got = 0;
        if (read_through(&got, &(carom_history_summary){0}, &(carom_error){0}) != CAROM_OK)
            caught++;
        else if (got != want)
            fail_msg("a change to byte %zu was misread", at);
    }
    assert_in_range(caught, tried * 95 / 100, tried); // Zstandard leaves a few bits unused.
    free(sample.bytes);
}

static void check_refused(const char *name, const char *why) {
    carom_history *history = NULL;
    carom_error error;
    assert_int_equal(carom_history_open(name, &history, &error), CAROM_INVALID);
    if (!strstr(error.message, why) || !strstr(error.message, name)) fail_msg("%s", error.message);
}

TEST(an_empty_foreign_newer_or_missing_file_is_named_for_what_it_is) {
    fclose(begin_file(NULL, 0));
    check_refused(path, "is empty");
    check_refused("README.txt", "No such file");
    check_refused("tests", "it is a folder");
    check_refused("CMakeLists.txt", "is not a carom recording");
    fclose(begin_file(CAROM_RECORDING_MAGIC "\2\0\0\0\0\0\0\0", 16));
    check_refused(path, "version 2, and this carom reads up to version 1; use a newer carom");
}

/// Writes the sample again with good checksums, after `change` has had each block's records.
static void rewrite_sample(const carom_buffer *sample, test_rng *rng,
                           void (*change)(test_rng *rng, carom_block *block, carom_buffer *records,
                                          FILE *file)) {
    FILE *file = begin_file(sample->bytes, CAROM_FILE_HEADER_SIZE);
    for (size_t at = CAROM_FILE_HEADER_SIZE; at < sample->length;) {
        carom_block block;
        carom_buffer records = {0};
        assert_true(carom_block_parse((uint8_t *)sample->bytes + at, &block));
        block.packed = (uint8_t *)sample->bytes + at + CAROM_BLOCK_HEADER_SIZE;
        at += CAROM_BLOCK_HEADER_SIZE + block.packed_size;
        assert_ok(carom_block_unpack(&block, NULL, carom_buffer_room(&records, block.size)));
        records.length = block.size;
        change(rng, &block, &records, file);
        assert_true(carom_block_pack(&block, &records) && carom_block_write(&block, file));
        free(block.packed);
        free(records.bytes);
    }
    fclose(file);
}

/// Adds a new kind of block, a new kind of record, and a new field to each actor and event.
static void grow(__attribute__((unused)) test_rng *rng, carom_block *block, carom_buffer *records,
                 FILE *file) {
    carom_block strange = *block;
    strange.type = 99;
    assert_true(carom_block_write(&strange, file));
    carom_buffer grown = {0};
    for (carom_reader in = carom_buffer_reader(records, records->length); carom_reader_left(&in);) {
        uint64_t tag = carom_get_varint(&in);
        carom_reader body = carom_get_sized(&in);
        bool widened = tag == CAROM_RECORD_ACTOR || tag == CAROM_RECORD_EVENT;
        carom_put_varint(&grown, tag);
        size_t start = carom_begin_sized(&grown);
        if (widened) carom_put_varint(&grown, carom_get_varint(&body) | (uint64_t)1 << 50);
        carom_buffer_add_bytes(&grown, body.at, carom_reader_left(&body));
        if (widened) carom_buffer_add_bytes(&grown, "new", 4);
        carom_end_sized(&grown, start);
        carom_buffer_add_bytes(&grown, "\x7f\2ab", 4);
    }
    free(records->bytes);
    *records = grown;
}

TEST(blocks_records_and_fields_of_a_later_release_are_passed_over) {
    carom_buffer sample = read_file(SAMPLE);
    uint64_t want = sample_digest(&sample), got = 0;
    rewrite_sample(&sample, NULL, grow);
    assert_ok(read_through(&got, &(carom_history_summary){0}, &(carom_error){0}));
    assert_int_equal(got, want);
    free(sample.bytes);
}

static void spoil(test_rng *rng, carom_block *block, carom_buffer *records,
                  __attribute__((unused)) FILE *file) {
    static const uint8_t telling[] = {0, 1, 0x7f, 0x80, 0xff};
    if (test_below(rng, 60) == 0) block->type = test_below(rng, 7);
    if (test_below(rng, 60) == 0) block->last += test_below(rng, 5) - 2;
    while (records->length > 0 && test_below(rng, 3) == 0) {
        uint32_t at = test_below(rng, (uint32_t)records->length), how = test_below(rng, 8);
        if (how == 0)
            records->length = at;
        else
            records->bytes[at] =
                how < 4 ? telling[test_below(rng, 5)] : (uint8_t)test_below(rng, 256);
    }
}

TEST(nonsense_under_good_checksums_is_read_or_refused_but_never_a_crash) {
    carom_buffer sample = read_file(SAMPLE);
    const char *asked = getenv("CAROM_FUZZ_ROUNDS");
    uint64_t rounds = asked ? strtoull(asked, NULL, 10) : 400, refused = 0;
    for (uint64_t seed = 0; seed < rounds; seed++) {
        test_rng rng = test_rng_from(seed);
        rewrite_sample(&sample, &rng, spoil);
        refused += read_through(&(uint64_t){0}, &(carom_history_summary){0}, &(carom_error){0}) !=
                   CAROM_OK;
    }
    assert_in_range(refused, rounds / 5, rounds * 9 / 10);
    free(sample.bytes);
}

TEST(a_failed_write_is_reported) {
    carom_history *history = NULL;
    carom_error error;
    assert_ok(carom_history_create(&(carom_history_def){0}, &history, NULL));
    assert_int_equal(carom_history_record(history, "no/such.carom", "no/such.carom", &error),
                     CAROM_INVALID);
    assert_string_equal(error.message, "cannot write no/such.carom: No such file or directory");
    if (access("/dev/full", W_OK) != 0) skip();
    assert_ok(carom_history_append(history, &(carom_changes){0}, NULL));
    assert_int_equal(carom_history_record(history, "/dev/full", "/dev/full", &error),
                     CAROM_INVALID);
    assert_string_equal(error.message, "cannot write /dev/full: No space left on device");
    assert_int_equal(carom_history_save(history, "/dev/full", &error), CAROM_INVALID);
    assert_string_equal(error.message, "cannot write /dev/full: No space left on device");
    carom_history_destroy(history);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_recording_holds_every_tick_even_those_that_memory_forgot),
        cmocka_unit_test(the_sample_of_version_1_reads_as_it_always_has),
        cmocka_unit_test(a_file_cut_anywhere_opens_up_to_its_last_whole_chunk_or_says_why_not),
        cmocka_unit_test(a_changed_bit_is_an_error_and_never_a_wrong_frame),
        cmocka_unit_test(an_empty_foreign_newer_or_missing_file_is_named_for_what_it_is),
        cmocka_unit_test(blocks_records_and_fields_of_a_later_release_are_passed_over),
        cmocka_unit_test(nonsense_under_good_checksums_is_read_or_refused_but_never_a_crash),
        cmocka_unit_test(a_failed_write_is_reported),
    };
    return cmocka_run_group_tests(tests, make_path, remove_path);
}
