//! Divergence in words, for marking values and branches in a text.

use irpad_ir::{InstId, Module, Value};
use irpad_syntax::Excerpts;

use super::{Cause, Uniformity};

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

/// All that is divergent on the module's target, in the order of the text. The module must be valid.
pub fn divergent_values(module: &Module) -> Vec<Divergent> {
    let (mut all, mut excerpts) = (Vec::new(), None);
    for function in module.definitions() {
        let uniformity = Uniformity::new(module, function);
        if uniformity.is_all_uniform() {
            continue;
        }
        let text = excerpts.get_or_insert_with(|| Excerpts::new(module));
        text.enter(function);
        let is_branch = |inst: InstId| {
            let block = module[inst].block().filter(|_| module[inst].op.is_terminator());
            block.is_some_and(|block| module.successors(block).nth(1).is_some())
        };
        let insts = module.function_insts(function);
        let shown = insts.filter(|&inst| module[inst].ty != irpad_ir::TypeId::VOID || is_branch(inst));
        let arguments = module.function(function).arguments.iter().map(|&argument| Value::from(argument));
        for value in arguments.chain(shown.map(Value::from)) {
            if let Some(&cause) = uniformity.causes.get(&value) {
                let (reason, cause) = describe(module, text, cause);
                all.push(Divergent {
                    value,
                    is_branch: value.as_inst().is_some_and(is_branch),
                    reason,
                    cause,
                });
            }
        }
    }
    all
}

fn describe(module: &Module, text: &mut Excerpts, cause: Cause) -> (String, Option<Value>) {
    let (branch, effect) = match cause {
        Cause::Source(reason) => return (reason.into(), None),
        Cause::Operand(operand) => return (format!("it uses {}", text.name(operand)), Some(operand)),
        Cause::Join(branch) => (branch, "sends threads here along different paths".into()),
        Cause::Irreducible(branch) => {
            (branch, "lets threads enter an irreducible cycle at different blocks".into())
        }
        Cause::Temporal { value, branch } => {
            let value = text.name(value.into());
            (
                branch,
                format!("lets threads leave the loop in different iterations, each with its own {value}"),
            )
        }
    };
    let block = module[branch].block().map(|block| text.name(block.into())).unwrap_or_default();
    (format!("the divergent branch in {block} {effect}"), Some(branch.into()))
}
