// Follows common.glsl in each fragment shader. It must agree with `carom_cuts_remove`.

// About how many metres a place is from the nearest cut; negative inside one. `normal` points to
// the side that the eye is on.
float outside_cuts(vec3 place, vec3 normal) {
    float outside = section.w - dot(place, section.xyz);
    for (int i = 0; i < 2; i++) {
        vec3 away = place - holes[i].xyz;
        vec3 axis = orthographic > 0.0 ? forward.xyz : normalize(holes[i].xyz);
        bool is_ground = normal.y > 0.5 && dot(normal, away) <= 0.0;
        if (holes[i].w == 0.0 || is_ground) continue;
        float beyond = max(dot(away, axis), length(cross(away, axis)) - holes[i].w);
        outside = min(outside, sills[i] < 0.0 ? max(beyond, sills[i] - place.y) : beyond);
    }
    return outside;
}
