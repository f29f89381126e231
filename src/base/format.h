// Has the compiler check a function's format against its arguments, as it does for `printf`.
#pragma once

#ifdef __MINGW32__ // There GCC takes "printf" for Microsoft's dialect, which we do not use.
#define CAROM_PRINTF(text, first) __attribute__((format(gnu_printf, text, first)))
#else
#define CAROM_PRINTF(text, first) __attribute__((format(printf, text, first)))
#endif
