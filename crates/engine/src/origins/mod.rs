//! What the passes did: After's changes, its links to Before, and the steps on the way.
//!
//! The selected line's passes run once more. Ids last from its first module to its last, so the printer's maps of any
//! two tell which lines are the same, and origins tell the rest.

mod compare;
mod history;
mod links;
mod listing;
mod reading;
mod reasons;
mod rules;
mod steps;
mod tokens;

use std::cell::OnceCell;

use irpad_lit::CommandResult;
use irpad_protocol::reading::{After, Style};
use irpad_syntax::print_with_map;
use irpad_tools::Replay;

use self::compare::Comparison;
pub use self::history::History;
use self::listing::Listing;
pub use self::steps::steps;
use crate::places::Excerpt;
use crate::test::Test;
use crate::{Missing, opt};

/// Absent if there is no output. `history` keeps that of the selected line.
pub fn after(test: &Test, history: &OnceCell<History>, style: Style) -> Result<Option<After>, Missing> {
    let Some(output) = test.output() else { return Ok(None) };
    let output = String::from_utf8_lossy(output);
    if let Some(after) = by_origins(test, history, &output, style) {
        return Ok(Some(after));
    }
    let reading = match test.untransformed()? {
        Some(old) => reading::compared(
            &Comparison::of_texts(&Listing::new(&old, &[]), &Listing::new(&output, &[])),
            style,
        ),
        None => reading::plain(&output, style),
    };
    Ok(Some(After { reading, links: None }))
}

/// Absent unless one `opt` read the test's own text, and printed just this.
fn by_origins(test: &Test, history: &OnceCell<History>, output: &str, style: Style) -> Option<After> {
    let line = test.selected_line();
    let is_recorded = line.focus().is_some_and(|run| line.slot(run).is_some());
    let (command, replay) =
        last_opt(test).filter(|(command, _)| !is_recorded && **command.output() == *output.as_bytes())?;
    let excerpt = excerpt(test, command)?;
    let history = history.get_or_init(|| History::of(replay));
    let [old, new] = [&*replay.input, &history.output].map(print_with_map);
    let (old_lines, new_lines) = (Listing::new(&old.text, &old.map), Listing::new(&new.text, &new.map));
    (new.text == output).then(|| {
        let comparison = Comparison::by_origins(&old_lines, &new_lines, &history.output);
        let links = links::links(&comparison, history, &|span| test.places.lines(excerpt.span(span)));
        After { reading: reading::compared(&comparison, style), links: Some(links) }
    })
}

/// The selected line's last `opt`, if that ran to its end.
fn last_opt<'a>(test: &'a Test) -> Option<(&'a CommandResult, &'a Replay)> {
    let command = test.selected_line().result.commands.iter().rfind(|command| command.program() == "opt")?;
    let record = opt::record(command).filter(|record| record.module.is_some())?;
    Some((command, record.replay.as_ref()?))
}

fn excerpt(test: &Test, command: &CommandResult) -> Option<Excerpt> {
    Excerpt::find(&command.input()?.bytes, test.text)
}
