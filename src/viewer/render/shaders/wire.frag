flat in vec4 color;
flat in float half_width, cuttable;
in vec3 place;
noperspective in float across;
uniform float strength;
out vec4 pixel;

void main() {
    if (cuttable > 0.0 && outside_cuts(place, vec3(0)) < 0.0) discard;
    pixel = vec4(color.rgb, color.a * strength * clamp(half_width + 0.5 - abs(across), 0.0, 1.0));
}
