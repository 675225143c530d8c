//! The test that the picker opens for a pass.

use irpad_lit::Script;
use irpad_passes::Pass;
use irpad_protocol::permalink::{Viewpoint, Work};

/// The fragment of a link that opens on the first line that runs the pass, with the graph if there is one to see.
pub fn link(name: &str) -> Result<String, String> {
    let text = Pass::named(name).and_then(Pass::example).ok_or_else(|| format!("{name} has no example"))?;
    let runs_it = |passes: String| passes.split(',').any(|pass| pass == name);
    let run = Script::parse(text).runs.iter().position(|run| run.passes().is_some_and(runs_it));
    let has_branches = text.lines().any(|line| line.starts_with("  br ") || line.starts_with("  switch "));
    let tree = match name {
        "print<domtree>" => Some("dominators".into()),
        "print<postdomtree>" => Some("post-dominators".into()),
        _ => None,
    };
    let view = Viewpoint { panel: has_branches.then(|| "graph".into()), graph: tree, ..Viewpoint::default() };
    let work = Work { run: run.map(|run| run as u32), view, ..Work::new(text) };
    work.to_fragment().map_err(|error| error.to_string())
}
