// Lit faces. Statics are ruled like graph paper, dynamics shine, triggers are striped, and what
// collides with nothing is dotted.
in Vertex {
    vec3 place;
    vec3 normal;
    flat vec4 color;
    flat vec3 style;
} vertex;
out vec4 pixel;

// As CAROM_INK_WALKABLE, CAROM_INK_STEEP and CAROM_INK_WALL.
const vec3 WALKABLE = vec3(0x4f, 0xb8, 0xe8) / 255.0, STEEP = vec3(0xf2, 0x8c, 0x38) / 255.0;
const vec3 WALL = vec3(0x8a, 0x8f, 0x99) / 255.0;

// Each of the six ways gets its own amount, so that faces out of the sun still differ.
vec3 ambient(vec3 normal) {
    vec3 share = normal * normal;
    float level = share.x * (normal.x > 0.0 ? 0.23 : 0.27) + share.z * (normal.z > 0.0 ? 0.41 : 0.37) +
                  share.y * (normal.y > 0.0 ? 0.52 : 0.15);
    return level * vec3(0.96, 1.0, 1.07);
}

// 0 on a stripe across the screen, and 1 between two.
float between_stripes() {
    float across = fract((gl_FragCoord.x + gl_FragCoord.y) / (12.0 * ui_scale));
    return smoothstep(0.12, 0.22, abs(across - 0.5));
}

vec3 slope_color(vec3 face) {
    float level = dot(face, footing.xyz);
    if (level >= footing.w - 1e-4) return WALKABLE;
    return level > 0.02 ? STEEP * mix(0.8, 1.0, between_stripes()) : WALL;
}

void main() {
    vec3 to_eye = normalize(orthographic > 0.0 ? -forward.xyz : -vertex.place);
    vec3 face = cross(normalize(dFdx(vertex.place)), normalize(dFdy(vertex.place)));
    vec3 normal = normalize(vertex.normal == vec3(0) ? face : vertex.normal);
    float facing = abs(dot(normal, to_eye));
    float style = vertex.style.x, alpha = vertex.color.a;

    vec3 cells = (vertex.place + grid.xyz) / grid.w, lean = abs(normal) * vec3(1, 1.5, 1.01);
    float ruled = grid_line(lean.y > max(lean.x, lean.z) ? cells.xz
                            : lean.x > lean.z            ? cells.yz
                                                         : cells.xy);
    float range = orthographic > 0.0 ? reach : length(vertex.place);
    float outside = vertex.style.z > 0.0 ? outside_cuts(vertex.place, normal) : 1e30;
    if (outside < 0.0) discard;

    bool keyed = style == SLOPES || style == KEYED;
    float sunny = mix(keyed ? 0.7 : 0.0, 1.0, sunlight(vertex.place, normal));
    float direct = max(dot(normal, sun.xyz), 0.0) * sunny;
    vec3 light = ambient(normal) + 0.08 * facing + direct * vec3(0.64, 0.6, 0.52);
    vec3 paint = style == SLOPES ? slope_color(normal) : vertex.color.rgb;
    paint *= paint;
    // What is further off is dimmer, which parts a wall from the one behind it.
    float nearness = exp(-max(range / reach - 1.0, 0.0) * 0.22);
    vec3 color = paint * light * mix(0.6, 1.0, nearness);

    if (style == STATIC || keyed) {
        color *= 1.0 - 0.22 * ruled;
    } else if (style == DYNAMIC) {
        float gloss = pow(max(dot(normal, normalize(sun.xyz + to_eye)), 0.0), 48.0);
        color += 0.3 * gloss * direct + 0.12 * pow(1.0 - facing, 4.0);
    } else if (style == SHADE) {
        color = paint;
    } else if (style == TRIGGER) {
        float gap = between_stripes();
        color = mix(color, paint, 0.55);
        if (alpha == 1.0) color *= mix(1.15, 0.6, gap);
        // The far side of one that holds the whole level must not stripe the sky.
        if (alpha < 1.0) alpha *= mix(0.12, 1.0, nearness);
        alpha *= mix(1.7, 0.75, gap);
    } else if (style == DECOR) {
        vec2 from_dot = (fract(gl_FragCoord.xy / round(7.0 * ui_scale)) - 0.5) * 7.0;
        float dotted = 1.0 - smoothstep(0.7, 1.5, length(from_dot));
        color = mix(color, paint * 0.6 + 0.25, dotted);
        alpha = min(alpha * (1.0 + 0.6 * dotted), 1.0);
    }
    // A light line runs along the edge of a cut.
    float pixel_width = range * length(up.xyz) * 2.0 / view_size.y / (orthographic > 0.0 ? reach : 1.0);
    float rim = 1.0 - smoothstep(1.0, 2.5, outside / (pixel_width * ui_scale));
    pixel = vec4(sqrt(mix(color, vec3(0.75, 0.8, 0.88), rim * 0.8)), alpha);
}
