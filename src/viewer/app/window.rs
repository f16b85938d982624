//! Opens the window, on our own event loop.

use winit::event_loop::EventLoop;

use super::{App, Launch};
use crate::viewer::render::Gpu;

const ICON: &[u8] = include_bytes!("../../../assets/icon.png");

/// Why there is no window.
#[derive(Debug, thiserror::Error)]
pub enum WindowError {
    /// There is no desktop to open it on.
    #[error("there is no display to open a window on")]
    NoDisplay,
    /// There is nothing to draw it with.
    #[error("no graphics adapter could draw the window; on Linux, install mesa-vulkan-drivers")]
    NoAdapter,
    /// The system closed it.
    #[error("the window failed: {0}")]
    Failed(String),
}

/// Shows the window until it is closed.
pub fn run(launch: Launch) -> Result<(), WindowError> {
    let events = EventLoop::with_user_event().build().map_err(|_| WindowError::NoDisplay)?;
    let viewport = egui::ViewportBuilder::default()
        .with_title("footlock")
        .with_app_id("footlock")
        .with_icon(eframe::icon_data::from_png_bytes(ICON).expect("the icon is a PNG"))
        .with_inner_size([1440.0, 900.0])
        .with_min_inner_size([640.0, 400.0])
        .with_clamp_size_to_monitor_size(true)
        .with_drag_and_drop(true);
    let mut options = eframe::NativeOptions { viewport, dithering: false, ..Default::default() };
    if let egui_wgpu::WgpuSetup::CreateNew(setup) = &mut options.wgpu_options.wgpu_setup {
        setup.device_descriptor = std::sync::Arc::new(Gpu::descriptor);
    }
    let mut has_started = false;
    let create: eframe::AppCreator = Box::new(|context| {
        has_started = true;
        Ok(Box::new(App::new(context, launch)?))
    });
    let mut window = eframe::create_native("footlock", options, create, &events);
    events.run_app(&mut window).map_err(|error| WindowError::Failed(error.to_string()))?;
    drop(window);
    if has_started { Ok(()) } else { Err(WindowError::NoAdapter) }
}
