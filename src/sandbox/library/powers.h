// Powers, logarithms and hyperbolic functions, with the special values of their C namesakes. They
// work to about 65 bits and round once, so a result that a double can hold is exact. Only
// operations that IEEE 754 fixes are used, so the bits are the same on every machine.
#pragma once

double carom_pow(double x, double y);
double carom_log2(double x);
double carom_log10(double x);
double carom_sinh(double x);
double carom_cosh(double x);
double carom_tanh(double x);
