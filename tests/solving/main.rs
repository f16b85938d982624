//! Contacts, solvers and metrics, on the demo and on inputs built from it.
#![cfg(feature = "files")]

#[path = "../support/allocations.rs"]
mod allocations;
mod causes;
mod commands;
mod corpus;
mod demo;
mod driving;
mod figures;
mod game;
mod glitches;
mod harm;
mod harm_corpus;
mod humanoid;
mod imports;
mod layers;
mod levels;
#[path = "../support/people.rs"]
mod people;
mod player;
mod presets;
mod properties;
#[path = "../support/real_files.rs"]
mod real_files;
#[path = "../support/repairs.rs"]
mod repairs;
mod replay;
mod retarget;
mod rough;
mod rough_corpus;
mod scenarios;
mod seams;
mod soles;
mod speed;
mod subject;
mod supports;
mod terrain;
#[path = "../support/toes.rs"]
mod toes;
mod truth;
