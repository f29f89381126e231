#include "platform/leaks.h"

#ifdef __linux__
#include <dlfcn.h>
#include <link.h>
#include <stddef.h>

// The sanitizer's library defines them.
__attribute__((weak)) void __lsan_disable(void);
__attribute__((weak)) void __lsan_enable(void);

void carom_leaks_excuse(bool on) {
    if (__lsan_disable) (on ? __lsan_disable : __lsan_enable)();
}

void carom_leaks_pin_libraries(void) {
    struct link_map *library = NULL;
    if (!__lsan_disable || dlinfo(dlopen(NULL, RTLD_LAZY), RTLD_DI_LINKMAP, &library) != 0) return;
    for (; library; library = library->l_next)
        if (*library->l_name == '/') dlopen(library->l_name, RTLD_LAZY | RTLD_NOLOAD);
}
#else
void carom_leaks_excuse(bool on) {
    (void)on;
}

void carom_leaks_pin_libraries(void) {
}
#endif
