//! Tests that really draw, on whatever adapter there is. Their pictures are left in `target/tmp`.

#![cfg(feature = "viewer")]

#[path = "../support/allocations.rs"]
mod allocations;
mod block;
mod chains;
mod command;
#[path = "../support/crawl.rs"]
mod crawl;
mod demo;
mod drawing;
mod mannequin;
#[path = "../support/real_files.rs"]
mod real_files;
mod recording;
mod staging;
mod terrain;
