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
mod recording;
mod staging;
mod terrain;
