//! Differences between texts, line by line.

use imara_diff::{Algorithm, Diff, InternedInput};
use irpad_source::{Fix, Span};

/// Blank lines and the name of the module's file are never a difference.
pub fn counts(line: &str) -> bool {
    !line.is_empty() && !line.starts_with("; ModuleID = ") && !line.starts_with("source_filename = ")
}

/// Whether `after` is more than `before` with some lines left out.
pub fn adds_lines(before: &str, after: &str) -> bool {
    let mut old = before.lines();
    after.lines().any(|line| counts(line) && !old.any(|old| old == line))
}

/// Edits that turn `before` into `after` and leave the lines that they share, and so the cursor, in place.
pub fn edits(before: &str, after: &str) -> Vec<Fix> {
    let mut input = InternedInput::default();
    input.update_before(before.split_inclusive('\n'));
    input.update_after(after.split_inclusive('\n'));
    let (old, new) = (line_starts(before), line_starts(after));
    let diff = Diff::compute(Algorithm::Myers, &input);
    let edits = diff.hunks().map(|hunk| Fix {
        span: Span::new(old[hunk.before.start as usize], old[hunk.before.end as usize]),
        replacement: after[new[hunk.after.start as usize]..new[hunk.after.end as usize]].into(),
    });
    edits.collect()
}

/// With the end of the text last.
fn line_starts(text: &str) -> Vec<usize> {
    std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).chain([text.len()]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edits_reach_the_new_text() {
        for (before, after) in [("a\nb\nc", "x\na\nc\n"), ("", "a\n"), ("a\n", ""), ("a\n", "a\nb")] {
            let mut text = before.to_owned();
            edits(before, after)
                .iter()
                .rev()
                .for_each(|edit| text.replace_range(edit.span.range(), &edit.replacement));
            assert_eq!(text, after);
        }
    }
}
