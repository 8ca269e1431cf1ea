// Moves and fades the texture of trails for the next frame, and lays it under the balls.

// Trails are fainter than the balls that leave them.
const OPACITY: f32 = 0.45;

@group(1) @binding(0) var trails: texture_2d<f32>;
@group(1) @binding(1) var blending: sampler;

@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return corner_of_all(corner);
}

@fragment
fn reproject(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let since_last = target_info.since_last;
    let place = (since_last.origin + position.xy * since_last.scale) / target_info.size;
    let was_in_view = f32(all(place == saturate(place)));
    // Scaling alone would leave the lowest 8-bit values for ever.
    let loss = f32(since_last.kept < 1.0) / 255.0;
    return saturate(textureSampleLevel(trails, blending, place, 0.0) * (since_last.kept * was_in_view) - loss);
}

@fragment
fn show(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let trail = textureLoad(trails, vec2i(position.xy), 0);
    if trail.a == 0.0 {
        discard;
    }
    return for_target(vec4f(saturate(trail.rgb / max(trail.a, 1e-4)), trail.a * OPACITY));
}
