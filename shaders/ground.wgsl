// The checkered floor and terrain. Colours are gamma-encoded throughout, which saves a power
// for each pixel on software adapters.

@group(1) @binding(0) var shade_map: texture_2d<f32>;
@group(1) @binding(1) var shade_sampler: sampler;

const TILE = 0.5;
const FINE_LINES = 0.1;
const TINT_HEIGHT = 0.75;

struct Ground {
    @builtin(position) clip: vec4f,
    // Relative to `globals.grid_origin`.
    @location(0) local: vec3f,
    @location(1) shade_uv: vec2f,
}

fn grid_origin() -> vec3f {
    return vec3f(globals.grid_origin.x, 0.0, globals.grid_origin.y);
}

@vertex
fn ground_vertex(@location(0) world: vec3f) -> Ground {
    let clip = globals.clip_from_world * vec4f(world, 1.0);
    return Ground(clip, world - grid_origin(), map_position(globals.patch_from_world, world).xy);
}

// How much of a pixel, `per_pixel` metres across, is covered by lines `spacing` apart.
fn lines(position: vec2f, per_pixel: vec2f, spacing: f32) -> f32 {
    let cell_pixels = spacing / per_pixel;
    let pixels_away = abs(fract(position / spacing + 0.5) - 0.5) * cell_pixels;
    let cover = saturate(1.1 - pixels_away) * saturate(cell_pixels * 0.1 - 0.25);
    return max(cover.x, cover.y);
}

fn pattern(position: vec2f, per_pixel: vec2f) -> vec3f {
    // A square wave with edges one pixel wide, which fades out before it can alias.
    let tile_pixels = TILE / per_pixel;
    let ramp = abs(fract(position / (2.0 * TILE) + 0.25) - 0.5) * 4.0 - 1.0;
    let wave = clamp(ramp * tile_pixels, vec2f(-1.0), vec2f(1.0)) * saturate(tile_pixels * 0.5 - 0.5);
    let ink = max(0.075 * lines(position, per_pixel, FINE_LINES), 0.17 * lines(position, per_pixel, TILE));
    return (vec3f(0.865, 0.87, 0.875) + 0.03 * wave.x * wave.y) * (1.0 - ink);
}

fn finish(ground: Ground, color: vec3f, sun: f32) -> vec4f {
    let shade = textureSampleLevel(shade_map, shade_sampler, ground.shade_uv, 0.0).rg;
    let light = mix(vec3f(0.66, 0.69, 0.75), vec3f(1.0), sun * (1.0 - shade.r)) * (1.0 - 0.8 * shade.g);
    let away = (ground.local + grid_origin() - globals.eye).xz / globals.fog_distance;
    let clear = saturate(1.0 - dot(away, away));
    return vec4f(mix(globals.sky, color * light * globals.ground_brightness, clear * clear), 1.0);
}

@fragment
fn level_floor(ground: Ground) -> @location(0) vec4f {
    return finish(ground, pattern(ground.local.xz, fwidth(ground.local.xz) + 1e-7), 1.0);
}

@fragment
fn terrain(ground: Ground) -> @location(0) vec4f {
    let normal = normalize(cross(dpdy(ground.local), dpdx(ground.local)));
    let per_pixel = fwidth(ground.local) + 1e-7;
    // A wall takes the grid from the side, set off from its lines, on which walls tend to stand.
    let wall = select(ground.local.xy, ground.local.zy, abs(normal.x) > abs(normal.z)) + vec2f(0.0, 0.013);
    let wall_per_pixel = select(per_pixel.xy, per_pixel.zy, abs(normal.x) > abs(normal.z));
    let is_wall = abs(normal.y) < 0.5;
    let color = pattern(select(ground.local.xz, wall, is_wall), select(per_pixel.xz, wall_per_pixel, is_wall));
    let sun = clamp(dot(normal, globals.to_sun) / globals.to_sun.y, 0.0, 1.2);
    // A tint that goes round with height tells one tread from the next where the riser is hidden.
    let turn = (ground.local.y - globals.floor_height) * (6.2831853 / TINT_HEIGHT);
    let tint = 0.92 + 0.08 * cos(turn) + vec3f(0.03, 0.0, -0.04) * sin(turn);
    return finish(ground, color * tint * (0.92 + 0.08 * normal.y), sun);
}
