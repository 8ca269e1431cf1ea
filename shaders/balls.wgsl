// One anti-aliased circle for each instance, drawn inside a single triangle. Specks are left out.

struct Fragment {
    @builtin(position) position: vec4f,
    // Centre and radius.
    @location(0) circle: vec3f,
    @location(1) color: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32, @location(0) ball: vec3f, @location(1) color: vec4f) -> Fragment {
    // The equilateral triangle around the unit circle.
    var corners = array(vec2f(0.0, -2.0), vec2f(1.7321, 1.0), vec2f(-1.7321, 1.0));
    let circle = as_seen(ball);
    // The soft edge adds an area of pi / 12, which this takes back.
    let radius = sqrt(max(circle.z * circle.z - 1.0 / 12.0, 0.0));
    let reach = select(radius + 0.5, 0.0, circle.z < SPECK_RADIUS);
    return Fragment(clip_position(circle.xy + corners[corner] * reach), vec3f(circle.xy, radius), linear_of(color.rgb));
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    return vec4f(in.color, 1.0) * coverage(distance(in.position.xy, in.circle.xy) - in.circle.z);
}
