//! Contacts, solvers and metrics, on the demo and on inputs built from it.
#![cfg(feature = "files")]

#[path = "../support/allocations.rs"]
mod allocations;
mod causes;
mod commands;
mod corpus;
mod figures;
mod humanoid;
mod imports;
mod layers;
mod presets;
mod properties;
mod retarget;
mod scenarios;
mod subject;
mod terrain;
