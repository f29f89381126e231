// Places one vertex of one instance, for every pass but the ground's.
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 vertex_color; // An alpha of 0: it has none.
layout(location = 2) in mat3x4 rows;
layout(location = 5) in vec4 instance_color;
layout(location = 6) in vec4 paint; // Stretch, style, line width, and the share of vertex colour.
layout(location = 7) in vec2 handling; // Whether cuts apply, and metres to come toward the eye.

uniform bool casting;
uniform bool is_ball; // The mesh is a unit sphere, whose halves part to make a capsule.

out Vertex {
    vec3 place;
    vec3 normal; // Zero on a flat face.
    flat vec4 color;
    flat vec3 style; // And the line width, and whether cuts apply.
} result;

void main() {
    vec3 local = position + vec3(0, sign(position.y) * paint.x, 0);
    result.place = vec4(local, 1) * rows;
    result.normal = is_ball ? vec4(position, 0) * rows : vec3(0);
    float own = vertex_color.a > 0.0 ? paint.w : 0.0;
    result.color = vec4(mix(instance_color.rgb, vertex_color.rgb, own), instance_color.a);
    result.style = vec3(paint.yz, handling.x);
    vec3 back = orthographic > 0.0 ? forward.xyz : result.place / max(length(result.place), 2.0 * handling.y + 1e-20);
    gl_Position = (casting ? to_shadow : to_clip) * vec4(result.place - back * handling.y, 1);
    // Only for shadows: the sun shines into what the section plane opens.
    gl_ClipDistance[0] = handling.x > 0.0 ? section.w - dot(result.place, section.xyz) : 1.0;
}
