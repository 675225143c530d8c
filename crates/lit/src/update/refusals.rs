//! What must hold of the new test before it takes the old one's place: every line still checks something, and passes.

use std::borrow::Borrow;

use irpad_source::Span;
use irpad_tools::{IrSettings, Record};
use rustc_hash::FxHashSet;

use super::check_line::CheckLine;
use super::places::ANYTHING;
use super::runs::{Run, Skipped};
use super::style::Style;
use super::writer::Writer;
use crate::{Memory, RunLine, Runner, Script, System, Verdict};

/// A refusal names no more directives than this.
const MAX_NAMED: usize = 10;

pub struct Refusal {
    pub message: String,
    /// The run whose directives outside the functions do not pass together with its new checks.
    pub clashing_run: Option<usize>,
}

impl From<String> for Refusal {
    fn from(message: String) -> Self {
        Self { message, clashing_run: None }
    }
}

/// Refuses to take all checks from a line, or from a function on which lines differ. Gives a warning for each such
/// function that had none to lose.
pub fn lost_checks(
    old: &[&str],
    dropped: &FxHashSet<(&str, &str)>,
    skipped: &[Skipped],
    writer: &Writer,
) -> Result<Vec<String>, String> {
    let (before, after) = (
        prefixes_with_checks(old.iter().copied()),
        prefixes_with_checks(writer.lines.iter().map(String::as_str)),
    );
    let any_in =
        |prefixes: &[String], set: &FxHashSet<&str>| prefixes.iter().any(|prefix| set.contains(&**prefix));
    let (mut warnings, output) = (Vec::new(), writer.options.style.noun());
    for (index, run) in writer.outputs.runs.iter().enumerate() {
        let (has_checks, list) = (any_in(&run.prefixes, &after), run.prefixes.join(","));
        for name in writer.unchecked_functions(index, run) {
            let cause = format!("the RUN lines that use {list} print different {output} for @{name}");
            if !has_checks || run.prefixes.iter().any(|prefix| dropped.contains(&(name, prefix))) {
                let what = if has_checks { "that function" } else { &run.name };
                return Err(format!(
                    "{cause}, so {what} would be left with no check. {}",
                    split_advice(&list)
                ));
            }
            warnings.push(format!("{cause}, so it gets no checks there"));
        }
        if !has_checks {
            return Err(format!(
                "{} would be left with no check, as its output has no function to write them for",
                run.name
            ));
        }
    }
    match skipped.iter().find(|line| any_in(&line.prefixes, &before) && !any_in(&line.prefixes, &after)) {
        Some(Skipped { name, prefixes, .. }) => Err(format!(
            "{name} would be left with no check, as another line uses {} too. Give it a prefix of its own",
            prefixes.join(",")
        )),
        None => Ok(warnings),
    }
}

/// A pass may delete a function from IR. In other output, one that is not found may be there in a form that the
/// scripts do not read, such as under a mangled label. Refuses to take its checks, and warns if it has none.
pub fn unread_functions(dropped: &FxHashSet<(&str, &str)>, writer: &Writer) -> Result<Vec<String>, String> {
    let (style, mut warnings) = (writer.options.style, Vec::new());
    if style == Style::Ir {
        return Ok(warnings);
    }
    for (run, printed) in writer.outputs.runs.iter().zip(&writer.outputs.printed) {
        let printed = FxHashSet::from_iter(printed);
        let mut unread = Vec::from_iter(writer.wanted.iter().filter(|name| !printed.contains(name)));
        unread.sort_unstable();
        for name in unread {
            let cause = format!("{}: irpad finds no {} for @{name}", run.name, style.noun());
            let loses_checks = |prefix: &String| {
                dropped.contains(&(name, prefix)) && !writer.written.contains(&(prefix, name.clone()))
            };
            if run.prefixes.iter().any(loses_checks) {
                return Err(format!(
                    "{cause}, so its checks would be lost. Delete them, or move them out of the function"
                ));
            }
            warnings.push(format!("{cause}, so it gets no checks there"));
        }
    }
    Ok(warnings)
}

fn prefixes_with_checks<'a>(lines: impl Iterator<Item = &'a str>) -> FxHashSet<&'a str> {
    let checks = lines.filter_map(CheckLine::parse).filter(|check| check.pattern != ANYTHING);
    checks.map(|check| check.bare_prefix()).collect()
}

fn split_advice(shared: &str) -> String {
    format!(
        "Give each of those lines a prefix of its own too: --check-prefixes={shared},A and --check-prefixes={shared},B"
    )
}

/// Runs each line's FileCheck, with the new checks, on the output that they were made from.
pub fn failing_checks(writer: &Writer) -> Result<(), Refusal> {
    for (index, run) in writer.outputs.runs.iter().enumerate() {
        let Trial { directives, failure } = Trial::of(&writer.lines, run, "");
        let Some(failure) = failure else {
            disarmed_directive(&directives, writer)?;
            continue;
        };
        let stop = match failure.line {
            Some(at) => format!("FileCheck {}:\n{}", failure.cause, quote(at, writer)),
            None => failure.cause,
        };
        let by_hand = Vec::from_iter(directives.into_iter().filter(|at| writer.kept.contains_key(at)));
        let stops_at_theirs = failure.line.is_some_and(|at| writer.kept.contains_key(&at));
        if stops_at_theirs || (!by_hand.is_empty() && passes_without(&by_hand, run, writer)) {
            let (name, list) = (&run.name, quote_all(&by_hand, failure.line, writer));
            let message = format!(
                "{name} would fail with these directives, which an update keeps. Change or delete them:\n{list}\n{stop}"
            );
            return Err(Refusal { message, clashing_run: Some(index) });
        }
        let check = failure.line.and_then(|at| CheckLine::parse(&writer.lines[at]));
        let differs = |prefix: &&str| {
            let mut sharing =
                writer.outputs.runs.iter().filter(|other| other.prefixes.iter().any(|p| p == prefix));
            sharing.any(|other| other.output != run.output)
        };
        let advice = check.map(|check| check.prefix).filter(differs).map(|prefix| {
            let output = writer.options.style.noun();
            format!("\nThe RUN lines that use {prefix} print different {output}. {}", split_advice(prefix))
        });
        return Err(
            format!("the new checks would fail {}. {stop}{}", run.name, advice.unwrap_or_default()).into()
        );
    }
    Ok(())
}

/// Whether the line passes on these lines of a test.
pub fn passes(lines: &[impl Borrow<str>], run: &Run) -> bool {
    Trial::of(lines, run, "").failure.is_none()
}

fn passes_without(lines: &[usize], run: &Run, writer: &Writer) -> bool {
    let mut rest = writer.lines.clone();
    lines.iter().for_each(|&at| rest[at].clear());
    let flag = if run.checker.contains("-allow-unused-prefixes") { "" } else { " --allow-unused-prefixes" };
    Trial::of(&rest, run, flag).failure.is_none()
}

/// A `-NOT` looks only as far as the next match, and the directive of an unused prefix matches at once.
fn disarmed_directive(directives: &[usize], writer: &Writer) -> Result<(), String> {
    let check = |at: usize| CheckLine::parse(&writer.lines[at]);
    for pair in directives.windows(2) {
        if let (Some(first), Some(second)) = (check(pair[0]), check(pair[1]))
            && first.suffix == "-NOT"
            && second.pattern == ANYTHING
            && !writer.kept.contains_key(&pair[1])
        {
            return Err(format!(
                "the prefix {} would be unused, and its '{ANYTHING}' would keep this directive from ever failing. \
                 Take the prefix off the RUN line:\n{}",
                second.prefix,
                quote(pair[0], writer)
            ));
        }
    }
    Ok(())
}

fn quote(at: usize, writer: &Writer) -> String {
    let place = writer.kept.get(&at).map_or("new".into(), |number| format!("line {number}"));
    format!("  {place}: {}", writer.lines[at].trim())
}

/// A malformed directive leaves FileCheck with no list of them, and is then the only one known.
fn quote_all(lines: &[usize], failing: Option<usize>, writer: &Writer) -> String {
    let lines = if lines.is_empty() { failing.as_slice() } else { lines };
    let quoted = lines.iter().take(MAX_NAMED).map(|&at| quote(at, writer));
    let rest = (lines.len() > MAX_NAMED).then(|| format!("  and {} more", lines.len() - MAX_NAMED));
    quoted.chain(rest).collect::<Vec<_>>().join("\n")
}

/// What came of one FileCheck command. Lines are indices into the new test.
struct Trial {
    directives: Vec<usize>,
    failure: Option<Failure>,
}

struct Failure {
    line: Option<usize>,
    /// With a line, what FileCheck does there. Explanations are left out, as they count the new test's lines.
    cause: String,
}

impl Trial {
    fn of(lines: &[impl Borrow<str>], run: &Run, extra_flags: &str) -> Self {
        let (text, script, paths) = (lines.join("\n") + "\n", Script::default(), Memory::paths());
        let (mut memory, input) =
            (Memory::new(&text, &IrSettings::default()), format!("{}/output", paths.scratch));
        if let Err(error) = memory.write(&input, run.output.as_bytes()) {
            return Self {
                directives: Vec::new(),
                failure: Some(Failure { line: None, cause: error.to_string() }),
            };
        }
        let command = RunLine::of_command(format!("< {input} {}{extra_flags}", run.checker));
        let result = Runner::new(&text, &script, paths, &mut memory, &[]).run(&command);
        let report = match result.commands.first().map(|command| &command.record) {
            Some(Record::FileCheck(checked)) => Some(checked.report()),
            _ => None,
        };
        let starts: Vec<usize> =
            std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        let line_of = |span: Span| starts.partition_point(|&start| start <= span.start as usize) - 1;
        let directives = || report.iter().flat_map(|report| &report.directives);
        let malformed = report.iter().flat_map(|report| &report.problems).map(|problem| Failure {
            line: Some(line_of(problem.span)),
            cause: format!("says \"{}\" of", problem.message),
        });
        let unmatched =
            directives().filter(|directive| directive.explanation.is_some()).filter_map(|directive| {
                Some(Failure { line: Some(line_of(directive.span?)), cause: "stops at".into() })
            });
        let otherwise = || Failure { line: None, cause: super::runs::complaint(&result) };
        let failure = (result.verdict != Verdict::Pass)
            .then(|| malformed.chain(unmatched).next().unwrap_or_else(otherwise));
        Self {
            directives: directives().filter_map(|directive| directive.span.map(line_of)).collect(),
            failure,
        }
    }
}
