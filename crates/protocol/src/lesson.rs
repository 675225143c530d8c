//! A test with prose and a task, as `docs/lessons.md` describes it.

use serde::{Deserialize, Serialize};

/// The line before a lesson, which hides it from lit.
pub const END: &str = "; END.";

/// What each line of a lesson starts with, which hides it from FileCheck.
pub const COMMENT: &str = "; COM:";

/// The heading that the page adds at the first edit. All that follows is the test as it was until then.
pub const START: &str = "## Start";

/// Whether a line makes its text a lesson. Near misses count, so that their author is told what is wrong.
pub fn is_title(line: &str) -> bool {
    line.starts_with(';') && line.contains("# Lesson:")
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LessonReport {
    /// Absent if the markup is wrong.
    pub lesson: Option<Lesson>,
    /// Why passing `RUN:` lines would not yet mean that the task is solved.
    pub objections: Vec<Remark>,
    /// A test that passes as it was handed out solves nothing: its checks may have been cut before it was opened.
    pub is_untouched: bool,
    /// For the lesson's author.
    pub mistakes: Vec<Remark>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Lesson {
    pub title: String,
    /// The first is headed by the title.
    pub parts: Vec<Part>,
    /// The bottom panel's tab, as a link names it.
    pub tab: Option<String>,
    pub task: Option<Task>,
    /// Present if it is one of the course's: if it has that one's title, and its task has the same start and solution.
    pub in_course: Option<InCourse>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Part {
    pub heading: Vec<Prose>,
    pub text: Vec<Prose>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "LessonTask"))]
pub struct Task {
    pub text: Vec<Prose>,
    pub hint: Option<Vec<Prose>>,
    pub solution: Vec<Prose>,
    /// The test as the student finds it, and with the solution applied.
    pub start: String,
    pub solved: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct InCourse {
    /// From 1.
    pub number: usize,
    pub count: usize,
    /// The titles of its neighbours.
    pub previous: Option<String>,
    pub next: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Chapter {
    pub name: String,
    pub titles: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Remark {
    pub line: Option<u32>,
    /// Code stands between backticks.
    pub message: String,
}

/// Markdown that has been read. It has no way to hold HTML, a link or an image.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Prose {
    Text(String),
    Element(Tag, Vec<Prose>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Tag {
    Paragraph,
    Bullets,
    /// With the first item's number.
    Numbered(u32),
    Item,
    Emphasis,
    Strong,
    Code,
    /// Holds only the three kinds of line below, each with its line break.
    CodeBlock,
    Line,
    AddedLine,
    RemovedLine,
}
