// Decimal numbers in text, rounded correctly and read the same in every locale. The short ones that
// fill most files are read here, which is quicker than `strtod`.
#include "base/error.h"
#include "model/input/scanner.h"
#include "platform/text.h"
#include <stdlib.h>
#include <string.h>

#define MAX_EXPONENT 1000000000

typedef struct {
    const char *start;
    size_t count;     ///< Of digits.
    uint64_t whole;   ///< The digits as one number, if there are under 20.
    int64_t exponent; ///< The power of ten that scales that number.
} decimal;

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static const char *scan_digits(const char *at, decimal *number) {
    const char *start = at;
    uint64_t whole = number->whole;
    for (; is_digit(*at); at++) whole = whole * 10 + (uint64_t)(*at - '0');
    number->whole = whole;
    number->count += (size_t)(at - start);
    return at;
}

/// Returns the end of the unsigned number at `at`.
static const char *scan(const char *at, decimal *number) {
    *number = (decimal){.start = at};
    at = scan_digits(at, number);
    if (*at == '.') {
        const char *fraction = at + 1;
        at = scan_digits(fraction, number);
        number->exponent = fraction - at;
    }
    if (*at != 'e' && *at != 'E') return at;
    bool negative = at[1] == '-';
    const char *digit = at + 1 + (negative || at[1] == '+');
    if (!is_digit(*digit)) return at;
    int64_t exponent = 0;
    for (; is_digit(*digit); digit++)
        if (exponent < MAX_EXPONENT) exponent = exponent * 10 + (*digit - '0');
    number->exponent += negative ? -exponent : exponent;
    return digit;
}

static double value_of(const decimal *number) {
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (number->count >= 20 || number->whole > UINT64_C(1) << 53 || llabs(number->exponent) > 22)
        return carom_text_number(number->start);
    // Both operands are exact, so the one operation rounds correctly.
    double whole = (double)number->whole;
    return number->exponent < 0 ? whole / powers[-number->exponent]
                                : whole * powers[number->exponent];
}

/// Whether the word is how some C library prints NaN or infinity.
static bool spells_no_number(carom_word word) {
    for (size_t i = 0; i + 3 <= word.length; i++) {
        carom_word part = {word.start + i, 3};
        if (carom_word_is(part, "nan") || carom_word_is(part, "inf") || carom_word_is(part, "1.#"))
            return true;
    }
    return false;
}

static carom_status reject(carom_scanner *text, const char *start) {
    text->at = start;
    carom_word word = carom_scanner_word(text);
    carom_line shown = carom_word_show(word);
    const char *comma = strchr(shown.text, ',');
    if (comma && is_digit(comma[1]) && !strchr(shown.text, '.') && !strchr(comma + 1, ','))
        return CAROM_SCANNER_FAIL(text, "'%s' has a decimal comma; export with a point instead",
                                  shown.text);
    if (spells_no_number(word))
        return CAROM_SCANNER_FAIL(text, "'%s' is NaN or infinity; it must be a finite number",
                                  shown.text);
    return CAROM_SCANNER_FAIL(text, "'%s' is not a number%s", shown.text,
                              carom_scanner_cut_hint(text));
}

carom_status carom_scanner_number(carom_scanner *text, double *number) {
    if (!carom_scanner_more(text))
        return CAROM_SCANNER_FAIL(text, "a number is missing%s", carom_scanner_cut_hint(text));
    const char *start = text->at;
    decimal digits;
    text->at = scan(start + (*start == '-' || *start == '+'), &digits);
    // Windows prints NaN as 1.#IND, which is not the number 1 and a comment.
    if (digits.count == 0 || !carom_scanner_at_break(text) ||
        (text->at[-1] == '.' && *text->at == '#'))
        return reject(text, start);
    double value = value_of(&digits);
    if (isinf(value))
        return CAROM_SCANNER_FAIL(
            text, "'%s' is too large; it must be a finite number",
            carom_word_show((carom_word){start, (size_t)(text->at - start)}).text);
    *number = *start == '-' ? -value : value;
    return CAROM_OK;
}

carom_status carom_scanner_vec(carom_scanner *text, carom_vec *vec) {
    CAROM_TRY(carom_scanner_number(text, &vec->x));
    CAROM_TRY(carom_scanner_number(text, &vec->y));
    return carom_scanner_number(text, &vec->z);
}

bool carom_word_number(carom_word word, double *number) {
    decimal digits;
    const char *end = scan(word.start + (*word.start == '-' || *word.start == '+'), &digits);
    if (digits.count == 0 || end != word.start + word.length) return false;
    *number = *word.start == '-' ? -value_of(&digits) : value_of(&digits);
    return isfinite(*number);
}
