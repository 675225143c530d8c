//! `instnamer`: names what has only a number, so that lines can be added and removed by hand.

use irpad_ir::{Module, TypeId, Value};

use crate::Context;

pub(crate) fn name_values(module: &mut Module, context: &mut Context) {
    context.analyses.preserve();
    for function in context.functions_to_optimize(module) {
        let body = module.function(function);
        let mut values: Vec<(Value, _)> =
            body.arguments.iter().map(|&argument| (argument.into(), "arg")).collect();
        for &block in &body.blocks {
            values.push((block.into(), "bb"));
            let results = module.block_insts(block).filter(|&inst| module[inst].ty != TypeId::VOID);
            values.extend(results.map(|inst| (inst.into(), "i")));
        }
        for (value, name) in values {
            if module.name(value).is_none() {
                module.set_name(value, name);
            }
        }
    }
}
