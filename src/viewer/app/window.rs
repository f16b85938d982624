//! Opens the window, on our own event loop.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use winit::event_loop::EventLoop;
use winit::raw_window_handle::{HasDisplayHandle, RawDisplayHandle};

use super::store::Store;
use super::{App, Launch};
use crate::viewer::render::Gpu;
use crate::viewer::ui::Desktop;

const ICON: &[u8] = include_bytes!("../../../assets/icon.png");
/// Whether windows and dialogs come from X11 or Wayland and a portal, which a machine may lack.
const IS_FREEDESKTOP: bool = cfg!(all(unix, not(target_os = "macos")));

/// Why there is no window.
#[derive(Debug, thiserror::Error)]
pub enum WindowError {
    /// There is no desktop to open it on.
    #[error("there is no display to open a window on")]
    NoDisplay,
    /// There is one, or a name for one, and it could not be used.
    #[error("the display could not be used: {0}")]
    BadDisplay(String),
    /// There is nothing to draw it with.
    #[error(
        "no graphics adapter could draw the window; update your graphics driver, or on Linux install mesa-vulkan-drivers"
    )]
    NoAdapter,
    /// What drew it has gone.
    #[error("the graphics device was lost ({0}); any unsaved work is offered back when footlock next starts")]
    DeviceLost(String),
    /// The system closed it.
    #[error("the window failed: {0}")]
    Failed(String),
}

fn is_set(variable: &str) -> bool {
    std::env::var_os(variable).is_some_and(|value| !value.is_empty())
}

/// winit starts its messages with the place in its own source.
fn cause(error: &impl ToString) -> String {
    let text = error.to_string();
    text.strip_prefix("os error at ")
        .and_then(|rest| rest.split_once(": "))
        .map_or(&*text, |(_, cause)| cause)
        .to_owned()
}

fn event_loop() -> Result<EventLoop<eframe::UserEvent>, WindowError> {
    let mut builder = EventLoop::with_user_event();
    // That menu's Quit ends the program without asking it. Without one, Cmd+Q is a key like any other.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    builder.build().map_err(|error| {
        let has_display =
            !IS_FREEDESKTOP || ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set);
        if has_display { WindowError::BadDisplay(cause(&error)) } else { WindowError::NoDisplay }
    })
}

/// A portal is reached over the session's bus, and zenity stands in for one.
fn has_file_dialog() -> bool {
    let has = |variable: &str, name: &str| {
        std::env::var_os(variable)
            .is_some_and(|paths| std::env::split_paths(&paths).any(|it| it.join(name).exists()))
    };
    !IS_FREEDESKTOP
        || is_set("DBUS_SESSION_BUS_ADDRESS")
        || has("XDG_RUNTIME_DIR", "bus")
        || has("PATH", "zenity")
}

/// Shows the window until it is closed.
pub fn run(mut launch: Launch) -> Result<(), WindowError> {
    let events = event_loop()?;
    let is_wayland =
        events.display_handle().is_ok_and(|it| matches!(it.as_raw(), RawDisplayHandle::Wayland(_)));
    launch.desktop = Desktop { has_file_dialog: has_file_dialog(), loses_drops: is_wayland };
    let look = Store::new(launch.state_folder.clone()).look();
    let viewport = egui::ViewportBuilder::default()
        .with_title("footlock")
        .with_app_id("footlock")
        .with_icon(eframe::icon_data::from_png_bytes(ICON).expect("the icon is a PNG"))
        .with_inner_size(look.size)
        .with_maximized(look.is_maximised)
        .with_min_inner_size([480.0, 300.0])
        .with_clamp_size_to_monitor_size(true)
        .with_drag_and_drop(true);
    let mut options = eframe::NativeOptions { viewport, dithering: false, ..Default::default() };
    if let egui_wgpu::WgpuSetup::CreateNew(setup) = &mut options.wgpu_options.wgpu_setup {
        setup.device_descriptor = std::sync::Arc::new(Gpu::descriptor);
        if cfg!(windows) {
            setup.native_adapter_selector = Some(std::sync::Arc::new(|adapters, surface| {
                let usable = adapters
                    .iter()
                    .filter(|it| surface.is_none_or(|surface| it.is_surface_supported(surface)));
                let best = Gpu::best_that_opens(usable).map(|(adapter, _)| adapter.clone());
                best.ok_or_else(|| WindowError::NoAdapter.to_string())
            }));
        }
    }
    let mut device_loss = None;
    let create: eframe::AppCreator = Box::new(|context| {
        let app = App::new(context, launch)?;
        device_loss = Some(app.device_loss.clone());
        Ok(Box::new(app))
    });
    let mut window = eframe::create_native("footlock", options, create, &events);
    // egui panics if it paints on a device that has just been lost.
    let ended = catch_unwind(AssertUnwindSafe(|| events.run_app(&mut window)));
    if ended.is_ok() {
        drop(window);
    } else {
        std::mem::forget(window);
    }
    if let Some(cause) = device_loss.as_ref().and_then(|loss| loss.get()) {
        return Err(WindowError::DeviceLost(cause.clone()));
    }
    ended.unwrap_or_else(|panic| resume_unwind(panic)).map_err(|error| WindowError::Failed(cause(&error)))?;
    match device_loss {
        Some(_) => Ok(()),
        None if Gpu::headless().is_ok() => {
            Err(WindowError::Failed("the graphics adapter cannot draw on this display".to_owned()))
        }
        None => Err(WindowError::NoAdapter),
    }
}
