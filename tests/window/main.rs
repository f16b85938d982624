//! Drives the real app, drawing on a real adapter, with no display.

#![cfg(feature = "viewer")]

mod actors;
mod chains;
mod character;
mod cleanup;
mod corpus;
mod cycles;
mod demo;
mod driver;
mod driving;
mod editing;
mod exporting;
mod files;
mod finding;
mod ground;
mod job;
#[path = "../support/people.rs"]
mod people;
#[path = "../support/real_files.rs"]
mod real_files;
#[path = "../support/repairs.rs"]
mod repairs;
mod review;
mod scope;
mod soles;
mod touch_ups;
mod tuning;
mod viewing;
