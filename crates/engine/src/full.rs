//! The queries that only the full engine answers. Code that is called from here alone is not in the first download.

use std::rc::Rc;

use irpad_protocol::MAX_TEXT_BYTES;
use irpad_protocol::editing::Consultation;
use irpad_protocol::meaning::Refinement;
use irpad_protocol::message::{Answer, Query, Request};
use irpad_protocol::reading::Style;
use irpad_protocol::toolchain::Toolchain;
use irpad_tools::IrSettings;

use crate::jobs::Jobs;
use crate::memory::Memory;
use crate::{
    Missing, comparison, example, graph, help, lesson, meaning, opt, origins, outline, printout, recognition,
    recordings, reduction, rewrite, sharing, view,
};

pub fn answer(request: &Request, memory: &mut Memory, settings: &IrSettings) -> Result<Answer, Missing> {
    let Request { work, query, tooling } = request;
    if work.is_printout
        && let Some(answer) = printout::answer(request, memory, settings)?
    {
        return Ok(answer);
    }
    let jobs = || Jobs::new(&tooling.toolchain, &tooling.results, settings);
    Ok(match query {
        Query::Report => Answer::Report(memory.report(work)?),
        Query::Recognised(None) => Answer::Recognised(recognition::of_text(&work.text, settings)),
        Query::Recognised(Some(file)) => recognition::of_file(file, &jobs(), settings),
        Query::Extract(_) => Answer::Extract(Err("This text is no longer a log or a dump.".into())),
        Query::Reduce(None) => reduction::start(&memory.test(work)?, work, &jobs())?,
        Query::Reduce(Some(so_far)) => reduction::go_on(so_far, &jobs(), settings)?,
        Query::Outline => Answer::Outline(outline::definitions(memory, work)?.into()),
        &Query::Hidden { bytes } => {
            let texts = [work.text.get(..bytes), work.after.as_deref()].map(Option::unwrap_or_default);
            Answer::Hidden(Rc::new(
                texts.map(|text| origins::plain(text, Style { diff: false, terse: true })),
            ))
        }
        Query::Rewrite(wanted) => {
            let (test, jobs) = (memory.test(work)?, jobs());
            let rewritten = rewrite::rewrite(&test, wanted, &jobs);
            jobs.wants(&test).unwrap_or(Answer::Rewrite(rewritten))
        }
        Query::Help { consultation: Consultation { question, .. }, text } => {
            let test =
                (text.is_none() && help::needs_run(question)).then(|| memory.test(work)).transpose()?;
            let text = text.as_ref().unwrap_or(&work.text);
            Answer::Help(help::help(question, text, test.as_ref(), &settings.catalog)?)
        }
        Query::After(style) => Answer::After(origins::after(memory, work, *style)?.map(Rc::new)),
        Query::Variables => Answer::Variables(view::variables(&memory.test(work)?).into()),
        Query::Comparison => match &tooling.other {
            Some(other) => {
                let (test, jobs) = (memory.test(work)?, Jobs::new(other, &tooling.results, settings));
                let comparison = comparison::comparison(&test, work, settings, &jobs)?;
                jobs.wants(&test).unwrap_or_else(|| Answer::Comparison(Rc::new(comparison)))
            }
            None => Answer::Failed("there is no toolchain to compare with".into()),
        },
        Query::Steps { index, terse } => {
            let ((test, derived), jobs) = (memory.open(work)?, jobs());
            let steps = origins::steps(&test, &derived.history, &jobs, *index, *terse);
            jobs.wants(&test).unwrap_or_else(|| Answer::Steps(steps.map(Rc::new)))
        }
        Query::Divergence => Answer::Divergence(match memory.sides(work)? {
            (test, Ok(sides)) => Some(Rc::new(graph::divergence(&test, sides, work)?)),
            (_, Err(_)) => None,
        }),
        Query::Graphs { kind, function } => Answer::Graphs(match memory.sides(work)? {
            (test, Ok(sides)) => graph::graphs(&test, sides, work, *kind, function.as_deref())?.map(Rc::new),
            (_, Err(reason)) => Err(reason),
        }),
        Query::Layouts(_) => Answer::Failed("an engine lays out no graph".into()),
        Query::Job(_) => Answer::Failed("an engine runs no job".into()),
        Query::Lanes => {
            let (_, sides) = memory.sides(work)?;
            Answer::Lanes(sides.and_then(|sides| meaning::lanes(sides, work)).map(Rc::new))
        }
        Query::SetCell(edit) => {
            let (_, sides) = memory.sides(work)?;
            Answer::SetCell(sides.and_then(|sides| meaning::set_cell(&sides.before, work, edit)))
        }
        Query::Refinement => {
            let (_, sides) = memory.sides(work)?;
            let solver = tooling.has_solver.then(jobs);
            let refinement = sides.and_then(|sides| meaning::refinement(sides, solver.as_deref()));
            Answer::Refinement(Rc::new(refinement.unwrap_or_else(Refinement::unknown)))
        }
        Query::Lesson { is_review, start } => {
            let jobs = jobs();
            let report = lesson::report(work, *is_review, start.as_deref(), settings, &jobs)?;
            let wants = if jobs.is_waiting() { jobs.wants(&memory.test(work)?) } else { None };
            wants.unwrap_or_else(|| Answer::Lesson(Rc::new(report)))
        }
        Query::Session { .. } | Query::ReadFile(_) | Query::WriteFile(_) | Query::ExplorerTools => {
            Answer::Failed("an engine asks no server".into())
        }
        Query::Course => Answer::Course(lesson::course::chapters()),
        Query::Passes => Answer::Passes(opt::passes()),
        Query::Example(wanted) => {
            example::work(wanted).map_or_else(Answer::Failed, |work| Answer::Example(Box::new(work)))
        }
        Query::Link => {
            let has_results = tooling.toolchain != Toolchain::BuiltIn
                && !work.is_printout
                && work.text.len() <= MAX_TEXT_BYTES;
            let recorded =
                has_results.then(|| Ok(recordings::with_results(work, &memory.test(work)?))).transpose()?;
            Answer::Link(recorded.as_ref().unwrap_or(work).to_fragment().map_err(|error| error.to_string()))
        }
        Query::Sharing { only } => {
            let (test, jobs) = (memory.test(work)?, jobs());
            let sharing = sharing::sharing(&test, work, only.as_deref(), &jobs)?;
            jobs.wants(&test).unwrap_or_else(|| Answer::Sharing(Rc::new(sharing)))
        }
        Query::Fingerprints(_) => unreachable!("every engine answers this"),
    })
}
