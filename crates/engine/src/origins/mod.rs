//! What the passes did: After's changes, its links to Before, and the steps on the way.
//!
//! The selected line's `opt` runs once more. Ids last from its first module to its last, so the printer's maps of any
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

use irpad_lit::CommandResult;
use irpad_protocol::reading::{After, Style};
use irpad_syntax::print_with_map;
use irpad_tools::{Replay, Tool};

use self::compare::Comparison;
use self::history::History;
use self::listing::Listing;
pub use self::steps::steps;
use crate::places::Excerpt;
use crate::test::Test;
use crate::{Missing, opt, view};

/// Absent if there is no output.
pub fn after(test: &Test, style: Style) -> Result<Option<After>, Missing> {
    let Some(output) = view::output(test) else { return Ok(None) };
    let output = String::from_utf8_lossy(output);
    if let Some(after) = by_origins(test, &output, style) {
        return Ok(Some(after));
    }
    let reading = match opt::untransformed(test)? {
        Some(old) => reading::compared(
            &Comparison::of_texts(&Listing::new(&old, &[]), &Listing::new(&output, &[])),
            style,
        ),
        None => reading::plain(&output, style),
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
        let links = links::links(&comparison, &history, &|span| test.places.lines(excerpt.span(span)));
        After { reading: reading::compared(&comparison, style), links: Some(links) }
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
