//! The texts that the page can open: each pass's example, and the lessons.

use irpad_lit::Script;
use irpad_passes::Pass;
use irpad_protocol::graph::GraphKind;
use irpad_protocol::message::Example;
use irpad_protocol::permalink::{Viewpoint, Work};

use crate::lesson::course;

/// The error is a clause.
pub fn work(example: &Example) -> Result<Work, String> {
    match example {
        Example::Pass(name) => of_pass(name),
        Example::Lesson(title) => {
            course::work(title).ok_or_else(|| format!("the course has no lesson '{title}'"))
        }
        Example::Template => Ok(Work::new(course::TEMPLATE)),
    }
}

/// It opens on the first line that runs the pass, with the graph if there is one to see.
fn of_pass(name: &str) -> Result<Work, String> {
    let text = Pass::named(name).and_then(Pass::example).ok_or_else(|| format!("{name} has no example"))?;
    let runs_it = |passes: String| passes.split(',').any(|pass| pass == name);
    let run = Script::parse(text).runs.iter().position(|run| run.passes().is_some_and(runs_it));
    let has_branches = text.lines().any(|line| line.starts_with("  br ") || line.starts_with("  switch "));
    let tree = match name {
        "print<domtree>" => Some(GraphKind::Dominators.name().into()),
        "print<postdomtree>" => Some(GraphKind::PostDominators.name().into()),
        _ => None,
    };
    let view = Viewpoint { panel: has_branches.then(|| "graph".into()), graph: tree, ..Viewpoint::default() };
    Ok(Work { run: run.map(|run| run as u32), view, ..Work::new(text) })
}
