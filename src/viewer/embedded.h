// The files that the build puts into the program: those in render/shaders/, and a font.
#pragma once

extern const char carom_common_glsl[], carom_lighting_glsl[], carom_cuts_glsl[],
    carom_instance_vert[], carom_solid_frag[], carom_shadow_frag[], carom_wire_geom[],
    carom_wire_frag[], carom_ground_vert[], carom_ground_frag[];

extern const char carom_font[];
extern const int carom_font_size; ///< 0 if the build found no font.
