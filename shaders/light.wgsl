// Lays the balls' light over what has been drawn so far.

// Each fragment shader reads only what its picture has. On OpenGL 3.3, wgpu cannot give one shader two textures.
@group(1) @binding(0) var drawn: texture_2d<f32>;
@group(1) @binding(1) var added: texture_2d<u32>;

struct Fragment {
    @builtin(position) position: vec4f,
    // The same for all pixels, and so worked out only for the corners.
    @location(0) linear_ground: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> Fragment {
    return Fragment(corner_of_all(corner), linear_of(target_info.ground.rgb));
}

fn srgb_of(linear: vec3f) -> vec3f {
    return select(1.055 * pow(linear, vec3f(1.0 / 2.4)) - 0.055, 12.92 * linear, linear <= vec3f(0.0031308));
}

fn over_ground(sum: vec4f, in: Fragment) -> vec4f {
    if sum.a == 0.0 {
        discard;
    }
    let light = sum / max(sum.a, 1.0);
    // A target of sRGB values blends those, which would darken every partly covered pixel. So it is given whatever
    // turns the ground into the right mix, with about the opacity that this seems to have.
    let mixed = srgb_of(light.rgb + in.linear_ground * (1.0 - light.a));
    let opacity = sqrt(light.a);
    let for_srgb = vec4f(mixed - target_info.ground.rgb * (1.0 - opacity), opacity);
    return mix(for_srgb, light, target_info.is_linear) * target_info.ground.a;
}

fn added_at(in: Fragment) -> vec4f {
    return vec4f(textureLoad(added, vec2i(in.position.xy), 0)) / FULL_SUM;
}

@fragment
fn only_drawn(in: Fragment) -> @location(0) vec4f {
    return over_ground(textureLoad(drawn, vec2i(in.position.xy), 0), in);
}

@fragment
fn only_added(in: Fragment) -> @location(0) vec4f {
    return over_ground(added_at(in), in);
}

@fragment
fn both(in: Fragment) -> @location(0) vec4f {
    return over_ground(textureLoad(drawn, vec2i(in.position.xy), 0) + added_at(in), in);
}
