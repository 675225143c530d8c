//! Changes to the test that the page asks for. Each gives edits, or a sentence on why it cannot.

use std::rc::Rc;

use irpad_filecheck::Kind;
use irpad_lit::{self as lit, Matched, Memory, Script};
use irpad_protocol::message::{Rewrite, Rewritten};
use irpad_protocol::toolchain::Toolchain;
use irpad_source::{Fix, Span};

use crate::jobs::Jobs;
use crate::line::{FileCheckRun, Line};
use crate::places::Places;
use crate::test::Test;
use crate::{diff, pipeline};

pub fn rewrite(test: &Test, wanted: &Rewrite, jobs: &Rc<Jobs>) -> Result<Rewritten, String> {
    let fixes = match wanted {
        Rewrite::SetPasses(passes) => set_passes(test, passes, jobs)?,
        Rewrite::AddFlags(flags) => vec![add_flags(test, test.selected_line(), flags).ok_or(NO_OPT)?],
        Rewrite::RemoveOptnone => remove_optnone(test.text)?,
        Rewrite::AddCheck { output_line } => Vec::from_iter(add_check(test, *output_line)?),
        Rewrite::UpdateChecks => {
            return update_checks(test, jobs).map_err(|cause| format!("The checks are unchanged: {cause}"));
        }
    };
    Ok(Rewritten { edits: fixes.iter().map(|fix| test.places.edit(fix)).collect(), warnings: Vec::new() })
}

/// A text without `RUN:` lines gets the one that it was shown through.
fn update_checks(test: &Test, jobs: &Rc<Jobs>) -> Result<Rewritten, String> {
    let refusal = |reason: &String| format!("the output is only an estimate. {reason}");
    let mut checked = test.lines.iter().filter(|line| !line.filechecks.is_empty());
    if let Some(reason) = checked.find_map(|line| line.estimate()) {
        return Err(refusal(reason));
    } else if !test.ledger.wanted.is_empty() {
        return Err("the RUN lines have not finished.".into());
    }
    let obstacles =
        test.lines.iter().filter(|line| !line.filechecks.is_empty()).map(|line| &line.provenance.obstacle);
    if let Some(Some(lit::Obstacle::GaveUp(cause))) = obstacles.max() {
        return Err(format!("{cause}."));
    }
    let mut memory = Memory::new(test.text, test.settings);
    // Where irpad and the recordings were enough for the report, they are for this.
    if !test.ledger.used.is_empty() {
        memory = memory.with(jobs.clone());
    }
    let updated = match &test.implied_passes {
        Some(passes) => lit::add_run_line_and_checks(test.text, passes, &mut memory, &test.recordings),
        None => lit::update_checks(test.text, Memory::paths(), &mut memory, &test.recordings),
    }?;
    if let Some(reason) = &jobs.ledger().estimate {
        return Err(refusal(reason));
    } else if jobs.is_waiting() {
        return Err("the RUN lines have not finished.".into());
    }
    let edits = diff::edits(test.text, &updated.text).iter().map(|fix| test.places.edit(fix)).collect();
    Ok(Rewritten { edits, warnings: updated.warnings })
}

const NO_OPT: &str = "The selected RUN line does not run opt.";

fn set_passes(test: &Test, typed: &str, jobs: &Jobs) -> Result<Vec<Fix>, String> {
    let passes =
        pipeline::tidied(typed, !matches!(jobs.toolchain, Toolchain::Served(_) | Toolchain::Explorer(_)))?;
    match test.implied_passes {
        Some(_) => Ok(vec![Fix { span: Span::at(0), replacement: Script::new_run_line(&passes) }]),
        None => test.selected_line().run.set_passes(&passes, &pipeline::is_pass).ok_or(NO_OPT.into()),
    }
}

/// A text without `RUN:` lines gets the one that it was shown through.
pub fn add_flags(test: &Test, line: &Line, flags: &[String]) -> Option<Fix> {
    let fix = line.run.add_flags(flags)?;
    let Some(passes) = &test.implied_passes else { return Some(fix) };
    let mut replacement = Script::new_run_line(passes);
    replacement.insert_str(fix.span.start as usize, &fix.replacement);
    Some(Fix { span: Span::at(0), replacement })
}

/// Each goes with the space before it. Comments, strings and names that say `optnone` stay.
fn remove_optnone(text: &str) -> Result<Vec<Fix>, String> {
    let removal = |word: Span| {
        let start = word.start as usize - usize::from(text[..word.start as usize].ends_with(' '));
        Fix { span: Span::new(start, word.end as usize), replacement: String::new() }
    };
    let fixes = Vec::from_iter(irpad_syntax::find_keyword(text.as_bytes(), "optnone").map(removal));
    if fixes.is_empty() {
        Err("The attribute optnone does not come from this text.".into())
    } else {
        Ok(fixes)
    }
}

/// `None` for a line that is blank, or that a directive matches already.
fn add_check(test: &Test, output_line: u32) -> Result<Option<Fix>, String> {
    let run =
        test.selected_line().focus().ok_or("This RUN line has no FileCheck. End it with | FileCheck %s.")?;
    let excerpt = run.excerpt.ok_or("This RUN line reads its directives from another file.")?;
    let output = test.output().filter(|_| run.had_input).ok_or("There is no current output to check.")?;
    let output = str::from_utf8(output).or(Err("The output is not text."))?;
    let Some(line) = Places::new(output.as_bytes()).line_span(output_line) else { return Ok(None) };
    let mut matched = Vec::new();
    for directive in run.report.directives.iter().filter(|directive| directive.kind != Kind::Not) {
        let Some(span) = directive.span else { continue };
        matched
            .extend(directive.matches.iter().map(|&found| Matched { directive: excerpt.span(span), found }));
    }
    Ok(irpad_lit::add_check(test.text, own_prefix(test, run), &matched, output, line.start as usize))
}

/// The prefix that the fewest other runs share, so that a new check is least likely to break them.
fn own_prefix<'a>(test: &Test, run: &'a FileCheckRun) -> &'a str {
    let runs = || test.lines.iter().flat_map(|line| &line.filechecks);
    let users = |prefix: &&String| runs().filter(|other| other.prefixes.contains(prefix)).count();
    run.prefixes.iter().min_by_key(users).map_or("CHECK", String::as_str)
}
