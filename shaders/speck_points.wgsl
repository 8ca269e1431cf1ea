// Specks where there are no compute shaders. Each is a vertex, and four instances draw it as a point in each of its pixels.

struct Fragment {
    @builtin(position) position: vec4f,
    @location(0) light: vec4f,
}

@vertex
fn vertex(@builtin(instance_index) corner: u32, @location(0) ball: vec3f, @location(1) color: vec4f) -> Fragment {
    let speck = as_seen(ball);
    let pixel = first_pixel_of(speck) + vec2f(f32(corner & 1u), f32(corner >> 1u));
    let place = select(vec2f(-9.0), pixel + 0.5, speck.z < SPECK_RADIUS);
    return Fragment(clip_position(place), vec4f(linear_of(color.rgb), 1.0) * speck_cover(speck, pixel));
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    return in.light;
}
