//! What the passes did: After's changes, its links to Before, and the steps on the way.
//!
//! The selected line's `opt` runs once more. Ids last from its first module to its last, so the printer's maps of any
//! two tell which lines are the same, and origins tell the rest. The other side is `www/src/reading`.

mod compare;
mod history;
mod links;
mod listing;
mod reading;
mod reasons;
mod rules;
mod steps;
mod tokens;

use irpad_lit::CommandResult;
use irpad_protocol::message::Answer;
use irpad_syntax::print_with_map;
use irpad_tools::{Replay, Tool};
use serde::{Deserialize, Serialize};

use self::compare::Comparison;
use self::history::History;
use self::links::Links;
use self::listing::Listing;
use self::reading::{Reading, Style};
use crate::places::Excerpt;
use crate::test::Test;
use crate::{Missing, opt, view};

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Question {
    After(Style),
    Step { index: usize, terse: bool },
}

#[derive(Serialize)]
struct After {
    reading: Reading,
    links: Option<Links>,
}

pub fn answer(test: &Test, question: &str) -> Result<Answer, Missing> {
    let json = serde_json::from_str(question).map(|question| match question {
        Question::After(style) => after(test, style).map(|after| serde_json::to_string(&after)),
        Question::Step { index, terse } => Ok(serde_json::to_string(&steps::at(test, index, terse))),
    });
    Ok(match json {
        Ok(json) => Answer::Json(json?.expect("strings and numbers always serialise")),
        Err(error) => Answer::Failed(error.to_string()),
    })
}

/// Absent if there is no output.
fn after(test: &Test, style: Style) -> Result<Option<After>, Missing> {
    let Some(output) = view::output(test) else { return Ok(None) };
    let output = String::from_utf8_lossy(output);
    if let Some(after) = by_origins(test, &output, style) {
        return Ok(Some(after));
    }
    let reading = match opt::untransformed(test)? {
        Some(old) => {
            Reading::of(&Comparison::of_texts(&Listing::new(&old, &[]), &Listing::new(&output, &[])), style)
        }
        None => Reading::plain(&output, style),
    };
    Ok(Some(After { reading, links: None }))
}

/// Absent unless one `opt` read the test's own text, and printed just this.
fn by_origins(test: &Test, output: &str, style: Style) -> Option<After> {
    let line = test.selected_line();
    let is_recorded = line.focus().is_some_and(|run| line.slot(run).is_some());
    let command =
        last_opt(test).filter(|command| !is_recorded && **command.output() == *output.as_bytes())?;
    let excerpt = excerpt(test, command)?;
    let replay = replay(test, command)?;
    let history = History::of(&replay);
    let [old, new] = [&replay.input, &history.output].map(print_with_map);
    let (old_lines, new_lines) = (Listing::new(&old.text, &old.map), Listing::new(&new.text, &new.map));
    (new.text == output).then(|| {
        let comparison = Comparison::by_origins(&old_lines, &new_lines, &history.output);
        let links = Links::new(&comparison, &history, &|span| test.places.lines(excerpt.span(span)));
        After { reading: Reading::of(&comparison, style), links: Some(links) }
    })
}

/// The selected line's last `opt`, if that ran to its end.
fn last_opt<'a>(test: &'a Test) -> Option<&'a CommandResult> {
    let last = test.selected_line().result.commands.iter().rfind(|command| command.program() == "opt");
    last.filter(|command| opt::record(command).is_some_and(|record| record.module.is_some()))
}

fn excerpt(test: &Test, command: &CommandResult) -> Option<Excerpt> {
    Excerpt::find(&command.input()?.bytes, test.text)
}

fn replay(test: &Test, command: &CommandResult) -> Option<Replay> {
    Replay::new(Tool::called_by(&command.argv)?.1, &command.input()?.bytes, test.settings)
}
