//! The queries that only the full engine answers. Code that is called from here alone is not in the first download.

use std::rc::Rc;

use irpad_protocol::message::{Answer, Query, Request};
use irpad_tools::IrSettings;

use crate::test::Test;
use crate::{Missing, example, graph, help, lesson, meaning, opt, origins, rewrite, sharing};

pub fn answer(Request { work, query }: &Request, settings: &IrSettings) -> Result<Answer, Missing> {
    let test = || Test::run(work, settings);
    Ok(match query {
        Query::Rewrite(wanted) => Answer::Rewrite(rewrite::rewrite(&test()?, wanted)),
        Query::Help { consultation, text } => {
            Answer::Help(help::help(&consultation.question, text.as_deref(), work, settings)?)
        }
        Query::After(style) => Answer::After(origins::after(&test()?, *style)?.map(Rc::new)),
        Query::Divergence => Answer::Divergence(graph::divergence(&test()?, work)?.map(Rc::new)),
        Query::Steps { index, terse } => Answer::Steps(origins::steps(&test()?, *index, *terse).map(Rc::new)),
        Query::Graphs { kind, function } => {
            Answer::Graphs(graph::graphs(&test()?, work, *kind, function.as_deref())?.map(Rc::new))
        }
        Query::Layouts(_) => Answer::Failed("an engine lays out no graph".into()),
        Query::Job(_) => Answer::Failed("an engine runs no job".into()),
        Query::Lanes => Answer::Lanes(meaning::lanes(&test()?, work).map(Rc::new)),
        Query::SetCell(edit) => Answer::SetCell(meaning::set_cell(&test()?, work, edit)),
        Query::Refinement => Answer::Refinement(Rc::new(meaning::refinement(&test()?, work))),
        Query::Lesson { is_review } => Answer::Lesson(Rc::new(lesson::report(work, *is_review, settings)?)),
        Query::Session { .. } | Query::ReadFile(_) | Query::WriteFile(_) | Query::ExplorerTools => {
            Answer::Failed("an engine asks no server".into())
        }
        Query::Course => Answer::Course(lesson::course::chapters()),
        Query::Passes => Answer::Passes(opt::passes()),
        Query::Example(wanted) => {
            example::work(wanted).map_or_else(Answer::Failed, |work| Answer::Example(Box::new(work)))
        }
        Query::Link => Answer::Link(work.to_fragment().map_err(|error| error.to_string())),
        Query::Sharing { only } => {
            Answer::Sharing(Rc::new(sharing::sharing(work, only.as_deref(), settings)?))
        }
        Query::Report | Query::Fingerprints(_) => unreachable!("every engine answers these"),
    })
}
