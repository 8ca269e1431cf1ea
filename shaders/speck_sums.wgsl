// Specks added up with atomics, which is many times as fast as drawing them.

struct Ball {
    circle: vec3f,
    color: u32,
}

const GROUP = 256u;
const ROW_PIXELS = 16u;

// Red, green, blue and cover for each pixel, in rows of a whole number of `ROW_PIXELS`.
@group(1) @binding(0) var<storage, read_write> sums: array<atomic<u32>>;
@group(1) @binding(1) var<storage, read> balls: array<Ball>;

@compute @workgroup_size(GROUP)
fn add_up(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x >= arrayLength(&balls) {
        return;
    }
    let ball = balls[thread.x];
    let speck = as_seen(ball.circle);
    if speck.z >= SPECK_RADIUS {
        return;
    }
    let light = vec4f(linear_of(unpack4x8unorm(ball.color).rgb), 1.0) * FULL_SUM;
    let first = first_pixel_of(speck);
    add_to(first, speck, light);
    add_to(first + vec2f(1.0, 0.0), speck, light);
    add_to(first + vec2f(0.0, 1.0), speck, light);
    add_to(first + vec2f(1.0, 1.0), speck, light);
}

fn add_to(pixel: vec2f, speck: vec3f, light: vec4f) {
    if all(pixel >= vec2f(0.0)) && all(pixel < target_info.size) {
        let row_length = (u32(target_info.size.x) + ROW_PIXELS - 1u) / ROW_PIXELS * ROW_PIXELS;
        let first = 4u * (u32(pixel.y) * row_length + u32(pixel.x));
        let share = vec4u(light * speck_cover(speck, pixel) + 0.5);
        atomicAdd(&sums[first], share.r);
        atomicAdd(&sums[first + 1u], share.g);
        atomicAdd(&sums[first + 2u], share.b);
        atomicAdd(&sums[first + 3u], share.a);
    }
}
