//! Changes to the test that the page asks for. Each gives edits, or a sentence on why it cannot.

use std::rc::Rc;

use irpad_filecheck::Kind;
use irpad_lit::{self as lit, Matched, Memory, Script};
use irpad_protocol::message::{Rewrite, Rewritten};
use irpad_source::{Fix, Span};

use crate::diff;
use crate::jobs::Jobs;
use crate::line::FileCheckRun;
use crate::places::Places;
use crate::test::Test;

pub fn rewrite(test: &Test, wanted: &Rewrite, jobs: &Rc<Jobs>) -> Result<Rewritten, String> {
    let fixes = match wanted {
        Rewrite::SetPasses(passes) => vec![set_passes(test, passes.trim())?],
        Rewrite::AddFlags(flags) => vec![add_flags(test, flags)?],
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
    let runnable = test.implied_passes.as_deref().map(Script::new_run_line).unwrap_or_default() + test.text;
    let mut memory = Memory::new(&runnable, test.settings);
    // Where irpad and the recordings were enough for the report, they are for this.
    if !test.ledger.used.is_empty() {
        memory = memory.with(jobs.clone());
    }
    let updated = lit::update_checks(&runnable, Memory::paths(), &mut memory, &test.recordings)?;
    if let Some(reason) = &jobs.ledger().estimate {
        return Err(refusal(reason));
    } else if jobs.is_waiting() {
        return Err("the RUN lines have not finished.".into());
    }
    let edits = diff::edits(test.text, &updated.text).iter().map(|fix| test.places.edit(fix)).collect();
    Ok(Rewritten { edits, warnings: updated.warnings })
}

fn set_passes(test: &Test, passes: &str) -> Result<Fix, String> {
    match test.implied_passes {
        Some(_) => Ok(Fix { span: Span::at(0), replacement: Script::new_run_line(passes) }),
        None => test
            .selected_line()
            .run
            .set_passes(passes)
            .ok_or("The selected RUN line does not run opt.".into()),
    }
}

/// Writes the flags after `-passes=`, which is a place that is known to be among `opt`'s arguments.
fn add_flags(test: &Test, flags: &[String]) -> Result<Fix, String> {
    let mut fix = set_passes(test, &test.selected_line().run.passes().unwrap_or_default())?;
    let end = fix.replacement.find(" < %s").unwrap_or(fix.replacement.len());
    fix.replacement.insert_str(end, &format!(" {}", flags.join(" ")));
    Ok(fix)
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
