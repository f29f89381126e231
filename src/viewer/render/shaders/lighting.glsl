// Follows common.glsl in each fragment shader.
uniform sampler2DShadow shadow_map;

// 1 in the sun, and 0 in shadow. Shadows fade out toward the edge of the map.
float sunlight(vec3 place, vec3 normal) {
    vec3 at = (to_shadow * vec4(place + (normal * 2.0 + sun.xyz) * sun.w, 1)).xyz;
    float fade = smoothstep(0.85, 1.0, max(max(abs(at.x), abs(at.y)), at.z));
    at = at * 0.5 + 0.5;
    float tap = 0.7 / float(textureSize(shadow_map, 0).x);
    float lit = texture(shadow_map, at + vec3(tap, tap, 0)) +
                texture(shadow_map, at + vec3(-tap, tap, 0)) +
                texture(shadow_map, at + vec3(tap, -tap, 0)) +
                texture(shadow_map, at + vec3(-tap, -tap, 0));
    return mix(lit / 4.0, 1.0, fade);
}

// How much of this pixel is on a line of a unit grid. Lines fade before they would shimmer.
float grid_line(vec2 at) {
    vec2 pixel = max(fwidth(at), 1e-9);
    vec2 on = 1.0 - min(abs(fract(at - 0.5) - 0.5) / (pixel * ui_scale), 1.0);
    return max(on.x, on.y) * (1.0 - smoothstep(0.05, 0.25, max(pixel.x, pixel.y)));
}
