//! Graphs of functions, and what is divergent in them. `www/src/graph/records.ts` describes the same JSON.

mod divergence;
mod drawing;
mod edges;
mod masks;
mod pane;

use irpad_ir::GlobalId;
use irpad_protocol::message::Answer;
use irpad_protocol::permalink::Work;
use serde::{Deserialize, Serialize};

use self::drawing::{Drawing, Kind};
use self::masks::Masks;
use self::pane::{Pane, Panes};
use crate::Missing;
use crate::test::Test;

#[derive(Deserialize)]
#[serde(tag = "want", rename_all = "kebab-case")]
enum Question {
    Graphs { kind: Kind, function: Option<String> },
    Divergence,
}

#[derive(Serialize)]
struct Graphs {
    functions: Vec<Function>,
    /// The one that is drawn.
    function: String,
    /// Before and After. An error says why there is no drawing.
    drawings: [Result<Drawing, String>; 2],
}

#[derive(Serialize)]
struct Function {
    name: String,
    /// Its first and last line in each pane.
    lines: [Option<[u32; 2]>; 2],
}

pub fn answer(test: &Test, work: &Work, question: &str) -> Result<Answer, Missing> {
    let panes = Panes::of(test, work)?;
    let json = serde_json::from_str(question).and_then(|question| match question {
        Question::Graphs { kind, function } => {
            serde_json::to_string(&panes.and_then(|panes| graphs(test, &panes, kind, function)))
        }
        Question::Divergence => serde_json::to_string(&panes.map(|panes| {
            [Some(&panes.before), panes.after.as_ref().ok()].map(|pane| pane.and_then(divergence::marks))
        })),
    });
    Ok(json.map_or_else(|error| Answer::Failed(error.to_string()), Answer::Json))
}

fn graphs(test: &Test, panes: &Panes, kind: Kind, wanted: Option<String>) -> Result<Graphs, String> {
    let before = &panes.before;
    let defined: Vec<_> = before.side.functions().collect();
    let named = defined.iter().find(|(_, name)| Some(name) == wanted.as_ref());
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
            Drawing::new(before, *function, kind, masks),
            in_after(name).and_then(|(after, function)| Drawing::new(after, function, kind, Masks::default)),
        ],
    })
}
