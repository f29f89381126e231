// An OBJ file of rolling ground, with two triangles a cell and six decimals as exporters give.
#pragma once

/// `path` ends in "XXXXXX.obj", which this fills in.
void ground_file_write(char *path, int columns, int rows);
