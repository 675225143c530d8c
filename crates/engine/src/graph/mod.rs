//! Graphs of functions, and what is divergent in them.

mod divergence;
mod drawing;
mod edges;
mod masks;
mod pane;

use std::rc::Rc;

use irpad_ir::GlobalId;
use irpad_protocol::graph::{Divergence, Function, GraphKind, Graphs};
use irpad_protocol::permalink::Work;

use self::drawing::draw;
use self::masks::Masks;
use self::pane::{Pane, Panes};
use crate::Missing;
use crate::meaning::Sides;
use crate::test::Test;

/// Of Before and After.
pub fn divergence(test: &Test, sides: &Sides, work: &Work) -> Result<[Option<Divergence>; 2], Missing> {
    let panes = Panes::of(test, sides, work)?;
    Ok([divergence::marks(&panes.before), panes.after.as_ref().ok().and_then(divergence::marks)])
}

/// The inner error says why there is nothing to draw.
pub fn graphs(
    test: &Test,
    sides: &Sides,
    work: &Work,
    kind: GraphKind,
    wanted: Option<&str>,
) -> Result<Result<Graphs, String>, Missing> {
    Ok(draw_both(test, &Panes::of(test, sides, work)?, kind, wanted))
}

fn draw_both(test: &Test, panes: &Panes, kind: GraphKind, wanted: Option<&str>) -> Result<Graphs, String> {
    let before = &panes.before;
    let defined: Vec<_> = before.side.functions().collect();
    let named = defined.iter().find(|(_, name)| Some(name.as_str()) == wanted);
    let branching =
        || defined.iter().find(|&&(function, _)| before.module().function(function).blocks.len() > 1);
    let (function, name) =
        named.or_else(branching).or(defined.first()).ok_or("There is no function with a body to draw.")?;

    let defined_after: rustc_hash::FxHashMap<String, GlobalId> =
        panes.after.iter().flat_map(|after| after.side.functions()).map(|(id, name)| (name, id)).collect();
    let in_after = |name: &String| -> Result<(&Pane, GlobalId), String> {
        let after = panes.after.as_ref().map_err(String::clone)?;
        Ok((after, *defined_after.get(name).ok_or_else(|| format!("After does not define @{name}."))?))
    };
    let list = |(function, name): &(GlobalId, String)| {
        let after = in_after(name).ok().and_then(|(after, function)| after.function_lines(function));
        Function { name: name.clone(), lines: [before.function_lines(*function), after] }
    };
    let masks = || Masks::of(test, before, *function);
    Ok(Graphs {
        functions: defined.iter().map(list).collect(),
        function: name.clone(),
        drawings: [
            draw(before, *function, kind, masks),
            in_after(name).and_then(|(after, function)| draw(after, function, kind, Masks::default)),
        ]
        .map(|drawing| drawing.map(Rc::new)),
    })
}
