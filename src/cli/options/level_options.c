#include "cli/options/level_options.h"
#include "math/linear.h"
#include "model/input/scanner.h"
#include "platform/folder.h"

carom_model_options carom_model_options_given(const carom_arguments *arguments) {
    carom_model_options chosen = {carom_splat(carom_option_number(arguments, "scale", 1)),
                                  CAROM_UP_FILE};
    const char *up = carom_option_text(arguments, "up");
    if (up) chosen.up = strcmp(up, "z") == 0 ? CAROM_UP_Z : CAROM_UP_Y;
    return chosen;
}

/// Reads "X,Y,Z" or "X,Y", in brackets or not, as the program prints a point.
static bool add_point(carom_buffer *table, const char *text) {
    double numbers[3] = {0};
    size_t count = 0;
    for (const char *at = text + (*text == '('); count < 3; at++) {
        at += strspn(at, " ");
        carom_word word = {at, strcspn(at, ", )")};
        if (!carom_word_number(word, &numbers[count++])) return false;
        at += word.length + strspn(at + word.length, " ");
        if (*at == ',') continue;
        if (count < 2 || at[*at == ')']) return false;
        carom_buffer_format(table, "{ %s, %s, %s }", carom_number_exact(numbers[0]).text,
                            carom_number_exact(numbers[1]).text,
                            carom_number_exact(numbers[2]).text);
        return true;
    }
    return false;
}

void carom_add_lua_list(carom_buffer *table, const carom_arguments *arguments, const char *name) {
    const char *before = "{ ";
    for (size_t i = 0; i < arguments->option_count; i++) {
        if (strcmp(arguments->options[i].option->name, name) != 0) continue;
        carom_buffer_add(table, before);
        carom_add_lua_string(table, arguments->options[i].text);
        before = ", ";
    }
    carom_buffer_add(table, " }");
}

int carom_level_options_read(const carom_arguments *arguments, const char *path,
                             carom_buffer *table) {
    static const carom_option options[] = {CAROM_LEVEL_OPTIONS};
    bool any = false;
    for (const carom_option *option = options; option < options + CAROM_COUNT_OF(options);
         option++) {
        const char *name = option->name, *text = carom_option_text(arguments, name);
        if (!text) continue;
        if (!path || !carom_is_level(path))
            return carom_wrong_call(arguments->command,
                                    "--%s is for a level, such as a .map, .tmx or .glb file", name);
        carom_buffer_format(table, "%s%s = ", any ? ", " : "{ ", name);
        any = true;
        if (option->kind == CAROM_OPTION_NUMBER)
            carom_buffer_add(table,
                             carom_number_exact(carom_option_number(arguments, name, 0)).text);
        else if (strcmp(name, "without") == 0 || strcmp(name, "solid") == 0)
            carom_add_lua_list(table, arguments, name);
        else if (!add_point(table, text))
            carom_add_lua_string(table, text);
    }
    carom_buffer_add(table, any ? " }" : "{}");
    return table->failed ? carom_complain(CAROM_EXIT_FAILED, "out of memory") : CAROM_EXIT_OK;
}

bool carom_locate(const char *path, carom_buffer *real) {
    const char *name = carom_path_name(path);
    carom_buffer folder = {0};
    carom_buffer_add_bytes(&folder, path, (size_t)(name - path));
    carom_buffer_add(&folder, ".");
    bool found = !folder.failed && carom_path_resolve(folder.bytes, real) == 0;
    carom_buffer_free(&folder);
    if (found)
        carom_buffer_format(real, "%s%s", real->bytes[real->length - 1] == '/' ? "" : "/", name);
    return found && !real->failed;
}
