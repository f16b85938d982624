// Soft sun shadow (red) and ambient occlusion (green) on the patch of ground under the figures.
// They are worked out once for each texel of a small map, so their cost does not grow with the
// viewport, and the ground then needs one sample for each pixel.

@group(1) @binding(0) var sun_depth: texture_2d<f32>;
// The lowest surface of any figure over each point of the patch.
@group(1) @binding(1) var underside_depth: texture_2d<f32>;

// The penumbra's radius for each metre between the shadow and what casts it.
const SUN_SPREAD = 0.03;

struct Ground {
    @builtin(position) texel: vec4f,
    @location(0) world: vec3f,
}

@vertex
fn ground_vertex(@location(0) world: vec3f) -> Ground {
    // The highest ground wins, however far it is from the figures' own range of heights.
    let clip = globals.patch_from_world * vec4f(world, 1.0);
    return Ground(vec4f(clip.xy, 0.5 + clip.z * 1e-3, 1.0), world);
}

fn depth_at(map: texture_2d<f32>, texels: f32, uv: vec2f) -> f32 {
    return textureLoad(map, vec2i(clamp(uv * texels, vec2f(0.0), vec2f(texels - 1.0))), 0).r;
}

// Metres toward the sun from `seen` to a figure, or 0 if there is none.
fn blocker_distance(seen: vec3f, offset: vec2f) -> f32 {
    let depth = depth_at(sun_depth, SUN_TEXELS, seen.xy + offset);
    return select(0.0, max(seen.z - depth, 0.0) * globals.sun_size.y, depth < 1.0);
}

// A shadow is sharp where it starts from a foot, and softens with distance.
fn penumbra(seen: vec3f, direction: vec2f, phase: f32) -> f32 {
    let reach = direction * SUN_SPREAD * globals.figure_scale;
    let distances = vec3f(
        blocker_distance(seen, reach * phase * 0.5),
        blocker_distance(seen, GOLDEN_TURN * reach * (0.5 + phase * 0.5)),
        blocker_distance(seen, reach * GOLDEN_TURN * (1.0 + phase * 0.6)),
    );
    let mean = dot(distances, vec3f(1.0)) / max(dot(sign(distances), vec3f(1.0)), 1.0);
    return SUN_SPREAD * mean + 0.004 * globals.figure_scale;
}

fn sun_shadow(world: vec3f, first_direction: vec2f, phase: f32) -> f32 {
    let seen = map_position(globals.sun_from_world, world);
    var direction = first_direction / globals.sun_size.x;
    if IS_COARSE {
        direction *= 0.014 * globals.figure_scale;
    } else {
        direction *= penumbra(seen, direction, phase);
    }
    var shadow = 0.0;
    for (var tap = 0; tap < SHADE_TAPS; tap++) {
        shadow += sign(blocker_distance(seen, direction * sqrt((f32(tap) + phase) / f32(SHADE_TAPS))));
        direction = GOLDEN_TURN * direction;
    }
    return shadow / f32(SHADE_TAPS);
}

fn occlusion(world: vec3f, first_direction: vec2f, phase: f32) -> f32 {
    let seen = map_position(globals.patch_from_world, world);
    var direction = first_direction * globals.figure_scale / globals.patch_size.x;
    var hidden = 0.0;
    for (var tap = 0; tap < SHADE_TAPS; tap++) {
        let share = (f32(tap) + phase) / f32(SHADE_TAPS);
        let radius = select(0.13 * share, 0.1 * sqrt(share), IS_COARSE) * share;
        let depth = depth_at(underside_depth, PATCH_TEXELS, seen.xy + direction * radius);
        let gap = (depth - seen.z) * globals.patch_size.y / globals.figure_scale;
        let reach = 0.025 + 0.7 * radius;
        hidden += select(0.0, reach * reach / (reach * reach + gap * gap), depth < 1.0);
        direction = GOLDEN_TURN * direction;
    }
    return hidden / f32(SHADE_TAPS);
}

@fragment
fn gather(ground: Ground) -> @location(0) vec4f {
    // Each texel of a 3x3 block takes other samples, and `blur` averages exactly one such block.
    let cell = vec2u(ground.texel.xy) % 3u;
    let index = cell.x + 3u * cell.y;
    let angle = f32(index) * (6.2831853 / 9.0);
    let direction = vec2f(cos(angle), sin(angle));
    let phase = (f32(index * 4u % 9u) + 0.5) / 9.0;
    return vec4f(sun_shadow(ground.world, direction, phase), occlusion(ground.world, direction, phase), 0.0, 1.0);
}
