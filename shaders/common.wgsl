// Shared by every shader. Positions are pixels from the top-left corner of the target: the camera is applied on the
// CPU in f64, so that deep zoom in a huge world does not shake.
//
// No varying is flat, even where all corners agree: Apple's WebGL2 emulates that by rewriting each draw.

// How the trails of the last frame become those of this one.
struct Reprojection {
    // The pixel p of this frame was at `origin + p * scale` in the last one.
    origin: vec2f,
    scale: f32,
    // The share of a trail that is left.
    kept: f32,
}

struct Target {
    size: vec2f,
    // 1 if the target stores linear light, 0 if it stores sRGB values as they are.
    is_linear: f32,
    // Set only when the target is the texture of trails.
    @align(16) since_last: Reprojection,
}

// Keep to this one uniform: on OpenGL 3.3 with the compute extension, wgpu gives them all the same buffer.
@group(0) @binding(0) var<uniform> target_info: Target;

fn clip_position(pixel: vec2f) -> vec4f {
    let unit = pixel / target_info.size;
    return vec4f(2.0 * unit.x - 1.0, 1.0 - 2.0 * unit.y, 0.0, 1.0);
}

// An sRGB colour as the target needs it, premultiplied by its alpha.
fn for_target(color: vec4f) -> vec4f {
    let linear = select(pow((color.rgb + 0.055) / 1.055, vec3f(2.4)), color.rgb / 12.92, color.rgb <= vec3f(0.04045));
    return vec4f(mix(color.rgb, linear, target_info.is_linear) * color.a, color.a);
}

// How much of a pixel is covered, if its centre lies `distance` outside an edge.
fn coverage(distance: f32) -> f32 {
    return saturate(0.5 - distance);
}
