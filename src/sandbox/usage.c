#include "sandbox/usage.h"
#include <fcntl.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

// A signal handler has nowhere else to look.
static int figures = -1;
static size_t page_size;

void carom_usage_open(void) {
    if (figures >= 0) close(figures);
    figures = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    page_size = (size_t)sysconf(_SC_PAGESIZE);
}

long carom_usage_milliseconds(void) {
    struct rusage usage;
    if (getrusage(RUSAGE_THREAD, &usage) != 0) return -1;
    return usage.ru_utime.tv_sec * 1000 + usage.ru_utime.tv_usec / 1000;
}

size_t carom_usage_resident(void) {
    char text[64] = "";
    const char *at = pread(figures, text, sizeof text - 1, 0) > 0 ? strchr(text, ' ') : NULL;
    size_t pages = 0; // The second figure.
    while (at && *++at >= '0' && *at <= '9') pages = pages * 10 + (size_t)(*at - '0');
    return pages * page_size;
}
