//! What a task lets the student change: the functions, prefixes and pipelines that its solution changes.

use std::collections::BTreeMap;

use irpad_filecheck::directive_lines;
use irpad_lit::Script;
use irpad_protocol::lesson::{Remark, Task};

use super::remark;

/// Lines that are open to the student, or closed, together.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Unit {
    /// lit's `DEFINE:` and `REDEFINE:`.
    Definitions,
    /// The directives of a prefix.
    Checks(String),
    Signature(String),
    Body(String),
    /// All other IR.
    Rest,
}

/// A line without the spacing and comments that do not matter.
struct Entry {
    line: u32,
    text: String,
}

impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

/// By `split-file`'s part, and unit.
type Outline = BTreeMap<(String, Unit), Vec<Entry>>;

pub fn objections(task: &Task, test: &str) -> Vec<Remark> {
    let [start, solved, now] = outlines(task, test);
    let mut objections = Vec::from_iter(of_run_lines(task, test));
    let added = now.keys().filter(|key| matches!(key.1, Unit::Definitions | Unit::Checks(_)));
    for key in solved.keys().chain(added.filter(|key| !solved.contains_key(key))) {
        let [start, solved, now] =
            [&start, &solved, &now].map(|all| all.get(key).map_or(&[][..], Vec::as_slice));
        objections.extend(match &key.1 {
            Unit::Rest => first_lost(start, solved, now),
            _ if start == solved => first_difference(solved, now),
            Unit::Checks(prefix) => first_lost(start, solved, now).or_else(|| {
                let message = format!("A `{prefix}` directive is missing. Deleting a check solves nothing.");
                (now.len() < start.len().min(solved.len())).then(|| remark(None, message))
            }),
            Unit::Signature(name) if now.is_empty() => {
                Some(remark(None, format!("The function `@{name}` is missing.")))
            }
            _ => None,
        });
    }
    objections
}

pub fn is_untouched(task: &Task, test: &str) -> bool {
    let [start, _, now] = outlines(task, test);
    start == now && run_lines(&task.start) == run_lines(test)
}

pub fn opens_checks(task: &Task) -> bool {
    let [start, solved, _] = outlines(task, "");
    solved.iter().any(|(key, checks)| matches!(key.1, Unit::Checks(_)) && start.get(key) != Some(checks))
}

/// They must be the solution's, but where that changes only a pipeline, any pipeline will do.
fn of_run_lines(task: &Task, test: &str) -> Option<Remark> {
    let [start, solved, mut now] = [&task.start, &task.solved, test].map(run_lines);
    let shape = |run: &Entry| {
        let words = run.text.split(' ').filter(|word| !word.trim_start_matches('-').starts_with("passes="));
        words.collect::<Vec<_>>().join(" ")
    };
    for (at, wanted) in solved.iter().enumerate().filter(|(_, wanted)| !start.contains(wanted)) {
        let is_open = start.get(at).is_some_and(|old| shape(old) == shape(wanted));
        match now.get_mut(at) {
            Some(run) if is_open && shape(run) == shape(wanted) => run.text = wanted.text.clone(),
            Some(run) if run == wanted => {}
            _ if is_open => {
                let message = format!("Keep `{}`, and change only its passes.", start[at].text);
                return Some(remark(None, message));
            }
            _ => return Some(remark(None, "The RUN lines are not yet those that the task asks for.")),
        }
    }
    first_difference(&solved, &now)
}

fn run_lines(test: &str) -> Vec<Entry> {
    Script::parse(test).runs.iter().map(|run| entry(run.line, &format!("; RUN: {}", run.text))).collect()
}

fn first_difference(wanted: &[Entry], now: &[Entry]) -> Option<Remark> {
    let head = wanted.iter().zip(now).take_while(|(wanted, now)| wanted == now).count();
    let (wanted, now) = (&wanted[head..], &now[head..]);
    let tail = wanted.iter().rev().zip(now.iter().rev()).take_while(|(wanted, now)| wanted == now).count();
    match (&wanted[..wanted.len() - tail], &now[..now.len() - tail]) {
        ([], []) => None,
        ([lost, ..], []) => Some(missing(lost)),
        ([], [added, ..]) => Some(remark(added.line, "This line is not part of the task. Take it out.")),
        ([old, ..], [new, ..]) => {
            Some(remark(new.line, format!("This is not part of the task. Put back `{}`.", old.text)))
        }
    }
}

/// The lines that the solution keeps must stay, in their order.
fn first_lost(start: &[Entry], solved: &[Entry], now: &[Entry]) -> Option<Remark> {
    let (mut unread_start, mut unread_now) = (start, now.iter());
    let mut kept = solved.iter().filter(|&entry| {
        let at = unread_start.iter().position(|old| old == entry);
        at.inspect(|at| unread_start = &unread_start[at + 1..]).is_some()
    });
    kept.find(|&kept| !unread_now.any(|entry| entry == kept)).map(missing)
}

fn missing(lost: &Entry) -> Remark {
    remark(None, format!("A line is missing. Put back `{}`.", lost.text))
}

/// The solution's commands name the prefixes, as the student's may be gone.
fn outlines(task: &Task, test: &str) -> [Outline; 3] {
    let commands: Vec<_> = Script::parse(&task.solved).runs.into_iter().map(|run| run.text).collect();
    [&task.start, &task.solved, test].map(|text| outline(text, &commands))
}

fn outline(test: &str, commands: &[String]) -> Outline {
    let mut directives = directive_lines(test.as_bytes(), commands).into_iter().peekable();
    let (mut outline, mut part, mut function) = (Outline::new(), "", None);
    for (line, text) in (1..).zip(test.lines()) {
        if let Some(name) = text.strip_prefix(";--- ") {
            (part, function) = (name.trim(), None);
        }
        let mut add =
            |unit, text: &str| outline.entry((part.into(), unit)).or_default().push(entry(line, text));
        let (code, comment) = split_comment(text);
        while let Some((_, prefix)) = directives.next_if(|directive| directive.0 <= line) {
            add(Unit::Checks(prefix), if comment.is_empty() { code } else { comment });
        }
        match (code.trim(), &function) {
            ("", _) if comment.starts_with(";--- ") => add(Unit::Rest, comment),
            ("", _) if comment.contains("DEFINE:") => add(Unit::Definitions, comment),
            ("", _) => {}
            (code, _) if code.starts_with("define ") => {
                let name = code.split('@').nth(1).and_then(|rest| rest.split('(').next()).unwrap_or_default();
                add(Unit::Signature(name.into()), code);
                function = Some(name).filter(|_| !code.ends_with('}'));
            }
            ("}", Some(_)) => function = None,
            (code, Some(name)) => add(Unit::Body(name.to_string()), code),
            (code, None) => add(Unit::Rest, code),
        }
    }
    outline
}

fn split_comment(line: &str) -> (&str, &str) {
    let mut is_quoted = false;
    let start = line.find(|character| {
        is_quoted ^= character == '"';
        character == ';' && !is_quoted
    });
    line.split_at(start.unwrap_or(line.len()))
}

fn entry(line: u32, text: &str) -> Entry {
    Entry { line, text: text.split_whitespace().collect::<Vec<_>>().join(" ") }
}
