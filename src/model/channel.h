// One end of a buffered byte stream between two processes.
#pragma once
#include <stdbool.h>
#include <stddef.h>

/// Set `socket` and zero the rest. Use each for only reading or only writing.
typedef struct {
    int socket;
    size_t start, end;
    char buffer[1 << 15];
} carom_channel;

// Each returns false once the other end has gone.
bool carom_channel_read(carom_channel *channel, void *data, size_t size);
bool carom_channel_write(carom_channel *channel, const void *data, size_t size);
bool carom_channel_flush(carom_channel *channel);
/// Lets the writer go on from `carom_channel_await`.
bool carom_channel_reply(carom_channel *channel);
/// Flushes, and waits for the reader's reply.
bool carom_channel_await(carom_channel *channel);

/// Sends every byte, through interruptions. False, and no SIGPIPE, if the other end has gone.
bool carom_send_all(int socket, const char *data, size_t size);
