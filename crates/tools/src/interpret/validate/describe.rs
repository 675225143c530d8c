//! A counterexample, as text.

use std::fmt::Write;

use irpad_interp::Outcome;
use irpad_interp::refine::{Counterexample, Side};
use irpad_ir::TypeId;
use irpad_source::LineIndex;

use super::sides::Loaded;

/// The inputs, as `irpad run` takes them, and what each side does with them.
pub fn describe(counterexample: &Counterexample, side: Side, before: &Loaded, after: &Loaded) -> String {
    let inputs = counterexample.inputs.show(side.module, side.function);
    let returns = side.module.types.signature(side.module[side.function].value_type).ret != TypeId::VOID;
    let mut text = format!("  inputs: {}\n", inputs.replace('\n', "; "));
    let memories = [&counterexample.before, &counterexample.after]
        .map(|outcome| outcome.buffers.iter().map(|buffer| buffer.show(side.module)).collect::<Vec<_>>());
    for (label, outcome, loaded, buffers) in [
        ("Before", &counterexample.before, before, &memories[0]),
        ("After", &counterexample.after, after, &memories[1]),
    ] {
        let mut parts = vec![ending(outcome, loaded, returns)];
        let differing =
            buffers.iter().enumerate().filter(|&(index, _)| memories[0].get(index) != memories[1].get(index));
        parts.extend(
            differing
                .filter(|_| counterexample.after.end.is_ok())
                .map(|(index, buffer)| format!("&{index} = {buffer}")),
        );
        _ = writeln!(text, "  {:7} {}", format!("{label}:"), parts.join("; "));
    }
    text
}

fn ending(outcome: &Outcome, loaded: &Loaded, returns: bool) -> String {
    match (&outcome.end, outcome.call_stack.first()) {
        (Ok(result), _) if returns => format!("returns {}", result.show(&loaded.module)),
        (Ok(_), _) => "returns".into(),
        (Err(stop), None) => stop.to_string(),
        (Err(stop), Some(&inst)) => {
            let line = LineIndex::new(&loaded.file.text).position(loaded.module.source_span(inst).start).line;
            format!("{}:{line}: {stop}", loaded.file.name)
        }
    }
}
