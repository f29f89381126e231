#include "platform/library.h"
#include "platform/native.h"
#include <dlfcn.h>
#include <string.h>

carom_library *carom_library_open(const char *name) {
    return dlopen(name, RTLD_NOW);
}

bool carom_library_find(carom_library *library, const char *name, void *function) {
    void *address = dlsym(library, name);
    memcpy(function, (const void *)&address, sizeof address);
    return address != NULL;
}

const char *carom_library_error(void) {
    return dlerror();
}

void carom_native_own_library(carom_buffer *path) {
    static const char inside = 0;
    Dl_info library;
    if (dladdr(&inside, &library)) carom_buffer_add(path, library.dli_fname);
}
