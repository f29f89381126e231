#include "record/whole_file.h"
#include "base/error.h"
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

carom_status carom_whole_file_open(carom_whole_file *whole, const char *path, carom_error *error) {
    *whole = (carom_whole_file){.path = path};
    struct stat old;
    if (lstat(path, &old) != 0 || S_ISREG(old.st_mode)) {
        int length = snprintf(whole->draft, sizeof whole->draft, "%s.%d.tmp", path, (int)getpid());
        if (length >= PATH_MAX) return carom_fail_to_write(path, ENAMETOOLONG, error);
    }
    whole->file = fopen(*whole->draft ? whole->draft : path, "wbe");
    return whole->file ? CAROM_OK : carom_fail_to_write(path, errno, error);
}

carom_status carom_whole_file_close(carom_whole_file *whole, int fault, carom_error *error) {
    if (!fault && ferror(whole->file)) fault = errno ? errno : EIO;
    if (fclose(whole->file) != 0 && !fault) fault = errno;
    if (*whole->draft && !fault && rename(whole->draft, whole->path) != 0) fault = errno;
    if (*whole->draft && fault) (void)remove(whole->draft);
    return fault ? carom_fail_to_write(whole->path, fault, error) : CAROM_OK;
}
