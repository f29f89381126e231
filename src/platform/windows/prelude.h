// The build puts this before each C file. MinGW's own macros for these convert their argument to
// `float` in a branch that is never taken, which would bury true warnings of conversion.
#pragma once
#ifndef __cplusplus
#include <math.h>

#undef isfinite
#undef isinf
#undef isnan
#undef signbit
#define isfinite(x) __builtin_isfinite(x)
#define isinf(x) __builtin_isinf(x)
#define isnan(x) __builtin_isnan(x)
#define signbit(x) __builtin_signbit(x)
#endif
