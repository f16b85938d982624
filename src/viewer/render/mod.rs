//! Draws a [`Frame`](crate::viewer::scene::Frame) into a texture with wgpu.
//!
//! It needs only a device and a queue, so the window, tests and video share it.

mod figures;
mod globals;
mod gpu;
mod ground;
mod marks;
mod model;
mod normals;
mod pipeline;
mod present;
mod quality;
mod renderer;
mod viewport;

pub use gpu::{Gpu, RenderError};
pub(crate) use present::{Presentable, Presenter};
pub use quality::Quality;
pub use renderer::Renderer;
pub use viewport::Viewport;
