//! The queries that only the full engine answers. Code that is called from here alone is not in the first download.

use irpad_protocol::message::{Answer, Query, Request};
use irpad_tools::IrSettings;

use crate::test::Test;
use crate::{Missing, example, graph, lesson, matches, meaning, opt, origins, rewrite, sharing};

pub fn answer(Request { work, query }: &Request, settings: &IrSettings) -> Result<Answer, Missing> {
    Ok(match query {
        Query::UpdateChecks => Answer::Rewritten(rewrite::update_checks(&Test::run(work, settings)?)),
        Query::Editing(question) => {
            let runs = match irpad_language::json::needs_matches(question) {
                true => matches::matches(&Test::run(work, settings)?),
                false => Vec::new(),
            };
            let answer = irpad_language::json::answer(question, &work.text, &runs, &settings.catalog);
            Answer::Json(answer.map_err(|missing| Missing::Table(missing.0))?)
        }
        Query::Lanes => Answer::Lanes(meaning::lanes(&Test::run(work, settings)?, work).map(Box::new)),
        Query::Refinement => Answer::Refinement(meaning::refinement(&Test::run(work, settings)?, work)),
        Query::Graph(question) => graph::answer(&Test::run(work, settings)?, work, question)?,
        Query::Origins(question) => origins::answer(&Test::run(work, settings)?, question)?,
        Query::Example(pass) => Answer::Link(example::link(pass)),
        Query::Lesson(question) => Answer::Json(lesson::answer(work, question, settings)?),
        Query::Sharing { only } => {
            Answer::Sharing(Box::new(sharing::sharing(work, only.as_deref(), settings)?))
        }
        Query::Link => Answer::Link(work.to_fragment().map_err(|error| error.to_string())),
        Query::Passes => Answer::Passes(opt::passes()),
        Query::Rewrite(wanted) => Answer::Rewritten(rewrite::rewrite(&Test::run(work, settings)?, wanted)),
        Query::Report => unreachable!("every engine answers this"),
    })
}
