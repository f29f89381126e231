#include "scratch.h"
#include <stb_image_write.h>
#include <string.h>

#define BYTES(literal) literal, sizeof(literal) - 1

/// Grey, 16 bits, 3 x 2: 0, 1, 256 above 0x1234, 65534, 65535.
static const char deep_png[] =
    "\x89\x50\x4e\x47\x0d\x0a\x1a\x0a\x00\x00\x00\x0d\x49\x48\x44\x52\x00\x00\x00\x03\x00\x00"
    "\x00\x02\x10\x00\x00\x00\x00\xe8\x8f\xe5\x85\x00\x00\x00\x16\x49\x44\x41\x54\x78\x9c\x63"
    "\x60\x60\x60\x60\x64\x64\x60\x10\x32\xf9\xff\xef\xff\x7f\x00\x0b\x84\x04\x44\xfc\x62\xb0"
    "\x5c\x00\x00\x00\x00\x49\x45\x4e\x44\xae\x42\x60\x82";

static void assert_heights(const char *path, const double want[6], double white) {
    carom_height_image image = {0};
    carom_error error;
    if (carom_height_image_load(path, NULL, NULL, &image, &error) != CAROM_OK)
        fail_msg("%s", error.message);
    assert_int_equal(image.columns, 3);
    assert_int_equal(image.rows, 2);
    for (size_t i = 0; i < 6; i++) assert_near(image.heights[i], want[i] / white, 0);
    carom_height_image_free(&image);
}

static void assert_image_rejected(const char *path, const char *cause) {
    carom_height_image image = {0};
    carom_error error;
    assert_int_equal(carom_height_image_load(path, NULL, NULL, &image, &error), CAROM_INVALID);
    assert_null(image.heights);
    if (!strstr(error.message, path) || !strstr(error.message, cause))
        fail_msg("the error is '%s'", error.message);
}

TEST(sixteen_bits_are_all_kept) {
    const double want[] = {0, 1, 256, 0x1234, 65534, 65535};
    assert_heights(scratch_bytes("a.png", BYTES(deep_png)), want, 65535);
    assert_heights(
        scratch_bytes("a.pgm",
                      BYTES("P5 3 2\n# note\n65535\n\0\0\0\1\1\0\x12\x34\xff\xfe\xff\xff")),
        want, 65535);
    assert_heights(scratch_text("b.pgm", "P2\r\n3 2\r\n65535\r\n0 1 256\r\n4660 65534 65535"), want,
                   65535);
}

TEST(eight_bits_read_the_same_in_every_format) {
    const double want[] = {10, 0, 128, 5, 254, 255};
    unsigned char rgb[18];
    for (size_t i = 0; i < 18; i++) rgb[i] = (unsigned char)want[i / 3];
    assert_heights(scratch_bytes("a.pgm", BYTES("P5\n3 2\n255\n\n\0\x80\5\xfe\xff")), want, 255);
    assert_heights(scratch_text("b.pgm", "P2 3 2 1000 10 0 128 5 254 255\n"), want, 1000);
    assert_true(stbi_write_png(scratch_path("a.png"), 3, 2, 3, rgb, 9));
    assert_heights(scratch_path("a.png"), want, 255);
    assert_true(stbi_write_bmp(scratch_path("a.bmp"), 3, 2, 3, rgb));
    assert_heights(scratch_path("a.bmp"), want, 255);
    assert_true(stbi_write_tga(scratch_path("a.tga"), 3, 2, 3, rgb));
    assert_heights(scratch_path("a.tga"), want, 255);
}

static void append(void *file, void *data, int size) {
    draft_put(file, data, (size_t)size, false);
}

TEST(a_cut_off_image_is_rejected_in_every_format) {
    unsigned char noise[32 * 32];
    test_rng rng = test_rng_from(1);
    for (size_t i = 0; i < sizeof noise; i++) noise[i] = (unsigned char)test_below(&rng, 256);
    static draft files[5];
    assert_true(stbi_write_png_to_func(append, &files[0], 32, 32, 1, noise, 32));
    assert_true(stbi_write_bmp_to_func(append, &files[1], 32, 32, 1, noise));
    assert_true(stbi_write_tga_to_func(append, &files[2], 32, 32, 1, noise));
    assert_true(stbi_write_jpg_to_func(append, &files[3], 32, 32, 1, noise, 90));
    draft_print(&files[4], "P5 32 32 255\n");
    append(&files[4], noise, sizeof noise);
    for (size_t i = 0; i < CAROM_COUNT_OF(files); i++) {
        carom_height_image image = {0};
        assert_ok(carom_height_image_load(scratch_bytes("whole", files[i].data, files[i].size),
                                          NULL, NULL, &image, NULL));
        carom_height_image_free(&image);
        for (size_t kept = 0; kept < files[i].size - 8; kept += 41)
            assert_image_rejected(scratch_bytes("cut", files[i].data, kept), ": ");
    }
}

TEST(a_bad_image_is_rejected_with_its_cause) {
    assert_image_rejected(scratch_text("a.pgm", "P5 9000 2 255\n"),
                          "9000 x 2; each side must be from 2 to the limit of 8193");
    assert_image_rejected(scratch_text("a.pgm", "P2 2 2 9\n1 2\n3 10\n"),
                          ":3: 10 is not a whole number from 0 to 9");
    assert_image_rejected(scratch_text("a.png", "version https://git-lfs.github.com/spec/v1\n"),
                          "Git LFS");
    assert_image_rejected(scratch_text("a.png", "heights"), "this is not a PNG");
}

TEST(a_bmp_whose_height_is_negative_is_stored_from_the_top) {
    const double want[] = {5, 254, 255, 10, 0, 128};
    const unsigned char grey[] = {10, 0, 128, 5, 254, 255};
    draft file = {0};
    assert_true(stbi_write_bmp_to_func(append, &file, 3, 2, 1, grey));
    memcpy(file.data + 22, "\xfe\xff\xff\xff", 4);
    assert_heights(scratch_bytes("a.bmp", file.data, file.size), want, 255);
    memcpy(file.data + 22, "\0\0\0\x80", 4);
    assert_image_rejected(scratch_bytes("a.bmp", file.data, file.size), "is 3 x 2147483648;");
}

/// A hill of 64 x 32 or 64 x 64 samples, as a raw file.
static const char *raw_hill(const char *name, size_t rows, size_t bits, bool big, double *heights) {
    static draft file;
    file.size = 0;
    for (size_t i = 0; i < 64 * rows; i++) {
        size_t row = i / 64;
        double height = 0.5 + 0.4 * sin((double)(i % 64) / 9) * cos((double)row / 7);
        uint8_t byte = (uint8_t)(255 * height);
        uint16_t word = (uint16_t)(65535 * height);
        float real = (float)height;
        heights[i] = bits == 8 ? byte / 255.0 : bits == 16 ? word / 65535.0 : real;
        draft_put(&file,
                  bits == 8    ? (void *)&byte
                  : bits == 16 ? (void *)&word
                               : &real,
                  bits / 8, big);
    }
    return scratch_bytes(name, file.data, file.size);
}

TEST(a_raw_heightmap_is_read_by_its_name_and_length_or_as_stated) {
    static const struct {
        const char *name;
        size_t rows, bits;
        carom_raw_layout layout;
    } cases[] = {
        {"a.r16", 64, 16, {0}},    {"a.RAW", 64, 16, {0}},
        {"a.raw", 64, 8, {0}},     {"a.r8", 64, 8, {0}},
        {"a.r32", 64, 32, {0}},    {"a.raw", 32, 16, {.columns = 64}},
        {"a.raw", 32, 8, {64, 8}}, {"a.r16", 64, 16, {.byte_order = CAROM_BIG_ENDIAN}},
    };
    static double want[64 * 64];
    for (size_t i = 0; i < CAROM_COUNT_OF(cases); i++) {
        const char *path = raw_hill(cases[i].name, cases[i].rows, cases[i].bits,
                                    cases[i].layout.byte_order == CAROM_BIG_ENDIAN, want);
        carom_height_image image = {0};
        assert_ok(carom_height_image_load(path, &cases[i].layout, NULL, &image, NULL));
        assert_int_equal(image.columns, 64);
        assert_int_equal(image.rows, cases[i].rows);
        assert_memory_equal(image.heights, want, 64 * image.rows * sizeof *want);
        carom_height_image_free(&image);
    }
}

TEST(heights_that_would_be_misread_are_rejected_with_the_fix) {
    static double unused[64 * 64];
    assert_image_rejected(raw_hill("a.raw", 64, 16, true, unused), "byte_order = \"big\"");
    assert_image_rejected(raw_hill("a.raw", 32, 16, false, unused), "give its 'bits'");
    assert_image_rejected(raw_hill("a.raw", 64, 32, false, unused), "give its 'bits'");
    assert_image_rejected(raw_hill("a.r16", 32, 16, false, unused), "not a square of 16-bit");
    assert_image_rejected(scratch_bytes("a.r32", (float[]){0, 1, 0, 250}, 16),
                          "row 2 has the height 250");
    assert_image_rejected(scratch_text("a.hdr",
                                       "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 2\naaa\x80"
                                       "bbb\x81xxx\x82yyy\x83"),
                          "a Radiance HDR image");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_raw_heightmap_is_read_by_its_name_and_length_or_as_stated),
        cmocka_unit_test(heights_that_would_be_misread_are_rejected_with_the_fix),
        cmocka_unit_test(sixteen_bits_are_all_kept),
        cmocka_unit_test(eight_bits_read_the_same_in_every_format),
        cmocka_unit_test(a_cut_off_image_is_rejected_in_every_format),
        cmocka_unit_test(a_bad_image_is_rejected_with_its_cause),
        cmocka_unit_test(a_bmp_whose_height_is_negative_is_stored_from_the_top),
    };
    return cmocka_run_group_tests(tests, scratch_create, scratch_remove);
}
