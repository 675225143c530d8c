//! A work whose text is a log or a dump. A dump's selected step is a work of its own to Graph, Lanes and the badge.

use std::rc::Rc;

use irpad_protocol::meaning::{Finding, Refinement};
use irpad_protocol::message::{Answer, Query, Request};
use irpad_protocol::pasted;
use irpad_protocol::permalink::Work;
use irpad_protocol::reading::Style;
use irpad_protocol::report::Report;
use irpad_protocol::sharing::Sharing;
use irpad_protocol::toolchain::{Toolchain, Tooling};
use irpad_readers::Printout;
use irpad_readers::dump::{Dump, Modules};
use irpad_tools::IrSettings;

use crate::memory::Memory;
use crate::{Missing, full, origins};

const INCOMPLETE: &str = "The dump lacks declarations, attributes or metadata that the pass could rely on. \
    Make it with -print-before-all -print-after-all -print-module-scope.";

/// `None` if the text has been edited into something else, or the query is not about it.
pub fn answer(
    request: &Request,
    memory: &mut Memory,
    settings: &IrSettings,
) -> Result<Option<Answer>, Missing> {
    use Query::*;
    let Request { work, query, .. } = request;
    let is_about_step = matches!(query, Graphs { .. } | Lanes | SetCell(_) | Refinement);
    if !is_about_step && !matches!(query, Report | Steps { .. } | Extract(_) | Sharing { .. }) {
        return Ok(None);
    }
    let text = irpad_readers::clean(&work.text);
    let Some(printout) = Printout::read(&text) else { return Ok(None) };
    let selected = work.view.step.unwrap_or(0) as usize;
    Ok(Some(match (query, &printout) {
        (Report, _) => Answer::Report(Rc::new(report(&printout))),
        (Sharing { .. }, _) => Answer::Sharing(Rc::new(sharing())),
        (Extract(test), Printout::Log(log)) => {
            Answer::Extract(log.with_test(Some(selected), test).map(Box::new))
        }
        (Extract(_), Printout::Dump(dump)) => {
            Answer::Extract(dump.test_of(selected.wrapping_sub(1)).map(|test| Box::new(Work::new(test))))
        }
        (&Steps { index, terse }, Printout::Dump(dump)) => {
            Answer::Steps(Ok(Rc::new(origins::steps_of_dump(dump, index, Style { diff: true, terse }))))
        }
        (_, Printout::Dump(dump)) => of_step(dump, selected, request, memory, settings)?,
        (_, Printout::Log(_)) => refusal(query, "A log has no IR.".into()),
    }))
}

fn report(printout: &Printout) -> Report {
    let (summary, failures) = match printout {
        Printout::Log(log) => (format!("Log: {}", log.summary()), Some(log.failures().cloned().collect())),
        Printout::Dump(dump) => (format!("Dump: {}", dump.length()), None),
    };
    Report { printout: Some(pasted::Printout { summary, failures }), ..Report::default() }
}

fn sharing() -> Sharing {
    Sharing { functions: Vec::new(), excerpt: None, reproduction: Err("this is not a test".into()) }
}

fn of_step(
    dump: &Dump,
    selected: usize,
    Request { work, query, tooling }: &Request,
    memory: &mut Memory,
    settings: &IrSettings,
) -> Result<Answer, Missing> {
    let step = dump.steps.get(selected.wrapping_sub(1)).ok_or("Select a pass.".to_owned());
    let Modules { before, after, are_whole } = match step.and_then(|step| step.modules()) {
        Ok(modules) => modules,
        Err(reason) => return Ok(refusal(query, reason)),
    };
    let lacking = [&before, &after].iter().position(|side| side.is_empty());
    let lack =
        |side: usize| format!("The dump does not have the IR {} this pass.", ["before", "after"][side]);
    let (text, after) = match lacking {
        None => (before, after),
        Some(_) if matches!(query, Query::Graphs { .. }) => (before.clone() + &after, before + &after),
        Some(side) => return Ok(refusal(query, lack(side))),
    };
    let work = Work {
        after: Some(after),
        passes: Some("verify".into()),
        lanes: work.lanes.clone(),
        ..Work::new(text)
    };
    let tooling = Tooling { toolchain: Toolchain::BuiltIn, ..tooling.clone() };
    memory.set_tooling(&tooling);
    let mut answer = full::answer(&Request { work, query: query.clone(), tooling }, memory, settings)?;
    match (&mut answer, lacking) {
        (Answer::Graphs(Ok(graphs)), Some(side)) => Rc::make_mut(graphs).drawings[side] = Err(lack(side)),
        (Answer::Refinement(refinement), _) if !are_whole => doubt(Rc::make_mut(refinement)),
        _ => {}
    }
    Ok(answer)
}

/// With promises missing, neither a proof nor a counterexample holds for the module that the pass saw.
fn doubt(refinement: &mut Refinement) {
    let (finding, summary) = match refinement.finding {
        Finding::Proved | Finding::NoCounterexample => {
            (Finding::NoCounterexample, "no counterexample in what the dump has")
        }
        Finding::Unknown | Finding::Refuted => (Finding::Unknown, "could not tell"),
    };
    *refinement = Refinement { finding, summary: summary.into(), ..Refinement::unknown(INCOMPLETE.into()) };
}

fn refusal(query: &Query, reason: String) -> Answer {
    match query {
        Query::Steps { .. } => Answer::Steps(Err(reason)),
        Query::Graphs { .. } => Answer::Graphs(Err(reason)),
        Query::Lanes => Answer::Lanes(Err(reason)),
        Query::SetCell(_) => Answer::SetCell(Err(reason)),
        _ => Answer::Refinement(Rc::new(Refinement::unknown(reason))),
    }
}
