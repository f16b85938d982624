//! The C API. Its comments become the header's.
//!
//! Every pointer must be null or valid for the length that comes with it, and a handle must not be used by
//! two threads at once.
#![allow(clippy::missing_safety_doc)]

mod clip;
mod convert;
mod error;
#[cfg(feature = "offline")]
mod fix;
mod lock;
mod rig;
mod types;
/// cbindgen:ignore
#[cfg(target_family = "wasm")]
mod web;

/// The version of the structs and functions in this header.
pub const FOOTLOCK_ABI_VERSION: u32 = 1;

/// The `FOOTLOCK_ABI_VERSION` that the library was built with.
#[unsafe(no_mangle)]
pub extern "C" fn footlock_abi_version() -> u32 {
    FOOTLOCK_ABI_VERSION
}
