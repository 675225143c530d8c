//! What lit prints for a failed test, with its own shell or with Bash, and since LLVM 18 or before.

use irpad_protocol::pasted::Failure;

use super::filecheck::Checked;
use super::{Crash, Entry, Unread, build, messages, section};
use crate::text::split_number;

const STARS: &str = "********************";

const FAILURES: [(&str, &str); 4] = [
    ("FAIL: ", "failed; lit -v says why"),
    ("TIMEOUT: ", "timed out"),
    ("XPASS: ", "passed, though it is marked XFAIL"),
    ("UNRESOLVED: ", "lit could not run it"),
];

/// A command that dies because its reader has gone is not what failed.
const BROKEN_PIPE: [&str; 2] = ["status: -13", "status: 141"];

pub fn is_result(line: &str) -> bool {
    line.starts_with("-- Testing: ") || (line.starts_with("PASS: ") && test_of(line).is_some())
}

/// Of "suite :: a.ll (1 of 2)".
fn test_of(line: &str) -> Option<&str> {
    let (name, place) = line.rsplit_once(" (")?;
    (name.contains(" :: ") && split_number(place)?.1.starts_with(" of ")).then_some(name)
}

pub(super) fn entry(line: &str, unread: &mut Unread) -> Option<Entry> {
    let named = |(test, cause): (&str, &str)| Failure {
        test: Some(test.into()),
        cause: cause.into(),
        ..Failure::default()
    };
    if let Some(result) =
        FAILURES.iter().find_map(|&(word, cause)| Some((test_of(line.strip_prefix(word)?)?, cause)))
    {
        return Some(Entry { failure: named(result), ..Entry::default() });
    }
    let (test, _) = line.strip_prefix(STARS)?.strip_prefix(" TEST '")?.rsplit_once("' FAILED ")?;
    let mut has_ended = false;
    let lines = section(unread, |line| {
        let is_past_end = std::mem::replace(&mut has_ended, line.trim_end() == STARS);
        is_past_end || (line.starts_with(STARS) && !has_ended)
    });
    let mut entry = details(&lines);
    entry.failure.test = Some(test.into());
    Some(entry)
}

#[derive(Default)]
struct Command<'a> {
    /// Empty where the shell does not say who printed what.
    text: &'a str,
    printed: Vec<&'a str>,
    /// lit's own words on how it ended, if it failed.
    error: Option<&'a str>,
}

fn details(lines: &[&str]) -> Entry {
    let last_run = lines.iter().rposition(|line| run_number(line).is_some());
    let run_line = last_run.and_then(|at| run_number(lines[at]));
    let commands = commands(&lines[last_run.map_or(0, |at| at + 1)..]);
    let has_failed =
        |command: &&Command| command.error.is_some_and(|it| !BROKEN_PIPE.iter().any(|end| it.ends_with(end)));
    let culprit = commands.iter().find(has_failed).unwrap_or(&commands[0]);
    let checked = commands.iter().find_map(|command| Checked::read(&command.printed));
    let (crash, culprit_checked) = (Crash::read(&culprit.printed, None), Checked::read(&culprit.printed));
    let own_lines = &culprit.printed[..culprit_checked.as_ref().map_or(culprit.printed.len(), |it| it.start)];
    let error = own_lines.iter().copied().find(|line| build::is_error(line));

    let field = |name: &str| lines.iter().find_map(|line| line.strip_prefix(name));
    let seconds = field("Timeout: Reached timeout of ").and_then(split_number);
    let earlier_failure = match (seconds, &crash, error) {
        (Some((seconds, _)), ..) => Some(format!("timed out after {seconds} s")),
        (_, Some(crash), _) => Some(crash.cause()),
        (.., Some(error)) => Some(error.trim().into()),
        _ if culprit_checked.is_some() => None,
        _ => Some(culprit.error.map(String::from).unwrap_or_else(|| match field("Exit Code: ") {
            Some("0") => FAILURES[2].1.into(),
            Some(status) => format!("exited with status {status}"),
            None => lines.iter().find(|line| !line.is_empty()).unwrap_or(&"failed").to_string(),
        })),
    };
    let is_one_command = earlier_failure.is_some() && !culprit.text.is_empty();
    let command =
        if is_one_command { Some(culprit.text) } else { last_run.and_then(|at| script_line(lines, at)) };
    let shown = &culprit.printed[..culprit_checked.as_ref().map_or(culprit.printed.len(), |it| it.end)];
    let failure = Failure {
        command: command.map(String::from),
        cause: earlier_failure.clone().or(checked.as_ref().map(|it| it.error.clone())).unwrap_or_default(),
        messages: messages(shown),
        input: checked.as_ref().and_then(|it| it.input.clone()),
        run_line: crash.map(|crash| crash.test()),
        ..Failure::default()
    };
    Entry { failure, run_line, checked, earlier_failure, ..Entry::default() }
}

/// Of a line on which a `RUN:` line starts to run. The script that an older lit lists first does not count.
fn run_number(line: &str) -> Option<usize> {
    let (before, after) = line.split_once("RUN: at line ")?;
    let is_start = ["", "# ", "+ : '", "$ \":\" \""].contains(&before)
        || (before.ends_with(" # ") && !line.starts_with("# |"));
    Some(split_number(after).filter(|_| is_start)?.0)
}

/// The whole `RUN:` line, after substitution.
fn script_line<'a>(lines: &[&'a str], at: usize) -> Option<&'a str> {
    let (before, after) = lines[at].split_once("RUN: at line ")?;
    let (number, rest) = split_number(after)?;
    let listed = format!(": 'RUN: at line {number}';");
    let command = match before {
        "# " => lines.get(at + 1).copied(),
        "" => rest.strip_prefix(':'),
        _ => before.strip_suffix(" # ").or_else(|| lines.iter().find_map(|line| line.strip_prefix(&listed))),
    };
    command.map(str::trim)
}

/// The first has all that belongs to no command.
fn commands<'a>(lines: &[&'a str]) -> Vec<Command<'a>> {
    let mut commands = vec![Command::default()];
    let is_bare = !lines.iter().any(|line| line.starts_with("# executed command: "));
    for &line in lines {
        if let Some(text) = line.strip_prefix("# executed command: ") {
            commands.push(Command { text, ..Command::default() });
        }
        let last = commands.len() - 1;
        let Command { printed, error, .. } = &mut commands[last];
        if let Some(text) = line.strip_prefix("# |") {
            printed.push(text.strip_prefix(' ').unwrap_or(text));
        } else if let Some(text) = line.strip_prefix("# error: ") {
            error.get_or_insert(text);
        } else if is_bare
            && !["+ ", "$ \"", "# command ", "error: command failed", STARS]
                .iter()
                .any(|it| line.starts_with(it))
        {
            printed.extend((line != "--").then_some(line));
        }
    }
    commands
}
