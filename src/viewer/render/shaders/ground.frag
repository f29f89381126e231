// The sky and the grid. They lie behind everything, so what falls below the grid still shows.
in vec2 at;
out vec4 pixel;

void main() {
    vec3 aside = right.xyz * at.x + up.xyz * at.y;
    vec3 from = aside * orthographic;
    vec3 along = normalize(forward.xyz + aside * (1.0 - orthographic));
    float range = abs(along.y) > 1e-4 ? (ground - from.y) / along.y : -1.0;
    vec3 place = from + along * range;

    vec2 cells = (place.xz + grid.xz) / grid.w;
    float lines = max(0.5 * grid_line(cells), grid_line(cells / 10.0));
    vec3 paper = mix(vec3(0.185, 0.205, 0.25), vec3(0.29, 0.32, 0.385), lines);
    paper *= mix(0.68, 1.0, sunlight(place, vec3(0, 1, 0)));

    vec3 sky = mix(vec3(0.125, 0.14, 0.175), vec3(0.075, 0.085, 0.11), max(along.y, 0.0));
    float near = exp(-max(range / max(reach, abs(ground)) - 1.0, 0.0) * 0.55);
    pixel = vec4(mix(sky, paper, range > 0.0 ? near : 0.0), 1);
}
