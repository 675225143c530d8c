//! The engine with toolchains, whose programs are made up here.

mod jobs;
mod links;
mod page;
mod rewriting;
