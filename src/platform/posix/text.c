#include "platform/text.h"
#include <errno.h>
#include <iconv.h>
#include <locale.h>
#include <stdlib.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

bool carom_text_decode(carom_buffer *text, carom_encoding encoding) {
    iconv_t converter = iconv_open("UTF-8", encoding == CAROM_UTF16 ? "UTF-16" : "UTF-8");
    if ((intptr_t)converter == -1) return false;
    carom_buffer decoded = {0};
    char *in = text->bytes;
    for (size_t left = text->length; left > 0;) {
        char block[16384], *out = block;
        size_t room = sizeof block;
        bool invalid = iconv(converter, &in, &left, &out, &room) == (size_t)-1 && errno != E2BIG;
        carom_buffer_add_bytes(&decoded, block, sizeof block - room);
        if (!invalid) continue;
        size_t unit = encoding == CAROM_UTF16 && left > 1 ? 2 : 1;
        in += unit;
        left -= unit;
        carom_buffer_add(&decoded, "\xef\xbf\xbd");
    }
    (void)iconv_close(converter);
    if (decoded.failed) {
        carom_buffer_free(&decoded);
        return false;
    }
    carom_buffer_free(text);
    *text = decoded;
    return true;
}

double carom_text_number(const char *text) {
    locale_t plain =
        newlocale(LC_ALL_MASK, "C", NULL); // It is built in, so this allocates nothing.
    double number = strtod_l(text, NULL, plain);
    freelocale(plain);
    return number;
}
