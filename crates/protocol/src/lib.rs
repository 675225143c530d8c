//! What crosses the page's borders: the permalink, and the messages to and from the worker.
//! It depends on no other irpad crate, which keeps the compiler out of the page's own download.

pub mod permalink;
