//! A command that failed under Ninja, Make or Buildbot.

use irpad_protocol::pasted::Failure;

use super::{Crash, Entry, Unread, messages, section};

/// These explain whatever other errors there are.
const ROOT_CAUSES: [&str; 4] =
    ["No space left on device", "Cannot allocate memory", "Killed signal terminated", "Disk quota exceeded"];

/// Mail cuts a longer line into pieces of about this length.
const WRAPPED_BYTES: std::ops::Range<usize> = 3900..4100;

pub fn is_error(line: &str) -> bool {
    const SIGNS: [&str; 6] =
        ["error:", "ERROR:", "Error:", ": Assertion ", "Assertion failed", "UNREACHABLE executed"];
    // Nearly every line of a long log is ruled out by one search.
    line.contains([':', '!']) && SIGNS.iter().chain(&ROOT_CAUSES).any(|sign| line.contains(sign))
}

/// The cause is empty for a command that only passes on another's failure, as one Ninja that runs another does.
pub(super) fn entry(line: &str, last_error: Option<&str>, unread: &mut Unread) -> Option<Entry> {
    let failure = if line.starts_with("FAILED: ") {
        of_ninja(unread)
    } else if let Some((_, target)) = line.split_once(": *** [").filter(|(make, _)| make.contains("make")) {
        let target = target.split(']').next().unwrap_or_default();
        let cause = last_error.unwrap_or_default().trim().into();
        Failure { command: Some(format!("make {}", target.rsplit(' ').next()?)), cause, ..Failure::default() }
    } else {
        let (seconds, command) = line.strip_prefix("command timed out: ")?.split_once(" seconds")?;
        Failure {
            command: command.split_once("running ").map(|(_, command)| command.into()),
            cause: format!("timed out after {seconds} s"),
            ..Failure::default()
        }
    };
    Some(Entry { failure, ..Entry::default() })
}

fn of_ninja(unread: &mut Unread) -> Failure {
    let lines = section(unread, ends_output);
    let wrapped = lines.iter().take_while(|line| WRAPPED_BYTES.contains(&line.len())).count();
    let is_continued = lines.get(wrapped).is_some_and(|line| wrapped == 0 || !is_error(line));
    let (command, printed) = lines.split_at(wrapped + usize::from(is_continued));
    let root_cause = printed.iter().find(|line| ROOT_CAUSES.iter().any(|cause| line.contains(cause)));
    let error = root_cause.or(printed.iter().find(|line| is_error(line))).or(printed.first());
    let crash = Crash::read(printed, None).filter(|_| root_cause.is_none());
    Failure {
        command: Some(command.concat()),
        cause: crash.as_ref().map_or_else(|| error.map_or("", |line| line.trim()).into(), Crash::cause),
        messages: messages(printed),
        run_line: crash.map(|crash| crash.test()),
        ..Failure::default()
    }
}

/// Ninja's next line of progress is `[3/10] …`, perhaps after the time.
fn ends_output(line: &str) -> bool {
    let is_numeric = |letter: char| letter.is_ascii_digit() || "./ ".contains(letter);
    let counts = line.trim_start_matches(is_numeric).strip_prefix('[').and_then(|rest| rest.split_once("] "));
    counts.is_some_and(|(counts, _)| counts.contains('/') && counts.chars().all(is_numeric))
        || ["ninja: ", "FAILED: ", "-- Testing: ", "```"].iter().any(|start| line.starts_with(start))
}
