// Copies a pane's picture to the window, pixel for pixel.

@group(0) @binding(0) var picture: texture_2d<f32>;

// The picture is gamma-encoded already, and some windows would encode it again.
override IS_SRGB_TARGET = false;

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) pixel: vec2f,
}

@vertex
fn cover(@builtin(vertex_index) index: u32) -> Corner {
    let uv = vec2f(f32(index & 1u) * 2.0, f32(index & 2u));
    return Corner(vec4f(uv * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 0.0, 1.0), uv * vec2f(textureDimensions(picture)));
}

@fragment
fn copy(corner: Corner) -> @location(0) vec4f {
    var color = textureLoad(picture, vec2i(corner.pixel), 0).rgb;
    if IS_SRGB_TARGET {
        color = select(pow((color + 0.055) / 1.055, vec3f(2.4)), color / 12.92, color < vec3f(0.04045));
    }
    return vec4f(color, 1.0);
}
