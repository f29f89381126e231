// What is the same for children on every system: their roles, and the framing of messages.
#include "platform/native.h"
#include <errno.h>
#include <stdlib.h>

static const char *const flags[] = {
    [CAROM_CHILD_AWAITED] = "--awaited-child", [CAROM_CHILD_SUPERVISED] = "--supervised-child"};

// Both are set once, as the program starts.
static const carom_child_role *roles;
static bool owns_main;

void carom_process_enlist(carom_child_role *role) {
    role->next = roles;
    roles = role;
}

/// `words` are the role's name and the link.
static _Noreturn void be_child(carom_child_kind kind, char **words) {
    const carom_child_role *role = roles;
    while (role && strcmp(role->name, words[0]) != 0) role = role->next;
    uint64_t link[CAROM_LINK_COUNT] = {0};
    char *at = words[1];
    for (size_t i = 0; i < CAROM_LINK_COUNT && *at; i++) link[i] = strtoull(at + (i > 0), &at, 10);
    carom_process *parent = role ? carom_native_join(kind, link) : NULL;
    if (parent) role->serve(parent);
    _Exit(parent ? EXIT_SUCCESS : EXIT_FAILURE);
}

void carom_process_begin(char **argv) {
    owns_main = true;
    carom_native_prepare_streams();
    for (size_t kind = 0; kind < CAROM_COUNT_OF(flags); kind++)
        if (argv[0] && argv[1] && strcmp(argv[1], flags[kind]) == 0 && argv[2] && argv[3])
            be_child((carom_child_kind)kind, argv + 2);
}

carom_process *carom_process_start(carom_child_kind kind, const carom_child_role *role) {
    carom_buffer program = {0};
    (owns_main ? carom_native_own_program : carom_native_own_library)(&program);
    if (!owns_main && program.length > 0) {
        program.length = (size_t)(carom_path_name(program.bytes) - program.bytes);
        carom_buffer_add(&program, "carom-reader" CAROM_PROGRAM_SUFFIX);
    }
    carom_launch launch = {kind, carom_buffer_string(&program), flags[kind], role->name};
    carom_process *child = program.failed ? NULL : carom_native_spawn(&launch);
    int fault = program.failed ? ENOMEM : errno;
    carom_buffer_free(&program);
    errno = fault;
    return child;
}

bool carom_process_send(carom_process *to, carom_message *message) {
    // The length goes in front, in the same write, so that the other end wakes once.
    carom_buffer *bytes = &message->bytes;
    uint64_t size = bytes->length;
    carom_put_number(message, 0);
    if (bytes->failed) return false;
    memmove(bytes->bytes + sizeof size, bytes->bytes, size);
    memcpy(bytes->bytes, &size, sizeof size);
    if (!carom_native_write(to, bytes->bytes, bytes->length)) return false;
    carom_buffer_clear(bytes);
    return true;
}

/// Empties the message and fills it. It grows only as bytes come, so a false size costs nothing.
static bool receive_bytes(carom_process *from, carom_message *message, uint64_t size) {
    carom_buffer *bytes = &message->bytes;
    carom_buffer_clear(bytes);
    message->read = 0;
    while (bytes->length < size && !bytes->failed) {
        char block[1 << 16];
        uint64_t left = size - bytes->length;
        size_t got = carom_native_read(from, block, left < sizeof block ? left : sizeof block);
        if (got == 0) return false;
        carom_buffer_add_bytes(bytes, block, got);
    }
    return !bytes->failed;
}

bool carom_process_receive(carom_process *from, carom_message *message) {
    return receive_bytes(from, message, sizeof(uint64_t)) &&
           receive_bytes(from, message, carom_get_number(message));
}
