//! What the passes did: After's changes, its links to Before, and the steps on the way.
//!
//! The selected line's passes run once more. Ids last from its first module to its last, so the printer's maps of any
//! two tell which lines are the same, and origins tell the rest. For IR that irpad's passes did not make, `structure`
//! stands in for the ids, and `dumped_steps` for the second run.

mod compare;
mod dumped_steps;
mod history;
mod links;
mod listing;
mod reading;
mod reasons;
mod rules;
mod steps;
mod structure;
mod tokens;

use std::cell::OnceCell;

use irpad_lit::CommandResult;
use irpad_protocol::permalink::Work;
use irpad_protocol::reading::{After, Style};
use irpad_syntax::print_with_map;
use irpad_tools::Replay;

use self::compare::Comparison;
pub use self::dumped_steps::steps_of_dump;
pub use self::history::History;
use self::listing::Listing;
pub use self::reading::{between, plain};
pub use self::steps::steps;
use crate::meaning::Side;
use crate::memory::Memory;
use crate::places::Excerpt;
use crate::test::Test;
use crate::{Missing, opt};

/// Absent if there is no output.
pub fn after(memory: &mut Memory, work: &Work, style: Style) -> Result<Option<After>, Missing> {
    let (test, derived) = memory.open(work)?;
    let Some(output) = test.output() else { return Ok(None) };
    let output = String::from_utf8_lossy(output).into_owned();
    if let Some(after) = by_origins(&test, &derived.history, &output, style) {
        return Ok(Some(after));
    }
    if opt::is_ir(output.as_bytes())
        && let (test, Ok(sides)) = memory.sides(work)?
    {
        return Ok(Some(match sides.is_before_read {
            true => by_structure(&test, &sides.before_on_target(&test)?, &output, style),
            false => After { reading: reading::plain(&output, style), links: None },
        }));
    }
    let reading = match memory.test(work)?.untransformed()? {
        Some(old) => reading::between(&old, &output, style),
        None => reading::plain(&output, style),
    };
    Ok(Some(After { reading, links: None }))
}

/// It has links if Before is the test or a part of it.
fn by_structure(test: &Test, before: &Side, output: &str, style: Style) -> After {
    let printed = print_with_map(&before.module);
    let (old, new) = (Listing::new(&printed.text, &[]), Listing::new(output, &[]));
    let partners = structure::partners(&old, &new);
    let comparison = Comparison::by_structure(&old, &new, &partners);
    let links = Excerpt::find(&before.text, test.text).map(|excerpt| {
        let input = (&*before.module, &Listing::new(&printed.text, &printed.map));
        links::by_structure(&comparison, &partners, input, &|span| test.places.lines(excerpt.span(span)))
    });
    After { reading: reading::compared(&comparison, style), links }
}

/// Absent unless one `opt` read the test's own text, and printed just this.
fn by_origins(test: &Test, history: &OnceCell<History>, output: &str, style: Style) -> Option<After> {
    let line = test.selected_line();
    let is_recorded = line.focus().is_some_and(|run| line.slot(run).is_some());
    let (command, replay) =
        last_opt(test).filter(|(command, _)| !is_recorded && **command.output() == *output.as_bytes())?;
    // By their origins no line of `@tgt` has changed, and it is `@src` that the reader compares it with.
    if replay.stages.iter().any(|stage| stage.pass.name == irpad_passes::SRC_TO_TGT) {
        return None;
    }
    let excerpt = excerpt(test, command)?;
    let history = history.get_or_init(|| History::of(replay));
    let [old, new] = [&*replay.input, &history.output].map(print_with_map);
    let (old_lines, new_lines) = (Listing::new(&old.text, &old.map), Listing::new(&new.text, &new.map));
    (new.text == output).then(|| {
        let comparison = Comparison::by_origins(&old_lines, &new_lines, &history.output);
        let links = links::by_origins(&comparison, history, &|span| test.places.lines(excerpt.span(span)));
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
