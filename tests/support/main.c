// The true `main` of every test, since the code under test may start the program again as a child.
#include "platform/process.h"

int test_main(void); ///< The build gives this name to the test's own `main`.

int main(int argc, char **argv) {
    (void)argc;
    carom_process_begin(argv);
    return test_main();
}
