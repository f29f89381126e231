flat in vec4 color;
flat in float half_width;
noperspective in float across;
uniform float strength;
out vec4 pixel;

void main() {
    pixel = vec4(color.rgb, color.a * strength * clamp(half_width + 0.5 - abs(across), 0.0, 1.0));
}
