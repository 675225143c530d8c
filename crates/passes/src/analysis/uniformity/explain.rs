//! Divergence in words, for marking values and branches in a text.

use irpad_ir::{GlobalId, InstId, Module, TypeId, Value};

use super::{Cause, Uniformity};
use crate::analysis::Analyses;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Divergent {
    /// An argument, an instruction with a result, or a terminator that chooses among edges.
    pub value: Value,
    pub is_branch: bool,
    /// A clause that can follow "divergent because".
    pub reason: String,
    /// The divergent operand or branch that it follows from. A source of divergence has none.
    pub cause: Option<Value>,
}

/// All that is divergent in a valid function, in the order of the text. `name` spells a value.
pub fn divergent_values(
    module: &Module,
    function: GlobalId,
    name: &dyn Fn(Value) -> String,
) -> Vec<Divergent> {
    let uniformity = Uniformity::new(module, function, &mut Analyses::default());
    let is_branch = |inst: InstId| {
        let block = module[inst].block().filter(|_| module[inst].op.is_terminator());
        block.is_some_and(|block| module.successors(block).nth(1).is_some())
    };
    let insts =
        module.function_insts(function).filter(|&inst| module[inst].ty != TypeId::VOID || is_branch(inst));
    let arguments = module.function(function).arguments.iter().map(|&argument| Value::from(argument));
    let explain = |value: Value| {
        let (reason, cause) = describe(module, name, *uniformity.causes.get(&value)?);
        Some(Divergent { value, is_branch: value.as_inst().is_some_and(is_branch), reason, cause })
    };
    arguments.chain(insts.map(Value::from)).filter_map(explain).collect()
}

fn describe(module: &Module, name: &dyn Fn(Value) -> String, cause: Cause) -> (String, Option<Value>) {
    let (branch, effect) = match cause {
        Cause::Source(reason) => return (format!("{reason} (a source of divergence)"), None),
        Cause::Operand(operand) => {
            return (format!("it uses the divergent {}", name(operand)), Some(operand));
        }
        Cause::Join(branch) => (branch, "sends threads here along different paths (sync dependence)".into()),
        Cause::Irreducible(branch) => {
            (branch, "lets threads enter an irreducible cycle at different blocks".into())
        }
        Cause::Temporal { value, branch } => {
            let own = format!("each with its own {} (temporal divergence)", name(value.into()));
            (branch, format!("lets threads leave the loop in different iterations, {own}"))
        }
    };
    let block = module[branch].block().map(|block| name(block.into())).unwrap_or_default();
    (format!("the divergent branch in {block} {effect}"), Some(branch.into()))
}
