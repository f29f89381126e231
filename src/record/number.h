// Numbers as text that reads back to the same bits.
#pragma once

typedef struct {
    char text[32];
} carom_number_text;

/// With no more digits than it takes, and a point whatever the locale. Both zeros are "0".
carom_number_text carom_number_exact(double number);
