// Compiles the renderer's shaders.
#pragma once
#include "viewer/render/renderer.h"

carom_status carom_programs_build(carom_renderer *renderer, carom_error *error);
