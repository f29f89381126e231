#include "host/state/input.h"
#include "script/args.h"
#include <string.h>

// The keys of a full keyboard. Listed here, so that a build without SDL knows them too.
// clang-format off
const char *const carom_key_names[] = {
    "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m", "n", "o", "p", "q", "r", "s",
    "t", "u", "v", "w", "x", "y", "z", "0", "1", "2", "3", "4", "5", "6", "7", "8", "9", "space",
    "left", "right", "up", "down", "mouse1", "mouse2", "mouse3", "return", "escape", "backspace",
    "tab", "left shift", "right shift", "left ctrl", "right ctrl", "left alt", "right alt",
    "left gui", "right gui", "-", "=", "[", "]", "\\", "#", ";", "'", "`", ",", ".", "/",
    "capslock", "numlock", "scrolllock", "printscreen", "pause", "insert", "delete", "home", "end",
    "pageup", "pagedown", "application", "menu", "f1", "f2", "f3", "f4", "f5", "f6", "f7", "f8",
    "f9", "f10", "f11", "f12", "f13", "f14", "f15", "f16", "f17", "f18", "f19", "f20", "f21", "f22",
    "f23", "f24", "keypad 0", "keypad 1", "keypad 2", "keypad 3", "keypad 4", "keypad 5",
    "keypad 6", "keypad 7", "keypad 8", "keypad 9", "keypad /", "keypad *", "keypad -", "keypad +",
    "keypad .", "keypad ,", "keypad =", "keypad enter", NULL,
};
// clang-format on

_Static_assert(CAROM_COUNT_OF(carom_key_names) <= CAROM_MAX_KEYS,
               "a set of keys has a place for each");

uint32_t carom_key_find(const char *name) {
    int key = carom_lua_find_name(carom_key_names, name);
    return key < 0 ? CAROM_NO_KEY : (uint32_t)key;
}

void carom_controls_sample(carom_controls *controls) {
    memset(controls->pressed, 0, sizeof controls->pressed);
    memset(controls->released, 0, sizeof controls->released);
    controls->ray_read = false;
    controls->dx = controls->dy = 0;
    for (size_t i = 0; i < controls->waiting.count; i++) {
        const carom_input_change *change = &controls->waiting.items[i];
        bool down = change->kind == CAROM_INPUT_PRESS;
        if (change->kind == CAROM_INPUT_POINTER) {
            controls->has_ray = true;
            controls->from = change->from;
            controls->to = change->to;
        } else if (change->kind == CAROM_INPUT_MOUSE) {
            controls->dx += change->dx;
            controls->dy += change->dy;
        } else if (controls->down[change->key] != down) {
            controls->down[change->key] = down;
            (down ? controls->pressed : controls->released)[change->key] = true;
        }
    }
    controls->waiting.count = 0;
}
