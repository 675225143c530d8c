//! The edges out of a block, and when each is taken.

use irpad_ir::{BlockId, Module, Op, Value};
use rustc_hash::FxHashMap;

/// Each successor once, in the terminator's order, with a label that may be empty.
pub fn labelled(module: &Module, block: BlockId, name: &dyn Fn(Value) -> String) -> Vec<(BlockId, String)> {
    let Some(end) = module.terminator(block) else { return Vec::new() };
    let operands = module.operands(end);
    let label = |position: usize| match (&module[end].op, position) {
        (Op::Br, 0) if operands.len() > 1 => "true".into(),
        (Op::Br, 1) => "false".into(),
        (Op::Switch, 0) => "default".into(),
        (Op::Switch, _) => name(operands[2 * position]),
        (Op::Invoke(_), 0) => "normal".into(),
        (Op::Invoke(_) | Op::CleanupRet, _) => "unwind".into(),
        (Op::CallBr(_), 0) => "fallthrough".into(),
        (Op::CallBr(_), _) => "indirect".into(),
        _ => String::new(),
    };
    let (mut edges, mut known) = (Vec::<(BlockId, String)>::new(), FxHashMap::default());
    for (position, target) in module.successors(block).enumerate() {
        let (at, label) = (*known.entry(target).or_insert(edges.len()), label(position));
        match edges.get_mut(at) {
            None => edges.push((target, label)),
            Some((_, labels)) if *labels != label => labels.extend([", ", &label]),
            Some(_) => {}
        }
    }
    edges
}
