// One anti-aliased circle for each instance, drawn inside a single triangle.

// A smaller ball is drawn at this radius and fainter, so that it neither vanishes nor flickers between pixels.
const LEAST_RADIUS: f32 = 0.75;
const LEAST_OPACITY: f32 = 0.55;

struct Fragment {
    @builtin(position) position: vec4f,
    // Centre and radius.
    @location(0) circle: vec3f,
    @location(1) color: vec4f,
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32, @location(0) circle: vec3f, @location(1) color: vec4f) -> Fragment {
    // The equilateral triangle around the unit circle.
    var corners = array(vec2f(0.0, -2.0), vec2f(1.7321, 1.0), vec2f(-1.7321, 1.0));
    let radius = max(circle.z, LEAST_RADIUS);
    let opacity = max(circle.z * circle.z / (radius * radius), LEAST_OPACITY);
    let position = clip_position(circle.xy + corners[corner] * (radius + 0.5));
    return Fragment(position, vec3f(circle.xy, radius), for_target(color) * opacity);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    return in.color * coverage(distance(in.position.xy, in.circle.xy) - in.circle.z);
}
