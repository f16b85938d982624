//! What is in a picture, as plain data: the camera, posed figures and overlays.
//!
//! A [`Stage`] makes a [`Frame`] of any moment of a bake, for the window and for recordings alike.

mod bounds;
mod camera;
mod chains;
mod color;
mod footprints;
mod frame;
mod gizmos;
mod ground;
mod overlay;
mod shapes;
mod stage;
mod stays;

pub use bounds::Bounds;
pub use camera::{Camera, Ray, View};
pub use color::Color;
pub use frame::{Figure, Frame};
pub use gizmos::Overlays;
pub(crate) use overlay::Stroke;
pub use overlay::{Overlay, Pen};
pub use stage::Stage;
pub use stays::{Stay, path_of};
