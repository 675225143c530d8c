//! Goes through the test, dropping its old checks and placing the new.

use rustc_hash::FxHashSet;

use super::check_line::CheckLine;
use super::globals::Group;
use super::outputs::Outputs;
use super::places::{ANYTHING, Place, SEPARATOR, UNUSED_NOTE, places};
use super::style::Style;
use super::values::is_number;
use super::writer::Writer;

/// Gives the functions and prefixes whose old checks were dropped.
pub fn rewrite<'a>(lines: &[&'a str], writer: &mut Writer) -> Result<FxHashSet<(&'a str, &'a str)>, String> {
    let (style, checks_at_end) = (writer.options.style, writer.options.include_generated_functions);
    let mut walk = Walk { style, checks_at_end, ..Walk::default() };
    for (number, (&line, place)) in (1..).zip(lines.iter().zip(places(lines))) {
        if place == Place::UnusedPrefixes || writer.options.is_own_note(line) {
            continue;
        }
        writer.options.read(line).map_err(|cause| format!("line {number}: {cause}"))?;
        if writer.options.disabled {
            (walk.starting, walk.rewrites_function) = (None, false);
            writer.keep(line.into(), number);
        } else {
            walk.step(line, number, place, writer)?;
        }
    }
    if walk.checks_at_end || !walk.has_seen_function {
        writer.globals(Group::BEFORE_FUNCTIONS)?;
    }
    if walk.checks_at_end {
        all_functions(writer);
    }
    writer.globals(Group::AFTER_FUNCTIONS)?;
    unused_prefixes(writer);
    Ok(walk.dropped)
}

fn own_check<'a>(line: &'a str, outputs: &Outputs) -> Option<CheckLine<'a>> {
    CheckLine::parse(line).filter(|check| outputs.prefixes.contains_key(check.prefix))
}

#[derive(Default)]
struct Walk<'a> {
    style: Style,
    checks_at_end: bool,
    /// A function whose checks go before its first line of code.
    starting: Option<&'a str>,
    /// False in a function that `--function` or `--disable` leaves alone.
    rewrites_function: bool,
    has_seen_function: bool,
    dropped: FxHashSet<(&'a str, &'a str)>,
}

impl<'a> Walk<'a> {
    fn step(
        &mut self,
        line: &'a str,
        number: usize,
        place: Place<'a>,
        writer: &mut Writer,
    ) -> Result<(), String> {
        let check = own_check(line, writer.outputs);
        if let Some(name) = self.starting {
            if line.is_empty() {
                return Ok(());
            } else if line.trim_start().starts_with(';') && check.is_none() {
                writer.keep(line.into(), number);
                return Ok(());
            }
            self.starting = None;
            writer.function_for_every_run(name);
        }
        if let Place::Header { name, is_whole } = place {
            if !std::mem::replace(&mut self.has_seen_function, true) && !self.checks_at_end {
                writer.globals(Group::BEFORE_FUNCTIONS)?;
            }
            self.keep(line, number, writer);
            self.rewrites_function =
                self.checks_at_end || writer.options.function.as_ref().is_none_or(|only| only == name);
            match self.rewrites_function && !self.checks_at_end {
                true if is_whole => writer.function_for_every_run(name),
                true => self.starting = Some(name),
                false => {}
            }
        } else if !self.is_replaced(line, place, check.is_some()) {
            self.keep(line, number, writer);
        } else if let (Place::Body(name) | Place::FunctionChecks(name), Some(check)) = (place, check) {
            self.dropped.insert((name, check.prefix));
        }
        Ok(())
    }

    /// Outside the functions, only what has the form of an update's own writing is.
    fn is_replaced(&self, line: &str, place: Place, is_own_check: bool) -> bool {
        match (place, line.trim()) {
            (Place::Body(_), _) if !self.rewrites_function => false,
            (Place::Body(_), ";" | SEPARATOR) => true,
            (_, SEPARATOR) => self.style == Style::Ir,
            (_, ";") => self.checks_at_end,
            (Place::Body(_), _) => is_own_check,
            (Place::GlobalCheck, _) => is_own_check && self.style == Style::Ir,
            (Place::FunctionChecks(_), _) => is_own_check && self.checks_at_end,
            _ => false,
        }
    }

    fn keep(&self, line: &str, number: usize, writer: &mut Writer) {
        let is_as_written = self.checks_at_end || self.style != Style::Ir;
        let line = if is_as_written { line.into() } else { indented(line, writer.options.version) };
        writer.keep(line, number);
    }
}

fn indented(line: &str, version: u32) -> String {
    match line.trim_start() {
        code if code.len() == line.len() => line.into(),
        code if code.starts_with("#dbg_") || (version >= 7 && is_switch_case(code)) => format!("    {code}"),
        code => format!("  {code}"),
    }
}

/// As in the script, a negative case does not count.
fn is_switch_case(code: &str) -> bool {
    let case = code.split_once(", label %").and_then(|(case, _)| case.strip_prefix('i')?.split_once(' '));
    case.is_some_and(|(bits, value)| is_number(bits) && is_number(value))
}

/// Checks every function of the output, in the output's order, prefix by prefix.
fn all_functions(writer: &mut Writer) {
    let (outputs, mut done) = (writer.outputs, FxHashSet::default());
    for prefix in outputs.runs.iter().flat_map(|run| &run.prefixes) {
        for name in &outputs.prefixes[prefix.as_str()].order {
            if !done.contains(&(prefix, name)) {
                writer.lines.extend((!done.is_empty()).then(|| ";".into()));
                done.extend(writer.function(name, &[std::slice::from_ref(prefix)]).then_some((prefix, name)));
            }
        }
    }
}

/// FileCheck refuses a prefix with no directive, so each gets one that always matches.
fn unused_prefixes(writer: &mut Writer) {
    let kept = writer.kept.keys().filter_map(|&at| CheckLine::parse(&writer.lines[at]));
    let used: FxHashSet<&str> = kept
        .map(|check| check.bare_prefix())
        .chain(writer.written.iter().map(|(prefix, _)| *prefix))
        .collect();
    let mut unused: Vec<&str> =
        writer.outputs.prefixes.keys().copied().filter(|name| !used.contains(name)).collect();
    unused.sort_unstable();
    if !unused.is_empty() && !writer.options.omit_unused_prefixes {
        writer.lines.push(format!(";; {UNUSED_NOTE}"));
        writer.lines.extend(unused.iter().map(|prefix| format!("; {prefix}: {ANYTHING}")));
    }
}
