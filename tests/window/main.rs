//! Drives the real app, drawing on a real adapter, with no display.

#![cfg(feature = "viewer")]

mod chains;
mod character;
mod corpus;
mod driver;
mod driving;
mod editing;
mod files;
mod ground;
mod job;
#[path = "../support/people.rs"]
mod people;
mod soles;
mod tuning;
mod viewing;
