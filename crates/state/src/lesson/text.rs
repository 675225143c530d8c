//! Where a lesson's own lines are in a text, and the copy of the start that they keep.

use irpad_protocol::lesson::{COMMENT, END, START, is_title};

/// A text, cut in three.
pub struct Parts<'a> {
    pub test: &'a str,
    /// From the line break before `; END.` to the end of the last `; COM:` line.
    pub lesson: &'a str,
    /// Blank, unless checks were written there or the markup is wrong.
    pub below: &'a str,
}

impl<'a> Parts<'a> {
    /// `None` if there is no title with `; END.` and a test above it.
    pub fn of(text: &'a str) -> Option<Self> {
        let mut lines = text.split_inclusive('\n').peekable();
        let title: usize = std::iter::from_fn(|| lines.next_if(|line| !is_title(line))).map(str::len).sum();
        lines.peek()?;
        let test = text[..title].trim_end().strip_suffix(END)?.strip_suffix('\n')?;
        let length: usize =
            lines.take_while(|line| line.starts_with(COMMENT) || line.trim().is_empty()).map(str::len).sum();
        let end = text[..title + length].trim_end().len();
        Some(Self { test, lesson: &text[test.len()..end], below: &text[end..] })
    }

    pub fn ends_with_lesson(&self) -> bool {
        self.below.trim().is_empty()
    }

    /// The test with whatever stood below the lesson, and the lesson with the text's last line break.
    pub fn gathered(&self) -> (String, String) {
        match self.ends_with_lesson() {
            true => (self.test.into(), [self.lesson, self.below].concat()),
            false => ([self.test, self.below.trim_end()].concat(), format!("{}\n", self.lesson)),
        }
    }
}

pub fn has_title(text: &str) -> bool {
    text.contains("# Lesson:") && text.lines().any(is_title)
}

/// Where the copy of the start begins, at its line break.
pub fn find_start(lesson: &str) -> Option<usize> {
    let heading = format!("\n{COMMENT} {START}");
    let is_whole_line =
        |&at: &usize| lesson[at + heading.len()..].lines().next().is_none_or(|rest| rest.trim().is_empty());
    lesson.match_indices(&heading).map(|(at, _)| at).find(is_whole_line)
}

/// With a copy of `test` as its start, unless it has one. Links, drafts and files thus know what Reset restores.
pub fn with_start(lesson: &str, test: &str) -> String {
    if find_start(lesson).is_some() {
        return lesson.into();
    }
    let (prose, end) = lesson.split_at(lesson.trim_end().len());
    let mut kept = prose.to_owned();
    for line in [START].into_iter().chain(test.trim_end().lines()) {
        kept += format!("\n{COMMENT} {line}").trim_end();
    }
    kept + end
}
