#include "model/channel.h"
#include <errno.h>
#include <string.h>
#include <sys/socket.h>

/// Returns how many bytes came, or 0 if no more will.
static size_t receive(int socket, char *data, size_t most) {
    for (;;) {
        ssize_t got = recv(socket, data, most, 0);
        if (got >= 0) return (size_t)got;
        if (errno != EINTR) return 0;
    }
}

bool carom_send_all(int socket, const char *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t sent = send(socket, data + done, size - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) return false;
        if (sent > 0) done += (size_t)sent;
    }
    return true;
}

bool carom_channel_read(carom_channel *channel, void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        if (channel->start == channel->end) {
            channel->start = 0;
            channel->end = receive(channel->socket, channel->buffer, sizeof channel->buffer);
            if (channel->end == 0) return false;
        }
        size_t ready = channel->end - channel->start;
        size_t part = ready < size - done ? ready : size - done;
        memcpy((char *)data + done, channel->buffer + channel->start, part);
        channel->start += part;
        done += part;
    }
    return true;
}

bool carom_channel_write(carom_channel *channel, const void *data, size_t size) {
    if (size > sizeof channel->buffer - channel->end && !carom_channel_flush(channel)) return false;
    if (size > sizeof channel->buffer) return carom_send_all(channel->socket, data, size);
    memcpy(channel->buffer + channel->end, data, size);
    channel->end += size;
    return true;
}

bool carom_channel_flush(carom_channel *channel) {
    size_t size = channel->end;
    channel->end = 0;
    return carom_send_all(channel->socket, channel->buffer, size);
}

bool carom_channel_reply(carom_channel *channel) {
    return carom_send_all(channel->socket, "", 1);
}

bool carom_channel_await(carom_channel *channel) {
    char reply = 0;
    return carom_channel_flush(channel) && receive(channel->socket, &reply, 1) == 1;
}
