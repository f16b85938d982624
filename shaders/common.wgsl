// Put in front of every other shader. `Globals` matches the struct in src/viewer/render/globals.rs.

struct Globals {
    clip_from_world: mat4x4f,
    // Seen from the sun. Depth grows away from it.
    sun_from_world: mat4x4f,
    // Seen from below, over the patch of ground that the figures darken. Depth grows upward.
    patch_from_world: mat4x4f,
    eye: vec3f,
    floor_height: f32,
    to_sun: vec3f,
    fog_distance: f32,
    sky: vec3f,
    // The figures' size against a person's.
    figure_scale: f32,
    // Metres across each of the two orthographic views, and metres from depth 0 to depth 1.
    sun_size: vec2f,
    patch_size: vec2f,
    // Taken off the position before the grid is drawn, for precision far from the origin.
    grid_origin: vec2f,
    ground_brightness: f32,
}

// Set from the quality level. Being constants, they let a software adapter unroll its loops.
override SUN_TEXELS = 1.0;
override PATCH_TEXELS = 1.0;
override SHADE_TAPS = 1;
override IS_COARSE = false;

const GOLDEN_TURN = mat2x2f(-0.7373689, 0.6754903, -0.6754903, -0.7373689);

@group(0) @binding(0) var<uniform> globals: Globals;

// Texture coordinates and depth of a point in an orthographic view.
fn map_position(map_from_world: mat4x4f, world: vec3f) -> vec3f {
    let clip = (map_from_world * vec4f(world, 1.0)).xyz;
    return vec3f(clip.xy * vec2f(0.5, -0.5) + 0.5, clip.z);
}

// One triangle that covers the target.
@vertex
fn cover(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(f32(index & 1u) * 4.0 - 1.0, f32(index & 2u) * 2.0 - 1.0, 0.0, 1.0);
}
