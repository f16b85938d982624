//! The window and video.

pub(crate) mod app;
pub(crate) mod record;
pub(crate) mod render;
pub(crate) mod scene;
pub(crate) mod sound;
pub(crate) mod ui;
