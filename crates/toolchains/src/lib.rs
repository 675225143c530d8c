//! How a job is put to a toolchain that is not built in, and how far its answer can be trusted. There is no I/O here.

pub mod explorer;
pub mod in_page;
