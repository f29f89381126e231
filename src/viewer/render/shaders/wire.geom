// Widens a line to a strip, since core OpenGL draws lines only one pixel wide.
layout(lines) in;
layout(triangle_strip, max_vertices = 4) out;

in Vertex {
    vec3 place;
    vec3 normal;
    flat vec4 color;
    flat vec3 style;
} ends[];

flat out vec4 color;
flat out float half_width, cuttable;
out vec3 place;
noperspective out float across; // Pixels from the middle of the line.

void emit(vec4 end, float share, vec2 side, float offset) {
    place = mix(ends[0].place, ends[1].place, share);
    cuttable = ends[0].style.z;
    color = ends[0].color;
    half_width = ends[0].style.y * ui_scale / 2.0;
    across = offset * (half_width + 0.5);
    gl_Position = vec4(end.xy + side * across * 2.0 / view_size * end.w, end.zw);
    EmitVertex();
}

// A little nearer than it is, so that the face that a line lies on does not hide it.
vec4 lifted(vec3 at) {
    return to_clip * vec4(orthographic > 0.0 ? at - forward.xyz * reach * 0.003 : at * 0.997, 1);
}

void main() {
    vec4 a = lifted(ends[0].place), b = lifted(ends[1].place);
    float past_a = a.z + a.w, past_b = b.z + b.w; // How far beyond the near plane.
    if (past_a < 0.0 && past_b < 0.0) return;
    float crossing = past_a / (past_a - past_b);
    float from = past_a < 0.0 ? crossing : 0.0, to = past_b < 0.0 ? crossing : 1.0;
    vec4 start = mix(a, b, from);
    b = mix(a, b, to);
    a = start;

    vec2 along = (b.xy / b.w - a.xy / a.w) * view_size;
    if (along == vec2(0)) return;
    vec2 side = normalize(vec2(-along.y, along.x));
    emit(a, from, side, -1.0);
    emit(a, from, side, 1.0);
    emit(b, to, side, -1.0);
    emit(b, to, side, 1.0);
}
