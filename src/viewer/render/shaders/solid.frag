// Lit faces. Statics are ruled like graph paper, dynamics shine, and triggers are striped.
in Vertex {
    vec3 place;
    vec3 normal;
    flat vec4 color;
    flat vec2 style;
} vertex;
out vec4 pixel;

void main() {
    vec3 to_eye = normalize(orthographic > 0.0 ? -forward.xyz : -vertex.place);
    vec3 face = cross(normalize(dFdx(vertex.place)), normalize(dFdy(vertex.place)));
    vec3 normal = normalize(vertex.normal == vec3(0) ? face : vertex.normal);
    float facing = abs(dot(normal, to_eye));

    vec3 cells = (vertex.place + grid.xyz) / grid.w, lean = abs(normal) * vec3(1, 1.5, 1.01);
    float ruled = grid_line(lean.y > max(lean.x, lean.z) ? cells.xz
                            : lean.x > lean.z            ? cells.yz
                                                         : cells.xy);

    float direct = max(dot(normal, sun.xyz), 0.0) * sunlight(vertex.place, normal);
    vec3 sky = mix(vec3(0.12, 0.12, 0.14), vec3(0.27, 0.30, 0.36), normal.y * 0.5 + 0.5);
    vec3 light = sky + 0.14 * facing + direct * vec3(0.78, 0.74, 0.66);
    vec3 color = vertex.color.rgb * vertex.color.rgb * light;
    float alpha = vertex.color.a;

    if (vertex.style.x == STATIC) {
        color *= 1.0 - 0.25 * ruled;
    } else if (vertex.style.x == DYNAMIC) {
        float gloss = pow(max(dot(normal, normalize(sun.xyz + to_eye)), 0.0), 48.0);
        color += 0.3 * gloss * direct + 0.12 * pow(1.0 - facing, 4.0);
    } else if (vertex.style.x == SHADE) {
        color = vertex.color.rgb * vertex.color.rgb;
    } else if (vertex.style.x == TRIGGER) {
        float across = fract((gl_FragCoord.x + gl_FragCoord.y) / (12.0 * ui_scale));
        color = mix(color, vertex.color.rgb * vertex.color.rgb, 0.55);
        float gap = smoothstep(0.12, 0.22, abs(across - 0.5));
        if (alpha == 1.0) color *= mix(1.15, 0.6, gap);
        alpha *= mix(1.7, 0.75, gap);
    }
    pixel = vec4(sqrt(color), alpha);
}
