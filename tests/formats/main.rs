//! Files, rigs, batches and tuning, through the public API and the command line.

#![cfg(feature = "files")]

mod actors;
mod arrays;
mod bodies;
mod bvh_read;
mod bvh_write;
mod character;
mod commands;
mod convert;
mod corpus;
#[path = "../support/crawl.rs"]
mod crawl;
mod creatures;
mod cycles;
mod export_flags;
mod fbx;
mod fbx_players;
mod fbx_write;
mod folders;
mod game;
mod gltf_bad;
mod gltf_clips;
mod gltf_meshes;
mod gltf_patch;
mod large;
mod limits;
mod losses;
mod made;
mod makers;
mod mutation;
mod odd_rigs;
mod one_pipeline;
mod outputs;
mod parts;
#[path = "../support/people.rs"]
mod people;
mod pipeline;
mod projects;
mod questions;
mod ranges;
#[path = "../support/real_files.rs"]
mod real_files;
mod repairs;
mod rigs;
mod shaping;
mod shell;
mod small_print;
mod spaces;
mod stored;
mod support;
mod tune;
