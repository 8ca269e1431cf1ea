// Fades the texture of trails, and lays it under the balls.

// Trails are fainter than the balls that leave them.
const OPACITY: f32 = 0.45;

@group(1) @binding(0) var trails: texture_2d<f32>;

// One triangle that covers the target.
@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(f32(corner & 1u) * 4.0 - 1.0, f32(corner >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

// The blend scales the trails down and then subtracts this. Scaling alone would leave the lowest 8-bit values for ever.
@fragment
fn fade() -> @location(0) vec4f {
    return vec4f(1.0 / 255.0);
}

@fragment
fn show(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let trail = textureLoad(trails, vec2i(position.xy), 0);
    return for_target(vec4f(saturate(trail.rgb / max(trail.a, 1e-4)), trail.a * OPACITY));
}
