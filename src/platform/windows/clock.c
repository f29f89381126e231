#include "platform/clock.h"
#include "platform/windows/api.h"
#include <math.h>

double carom_now(void) {
    LARGE_INTEGER count, frequency;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&frequency);
    return (double)count.QuadPart / (double)frequency.QuadPart;
}

double carom_processor_seconds(void) {
    FILETIME made, ended, kernel = {0}, user = {0};
    GetThreadTimes(GetCurrentThread(), &made, &ended, &kernel, &user);
    return (double)(carom_windows_ticks(kernel) + carom_windows_ticks(user)) / CAROM_TICKS_A_SECOND;
}

void carom_nap(double seconds) {
    if (seconds > 0) Sleep((DWORD)ceil(seconds * 1000));
}
