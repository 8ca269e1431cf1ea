// Obstacles, walls and overlays. Each instance is a box with rounded corners, which may be turned to lie along a line.

struct Shape {
    // The centre, and the unit vector along the box's length.
    @location(0) frame: vec4f,
    // Half the length, half the width, and the radius by which the box is grown.
    @location(1) extent: vec3f,
    // The width of the outline, or 0 to fill; the length of a dash with its gap, or 0 for none; and the share of the
    // opacity that it loses towards its start.
    @location(2) style: vec3f,
    @location(3) color: vec4f,
}

struct Fragment {
    @builtin(position) position: vec4f,
    @location(0) frame: vec4f,
    @location(1) extent: vec3f,
    @location(2) style: vec3f,
    @location(3) color: vec4f,
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32, shape: Shape) -> Fragment {
    let side = vec2f(f32(corner & 1u), f32(corner >> 1u)) * 2.0 - 1.0;
    let local = side * (shape.extent.xy + shape.extent.z + shape.style.x + 1.0);
    let along = shape.frame.zw;
    let pixel = shape.frame.xy + local.x * along + local.y * vec2f(-along.y, along.x);
    return Fragment(clip_position(pixel), shape.frame, shape.extent, shape.style, for_target(shape.color));
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    let offset = in.position.xy - in.frame.xy;
    let local = vec2f(dot(offset, in.frame.zw), dot(offset, vec2f(-in.frame.w, in.frame.z)));
    let beyond = abs(local) - in.extent.xy;
    var distance = length(max(beyond, vec2f(0.0))) + min(max(beyond.x, beyond.y), 0.0) - in.extent.z;
    if in.style.x > 0.0 {
        distance = abs(distance) - 0.5 * in.style.x;
    }
    if in.style.y > 0.0 {
        let phase = fract((local.x + in.extent.x) / in.style.y + 0.2);
        distance = max(distance, (abs(phase - 0.5) - 0.3) * in.style.y);
    }
    let towards_start = saturate(0.5 - 0.5 * local.x / max(in.extent.x, 1e-6));
    return in.color * coverage(distance) * (1.0 - in.style.z * towards_start);
}
