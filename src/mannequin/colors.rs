//! Linear colours, clear of the feet's violet and teal and of sliding's red. The shoes stand out from a light floor and a dark one.

use glam::Vec4;

pub(super) const SKIN: Vec4 = Vec4::new(0.66, 0.56, 0.46, 1.0);
pub(super) const SHIRT: Vec4 = Vec4::new(0.13, 0.25, 0.52, 1.0);
pub(super) const TROUSERS: Vec4 = Vec4::new(0.085, 0.1, 0.14, 1.0);
pub(super) const SHOE: Vec4 = Vec4::new(0.66, 0.33, 0.05, 1.0);
pub(super) const SOLE: Vec4 = Vec4::new(0.05, 0.05, 0.06, 1.0);
