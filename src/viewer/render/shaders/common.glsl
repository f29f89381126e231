#version 330 core
// Starts every shader. Places are relative to the camera, along the world's axes.

// As `uniforms` in renderer.c.
layout(std140) uniform Frame {
    mat4 to_clip;
    mat4 to_shadow;
    vec4 right, up, forward; // The first two are scaled to reach the edges of the view.
    vec4 sun;                // Toward the light; w is the width of a shadow texel, in metres.
    vec4 grid;               // The camera's place, less whole tens of cells; w is a cell's width.
    vec4 section;            // What lies further along xyz than w is cut off.
    vec4 holes[2];           // The centre and radius of each peephole.
    vec4 sills;              // And its sill.
    vec4 footing;            // A walker's up, and the cosine of its steepest slope.
    vec2 view_size;          // Pixels.
    float ground;            // Its height.
    float reach;             // From the camera to its target.
    float orthographic;
    float ui_scale;
};

// As `carom_style`.
const float PLAIN = 0.0, STATIC = 1.0, DYNAMIC = 2.0, TRIGGER = 3.0, SHADE = 4.0;
const float DECOR = 5.0, SLOPES = 6.0, KEYED = 7.0;
