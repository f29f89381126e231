// carom-reader: the child in which the Lua module runs a decoder.
#include "platform/process.h"
#include <stdio.h>

int main(int argc, char **argv) {
    (void)argc;
    carom_process_begin(argv);
    (void)fputs("carom-reader is run by carom's Lua module, to read models\n", stderr);
    return 2;
}
