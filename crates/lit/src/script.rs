//! Finds lit's directives in a test.

use irpad_source::{Diagnostic, Span};

use crate::condition;
use crate::substitute::{Definitions, line_numbers};

/// A test's directives.
#[derive(Clone, Debug, Default)]
pub struct Script {
    pub runs: Vec<RunLine>,
    /// Directives that lit would refuse. A test with any is not run.
    pub errors: Vec<Diagnostic>,
    /// What stands before the first `RUN:`, such as `;` or `//`.
    pub comment_marker: String,
    requires: Vec<String>,
    unsupported: Vec<String>,
    xfail: Vec<String>,
}

/// One `RUN:` directive with its continuations.
#[derive(Clone, Debug, Default)]
pub struct RunLine {
    /// The number of its first line, counted from 1.
    pub line: u32,
    /// From `RUN:` to the end of its last line.
    pub span: Span,
    /// The command as written, joined into one line.
    pub text: String,
    /// Where each line's part starts, in `text` and in the test.
    parts: Vec<(usize, usize)>,
    /// `text` with `%(line)` replaced, which differs from part to part.
    pub(crate) numbered: String,
    pub(crate) definitions: Definitions,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Keyword {
    Run,
    Redefine,
    Define,
    Requires,
    Unsupported,
    Xfail,
    End,
}

/// `REDEFINE:` comes before `DEFINE:`, which is its suffix.
const KEYWORDS: [(&str, Keyword); 7] = [
    ("RUN:", Keyword::Run),
    ("REDEFINE:", Keyword::Redefine),
    ("DEFINE:", Keyword::Define),
    ("REQUIRES:", Keyword::Requires),
    ("UNSUPPORTED:", Keyword::Unsupported),
    ("XFAIL:", Keyword::Xfail),
    ("END.", Keyword::End),
];

/// Each with its colon or full stop.
pub fn keywords() -> impl Iterator<Item = &'static str> {
    KEYWORDS.into_iter().map(|(name, _)| name)
}

struct Directive<'a> {
    keyword: Keyword,
    name: &'static str,
    line: u32,
    span: Span,
    /// The rest of the line.
    body: &'a str,
}

impl Script {
    pub fn parse(text: &str) -> Self {
        let mut script = Self::default();
        let mut definitions = Definitions::default();
        let mut directives = directives(text).peekable();
        while let Some(first) = directives.next() {
            let (keyword, name, start) = (first.keyword, first.name, first.span);
            let (mut span, mut lines) = (start, vec![first]);
            while lines.last().is_some_and(|last| last.body.ends_with('\\')) {
                let Some(next) = directives.next_if(|next| next.keyword == keyword) else {
                    let message = format!("this line ends in '\\', but no '{name}' line continues it");
                    script.errors.push(Diagnostic::error(lines[lines.len() - 1].span, message));
                    break;
                };
                span = start.to(next.span);
                lines.push(next);
            }
            let result = match keyword {
                _ if lines[0].body.contains('\r') && !text.contains('\n') => {
                    Err("the lines end in CR alone; save the test with LF or CRLF".into())
                }
                Keyword::Run => {
                    script.runs.push(RunLine::join(&lines, span, definitions.clone()));
                    Ok(())
                }
                Keyword::Define => definitions.define(&words(&lines)),
                Keyword::Redefine => definitions.redefine(&words(&lines)),
                Keyword::Requires => conditions(&words(&lines), false, &mut script.requires),
                Keyword::Unsupported => conditions(&words(&lines), false, &mut script.unsupported),
                Keyword::Xfail => conditions(&words(&lines), true, &mut script.xfail),
                Keyword::End => Ok(()),
            };
            script.errors.extend(result.err().map(|message| Diagnostic::error(span, message)));
        }
        if let Some(first) = script.runs.first() {
            let before = text[..first.span.start as usize].rsplit('\n').next().unwrap_or_default();
            script.comment_marker = before.trim_start_matches('\u{feff}').trim().into();
        }
        script
    }

    /// Why `REQUIRES:` or `UNSUPPORTED:` rules the test out, if either does.
    pub fn ruled_out(&self, has_feature: &dyn Fn(&str) -> bool) -> Option<String> {
        let holds = |condition: &&String| condition::holds(condition, has_feature) == Ok(true);
        let missing: Vec<_> = self.requires.iter().filter(|c| !holds(c)).map(String::as_str).collect();
        if !missing.is_empty() {
            return Some(format!("requires {}", missing.join(", ")));
        }
        self.unsupported.iter().find(holds).map(|condition| format!("unsupported with {condition}"))
    }

    /// Whether an `XFAIL:` applies.
    pub fn should_fail(&self, has_feature: &dyn Fn(&str) -> bool) -> bool {
        self.xfail.iter().any(|c| c == "*" || condition::holds(c, has_feature) == Ok(true))
    }
}

impl RunLine {
    /// A line that stands in no test.
    pub(crate) fn of_command(command: String) -> Self {
        Self { numbered: command, ..Self::default() }
    }

    pub(crate) fn is_in_test(&self) -> bool {
        self.line > 0
    }

    fn join(lines: &[Directive], span: Span, definitions: Definitions) -> Self {
        let mut run = Self { line: lines[0].line, span, definitions, ..Self::default() };
        for directive in lines {
            let body = if run.text.is_empty() { directive.body.trim_start() } else { directive.body };
            run.parts.push((run.text.len(), directive.span.end as usize - body.len()));
            let body = body.strip_suffix('\\').unwrap_or(body);
            run.text += body;
            run.numbered += &line_numbers(body, directive.line);
        }
        run
    }

    /// Where a byte of `text` stands in the test.
    pub(crate) fn offset_in_test(&self, offset: usize) -> usize {
        let (in_text, in_test) = self.parts[self.parts.partition_point(|part| part.0 <= offset) - 1];
        in_test + offset - in_text
    }
}

/// Like lit, this finds a keyword anywhere in a line, in or out of a comment.
fn directives(text: &str) -> impl Iterator<Item = Directive<'_>> {
    let (mut at, mut line, mut counted) = (0, 1, 0);
    let all = std::iter::from_fn(move || {
        loop {
            at += memchr::memchr2(b':', b'.', &text.as_bytes()[at..])? + 1;
            // Two bytes rule out nearly every keyword, and are compared without a call.
            let Some(tail) = text.as_bytes()[..at].last_chunk::<2>() else { continue };
            let ends_here =
                |name: &str| name.as_bytes().last_chunk() == Some(tail) && text[..at].ends_with(name);
            let Some(&(name, keyword)) = KEYWORDS.iter().find(|(name, _)| ends_here(name)) else {
                continue;
            };
            line += memchr::memchr_iter(b'\n', &text.as_bytes()[counted..at]).count() as u32;
            let rest = text[at..].split('\n').next().unwrap_or_default();
            let body = rest.trim_end();
            let span = Span::new(at - name.len(), at + body.len());
            (counted, at) = (at, at + rest.len());
            return Some(Directive { keyword, name, line, span, body });
        }
    });
    all.take_while(|directive| directive.keyword != Keyword::End || !directive.body.is_empty())
}

/// The lines of a directive other than `RUN:`, joined by single spaces.
fn words(lines: &[Directive]) -> String {
    let part = |d: &Directive| line_numbers(d.body.strip_suffix('\\').unwrap_or(d.body).trim(), d.line);
    lines.iter().map(part).collect::<Vec<_>>().join(" ")
}

fn conditions(list: &str, allows_star: bool, into: &mut Vec<String>) -> Result<(), String> {
    for item in list.split(',').map(str::trim).filter(|item| !item.is_empty()) {
        if !(allows_star && item == "*") {
            condition::holds(item, &|_| false)?;
        }
        into.push(item.into());
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn continuations_are_joined_and_remember_their_places() {
        let text = "\u{feff}// RUN: a \\\r\n// other\r\n// RUN:  b %(line+1)\r\n// RUN: c";
        let script = Script::parse(text);
        let [first, second] = &script.runs[..] else { panic!("{script:?}") };
        assert_eq!((first.line, &*first.numbered, second.line, &*second.text), (1, "a   b 4", 4, "c"));
        assert_eq!(first.offset_in_test(4), text.find('b').unwrap());
        assert_eq!(script.comment_marker, "//");
    }

    #[test]
    fn end_stops_the_search() {
        assert_eq!(Script::parse("; END. not yet\n; RUN: a\n; END.\n; RUN: b\n").runs.len(), 1);
    }

    #[test]
    fn mistakes_are_errors_at_their_line() {
        for text in [
            "; RUN: a \\",
            "; REQUIRES: a &&",
            "; REDEFINE: %{x} = 1",
            "; DEFINE: x = 1",
            "; REQUIRES: *",
            "; RUN: a\r; b",
        ] {
            let spans: Vec<_> = Script::parse(text).errors.iter().map(|error| error.span).collect();
            assert_eq!(spans, [Span::new(2, text.len())], "{text}");
        }
    }

    #[test]
    fn conditions_decide_whether_a_test_runs() {
        let script = Script::parse("REQUIRES: a, b || \\\nREQUIRES: c\nUNSUPPORTED: d\nXFAIL: a && !c");
        assert_eq!(script.ruled_out(&|f| f == "a").unwrap(), "requires b || c");
        assert_eq!(script.ruled_out(&|_| true).unwrap(), "unsupported with d");
        assert_eq!(script.ruled_out(&|f| f != "d"), None);
        assert!(script.should_fail(&|f| f == "a") && !script.should_fail(&|_| true));
    }
}
