// Skinned meshes: lit, as a ghost, and into the two depth maps.

// What a mesh needs. Each costs much on a software adapter, so pipelines leave out the rest.
override INFLUENCES = 8;
override IS_TEXTURED = true;
override IS_CUT_OUT = true;

struct Draw {
    base_color: vec4f,
    alpha_cutoff: f32,
    first_matrix: u32,
    // A solid is cut away above this height, and a ghost that stands in for the rest is faint.
    ceiling: f32,
}

// Three texels, the rows, for each skinning matrix; 256 matrices to a line.
@group(1) @binding(0) var matrices: texture_2d<f32>;
@group(1) @binding(1) var<uniform> draw: Draw;
@group(2) @binding(0) var sun_depth: texture_2d<f32>;
@group(3) @binding(0) var albedo_map: texture_2d<f32>;
@group(3) @binding(1) var albedo_sampler: sampler;

struct Skin {
    @location(2) joints: vec4u,
    @location(3) more_joints: vec4u,
    @location(4) weights: vec4f,
    @location(5) more_weights: vec4f,
}

fn weighted(joint: u32, weight: f32) -> mat3x4f {
    let index = draw.first_matrix + joint;
    let texel = vec2u((index & 255u) * 3u, index >> 8u);
    return weight * mat3x4f(
        textureLoad(matrices, texel, 0),
        textureLoad(matrices, texel + vec2u(1u, 0u), 0),
        textureLoad(matrices, texel + vec2u(2u, 0u), 0),
    );
}

fn blend_four(joints: vec4u, weights: vec4f) -> mat3x4f {
    return weighted(joints.x, weights.x) + weighted(joints.y, weights.y)
        + weighted(joints.z, weights.z) + weighted(joints.w, weights.w);
}

// The rows of world_from_mesh, so a vector multiplies it from the left.
fn skin_rows(skin: Skin) -> mat3x4f {
    var rows = blend_four(skin.joints, skin.weights);
    if INFLUENCES > 4 {
        rows += blend_four(skin.more_joints, skin.more_weights);
    }
    return rows;
}

@vertex
fn from_sun(@location(0) position: vec3f, skin: Skin) -> @builtin(position) vec4f {
    return globals.sun_from_world * vec4f(vec4f(position, 1.0) * skin_rows(skin), 1.0);
}

@vertex
fn from_below(@location(0) position: vec3f, skin: Skin) -> @builtin(position) vec4f {
    return globals.patch_from_world * vec4f(vec4f(position, 1.0) * skin_rows(skin), 1.0);
}

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(6) uv: vec2f,
    @location(7) color: vec4f,
}

struct Surface {
    @builtin(position) @invariant clip: vec4f,
    @location(0) world: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
}

fn posed(vertex: Vertex, skin: Skin, metres_back: f32) -> Surface {
    let rows = skin_rows(skin);
    let world = vec4f(vertex.position, 1.0) * rows;
    let normal = normalize(vec4f(vertex.normal, 0.0) * rows + vec3f(0.0, 1e-12, 0.0));
    let placed = world + normalize(world - globals.eye) * metres_back;
    let clip = globals.clip_from_world * vec4f(placed, 1.0);
    return Surface(clip, world, normal, vertex.uv, vertex.color * draw.base_color);
}

@vertex
fn solid_vertex(vertex: Vertex, skin: Skin) -> Surface {
    var surface = posed(vertex, skin, 0.0);
    if IS_COARSE {
        surface.color = vec4f(lit(surface.color.rgb, surface.world, surface.normal), surface.color.a);
    }
    return surface;
}

// Set back along the line of sight, so that it vanishes where it agrees with the solid figure.
@vertex
fn ghost_vertex(vertex: Vertex, skin: Skin) -> Surface {
    return posed(vertex, skin, 0.004 * globals.figure_scale);
}

// The share of the sun that reaches a surface, under a tent three texels wide.
fn sunlight(world: vec3f, normal: vec3f) -> f32 {
    let texel_size = globals.sun_size.x / SUN_TEXELS;
    let seen = map_position(globals.sun_from_world, world + (normal * 2.5 + globals.to_sun * 2.0) * texel_size);
    let center = vec2i(seen.xy * SUN_TEXELS);
    let part = fract(seen.xy * SUN_TEXELS);
    let before = 0.5 * (1.0 - part) * (1.0 - part);
    let after = 0.5 * part * part;
    let columns = vec3f(before.x, 1.0 - before.x - after.x, after.x);
    let rows = vec3f(before.y, 1.0 - before.y - after.y, after.y);
    let lit = mat3x3f(
        lit_row(center - vec2i(0, 1), seen.z),
        lit_row(center, seen.z),
        lit_row(center + vec2i(0, 1), seen.z),
    );
    return dot(columns, lit * rows);
}

fn lit_row(texel: vec2i, depth: f32) -> vec3f {
    return step(vec3f(depth), vec3f(
        textureLoad(sun_depth, texel - vec2i(1, 0), 0).r,
        textureLoad(sun_depth, texel, 0).r,
        textureLoad(sun_depth, texel + vec2i(1, 0), 0).r,
    ));
}

// The share of the sky that other parts of the body leave open. The sun's map has their nearest surfaces, which
// are close to what the eye sees, since the sun keeps to the camera's shoulder.
fn openness(world: vec3f, normal: vec3f) -> f32 {
    let seen = map_position(globals.sun_from_world, world);
    let axes = transpose(globals.sun_from_world);
    let right = normalize(axes[0].xyz);
    let down = -normalize(axes[1].xyz);
    let reach = 0.2 * globals.figure_scale;
    var direction = vec2f(1.0, 0.0);
    var hidden = 0.0;
    for (var tap = 0; tap < 2 * SHADE_TAPS; tap++) {
        let offset = direction * reach * (f32(tap) + 1.0) / f32(2 * SHADE_TAPS);
        let texel = clamp((seen.xy + offset / globals.sun_size.x) * SUN_TEXELS, vec2f(0.0), vec2f(SUN_TEXELS - 1.0));
        let depth = textureLoad(sun_depth, vec2i(texel), 0).r;
        let way = right * offset.x + down * offset.y + globals.to_sun * (seen.z - depth) * globals.sun_size.y;
        let away = length(way);
        let above = saturate((dot(normal, way) - 0.03 * reach) / away - 0.1);
        hidden += select(0.0, above * (1.0 - smoothstep(0.3 * reach, 1.6 * reach, away)), depth < 1.0);
        direction = GOLDEN_TURN * direction;
    }
    return exp(-4.5 * hidden / f32(2 * SHADE_TAPS));
}

// The linear colour of a matte surface under the sun and the sky.
fn lit(albedo: vec3f, world: vec3f, rough_normal: vec3f) -> vec3f {
    let to_eye = normalize(globals.eye - world);
    var normal = normalize(rough_normal);
    // The back of a sheet, such as hair or a cape.
    normal *= select(1.0, -1.0, dot(normal, to_eye) < -0.4);
    let facing = saturate(dot(normal, to_eye));

    let sun = saturate(dot(normal, globals.to_sun)) * sunlight(world, normal);
    // What faces the floor from close by is cut off from the sky and from the floor's own glow.
    let clearance = saturate((world.y - globals.floor_height) / (0.18 * globals.figure_scale));
    var open = 1.0 - (1.0 - clearance) * (1.0 - clearance) * (0.45 - 0.4 * normal.y);
    if !IS_COARSE {
        open *= openness(world, normal);
    }
    let ambient = mix(vec3f(0.15, 0.14, 0.14), vec3f(0.33, 0.36, 0.42), 0.5 + 0.5 * normal.y) + 0.17 * facing;
    // A darker edge keeps a pale figure apart from the sky.
    let edge = mix(0.6, 1.0, smoothstep(0.0, 0.45, facing));
    let gloss = 1.0 + 0.25 * pow(saturate(dot(normal, normalize(globals.to_sun + to_eye))), 20.0);
    return albedo * edge * (ambient * open + vec3f(0.92, 0.85, 0.72) * sun * gloss * (0.6 + 0.4 * open));
}

// Bright colours are eased down, so that white keeps its shape and stays darker than the sky. The rest is within one
// level of sRGB, and far quicker than a power on a software adapter.
fn encoded(light: vec3f) -> vec3f {
    let brightest = max(light.r, max(light.g, light.b));
    let linear = light * inverseSqrt(1.0 + 1.5 * brightest * brightest);
    let root = sqrt(linear);
    return 0.826 * root + 0.304 * sqrt(root) - 0.053 * linear - 0.078;
}

@fragment
fn solid(surface: Surface) -> @location(0) vec4f {
    var color = surface.color;
    if IS_TEXTURED {
        color *= textureSample(albedo_map, albedo_sampler, surface.uv);
    }
    if IS_CUT_OUT {
        if color.a < draw.alpha_cutoff || surface.world.y > draw.ceiling {
            discard;
        }
    }
    if IS_COARSE {
        return vec4f(encoded(color.rgb), 1.0);
    }
    return vec4f(encoded(lit(color.rgb, surface.world, surface.normal)), 1.0);
}

@fragment
fn ghost(surface: Surface) -> @location(0) vec4f {
    let edge = 1.0 - abs(dot(normalize(surface.normal), normalize(globals.eye - surface.world)));
    let rim = select(vec3f(0.22, 0.24, 0.29), vec3f(0.8, 0.82, 0.87), globals.ground_brightness < 0.5);
    let opacity = select(0.35, 0.08, draw.ceiling < 1e30) + 0.45 * edge * edge;
    return vec4f(mix(vec3f(0.5, 0.52, 0.56), rim, edge), opacity);
}
