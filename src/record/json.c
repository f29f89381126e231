#include "record/json.h"
#include "record/number.h"
#include "record/utf8.h"

void carom_json_text(FILE *file, const char *key, const char *text) {
    (void)fprintf(file, ",\"%s\":\"", key);
    while (*text) {
        size_t length = carom_utf8_length(text);
        unsigned char first = (unsigned char)*text;
        if (length == 0)
            (void)fputs("\\ufffd", file);
        else if (first == '"' || first == '\\')
            (void)fprintf(file, "\\%c", first);
        else if (first < ' ')
            (void)fprintf(file, "\\u%04x", first);
        else
            (void)fwrite(text, 1, length, file);
        text += length > 0 ? length : 1;
    }
    (void)fputc('"', file);
}

void carom_json_number(FILE *file, const char *key, double number) {
    (void)fprintf(file, ",\"%s\":%s", key, carom_number_exact(number).text);
}

void carom_json_vec(FILE *file, const char *key, carom_vec v) {
    (void)fprintf(file, ",\"%s\":[%s,%s,%s]", key, carom_number_exact(v.x).text,
                  carom_number_exact(v.y).text, carom_number_exact(v.z).text);
}
