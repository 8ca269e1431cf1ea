// Shared by every shader. Positions are pixels from the top-left corner of the target. The CPU takes them from the world
// in f64, so that deep zoom in a huge world does not shake.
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

// How the balls that were uploaded are seen now.
struct BallView {
    // A ball that was packed at p is at the pixel `origin + p * scale`.
    origin: vec2f,
    scale: f32,
    // Specks give up to this many times their light.
    gain: f32,
}

struct Target {
    size: vec2f,
    // 1 if the target stores linear light, 0 if it stores sRGB values as they are.
    is_linear: f32,
    // Set only when the target is the texture of trails.
    @align(16) since_last: Reprojection,
    // Set only when the target is the texture of light.
    balls: BallView,
    // The sRGB colour that the light is laid over, and the opacity of the light.
    ground: vec4f,
}

// Keep to this one uniform: on OpenGL 3.3 with the compute extension, wgpu gives them all the same buffer.
@group(0) @binding(0) var<uniform> target_info: Target;

fn clip_position(pixel: vec2f) -> vec4f {
    let unit = pixel / target_info.size;
    return vec4f(2.0 * unit.x - 1.0, 1.0 - 2.0 * unit.y, 0.0, 1.0);
}

fn linear_of(srgb: vec3f) -> vec3f {
    return select(pow((srgb + 0.055) / 1.055, vec3f(2.4)), srgb / 12.92, srgb <= vec3f(0.04045));
}

// An sRGB colour as the target needs it, premultiplied by its alpha.
fn for_target(color: vec4f) -> vec4f {
    return vec4f(mix(color.rgb, linear_of(color.rgb), target_info.is_linear) * color.a, color.a);
}

// A corner of one triangle that covers the target.
fn corner_of_all(corner: u32) -> vec4f {
    return vec4f(f32(corner & 1u) * 4.0 - 1.0, f32(corner >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

// How much of a pixel is covered, if its centre lies `distance` outside an edge.
fn coverage(distance: f32) -> f32 {
    return saturate(0.5 - distance);
}

const PI: f32 = 3.14159265;
// A ball with a smaller radius covers less than a pixel, and is a speck.
const SPECK_RADIUS: f32 = 0.5641896;
// The gain lifts no speck above this share of a pixel, so it fades out before a speck becomes a circle.
const LIFTED_COVER: f32 = 0.5;
// Sums of specks are whole numbers, so they do not depend on the order of the threads. This many make a full pixel.
const FULL_SUM: f32 = 262144.0;

// The centre and the radius of a packed ball, in pixels.
fn as_seen(circle: vec3f) -> vec3f {
    return circle * target_info.balls.scale + vec3f(target_info.balls.origin, 0.0);
}

// A speck shares its light among the four pixels around it. This is the top-left one.
fn first_pixel_of(speck: vec3f) -> vec2f {
    return floor(speck.xy - 0.5);
}

// The share of `pixel` that a speck counts as covering.
fn speck_cover(speck: vec3f, pixel: vec2f) -> f32 {
    let cover = PI * speck.z * speck.z;
    let nearness = 1.0 - abs(speck.xy - 0.5 - pixel);
    return min(cover * target_info.balls.gain, max(cover, LIFTED_COVER)) * nearness.x * nearness.y;
}
