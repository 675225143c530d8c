//! What crosses the page's borders: the permalink, and the messages to and from the worker.
//! It depends on no other irpad crate, which keeps the compiler out of the page's own download.

pub mod meaning;
pub mod message;
pub mod permalink;
pub mod report;
pub mod sharing;

/// The longest test or recording that the page takes.
pub const MAX_TEXT_BYTES: usize = 32 << 20;

/// What a downloaded test is called, and so what the commands that the page suggests call it.
pub const TEST_FILE: &str = "test.ll";

/// Whether a line makes its text a lesson. Near misses count, so that their author is told what is wrong.
pub fn is_lesson_title(line: &str) -> bool {
    line.starts_with(';') && line.contains("# Lesson:")
}
