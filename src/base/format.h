// Formats as `printf` has them: checked by the compiler, and made into short texts.
#pragma once

#ifdef __MINGW32__ // There GCC takes "printf" for Microsoft's dialect, which we do not use.
#define CAROM_PRINTF(text, first) __attribute__((format(gnu_printf, text, first)))
#else
#define CAROM_PRINTF(text, first) __attribute__((format(printf, text, first)))
#endif

/// What does not fit is cut off, between characters.
typedef struct {
    char text[256];
} carom_line;

CAROM_PRINTF(1, 2) carom_line carom_format(const char *format, ...);
/// It reads back to the same bits, with no more digits than that takes, and a point whatever the
/// locale. Both zeros are "0".
carom_line carom_number_exact(double number);
