//! See, measure and remove foot sliding in skeletal animation.
//!
//! World space is metres with Y up. A tool that checks or fixes files needs only `Pipeline`, which
//! comes with the `files` feature. A game needs [`rig::Character`] and [`lock::FootLock`]:
//!
//! ```
//! use std::sync::Arc;
//!
//! use footlock::anim::{Asset, Joint, Skeleton};
//! use footlock::glam::{Affine3A, Vec3};
//! use footlock::lock::{ContactInput, FeetInput, FootLock, FrameInput};
//! use footlock::math::Transform;
//! use footlock::rig::Character;
//! use footlock::settings::Settings;
//!
//! // The game's own skeleton, with parents before children.
//! let at = |x, y, z| Transform::from_translation(Vec3::new(x, y, z));
//! let mut joints = vec![Joint::new("Hips", None, at(0.0, 0.9, 0.0))];
//! for (side, x) in [("Left", 0.1), ("Right", -0.1)] {
//!     let hip = joints.len();
//!     joints.push(Joint::new(format!("{side}UpLeg"), Some(0), at(x, 0.0, 0.0)));
//!     joints.push(Joint::new(format!("{side}Leg"), Some(hip), at(0.0, -0.41, 0.08)));
//!     joints.push(Joint::new(format!("{side}Foot"), Some(hip + 1), at(0.0, -0.41, -0.08)));
//!     joints.push(Joint::new(format!("{side}Toe"), Some(hip + 2), at(0.0, -0.06, 0.14)));
//! }
//! let asset = Asset { skeleton: Skeleton { joints }, ..Asset::default() };
//! let character = Character::new(Arc::new(asset), &Default::default())?;
//! let mut lock = FootLock::new(&character, Settings::for_leg(character.leg_length).runtime);
//!
//! // The body drifts 6 cm while both feet are down, and the toes stay.
//! let planted = [ContactInput { in_contact: true, ..Default::default() }; 2];
//! for frame in 0..30 {
//!     let mut pose = character.skeleton().rest_pose();
//!     let placed = Affine3A::from_translation(Vec3::Z * 0.002 * frame as f32) * character.world_from_model;
//!     lock.update_frame(&mut pose, &FrameInput::new(placed, FeetInput::Toes(&planted), 1.0 / 60.0), |_| None)?;
//!     let left_toe = character.skeleton().world_pose(&pose, placed)[4].translation;
//!     assert!((left_toe.z - 0.14).abs() < 0.002);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![warn(missing_docs)]

pub use glam;

pub mod anim;
mod article;
pub mod bake;
pub mod chain;
#[cfg(feature = "files")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "files")]
pub mod cycles;
#[cfg(feature = "files")]
pub mod demo;
pub mod footing;
#[cfg(feature = "files")]
pub mod formats;
#[cfg(feature = "files")]
mod game;
pub mod ground;
mod ik;
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals;
#[cfg(feature = "files")]
mod lab;
pub mod lock;
#[cfg(feature = "files")]
mod mannequin;
pub mod math;
pub mod measure;
mod offline;
#[cfg(feature = "files")]
mod pipeline;
pub mod progress;
#[cfg(feature = "files")]
mod project;
pub mod repair;
pub mod retarget;
pub mod rig;
pub mod settings;
mod speed;
#[cfg(feature = "files")]
mod terrain;
#[cfg(feature = "viewer")]
mod viewer;
pub mod warning;

pub use bake::adapted::Adapted;
#[cfg(feature = "files")]
pub use pipeline::{Checked, Fixed, Options, Pipeline, PipelineError};
