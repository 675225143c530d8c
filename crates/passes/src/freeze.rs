//! For lowerings that read an operand more than once.

use irpad_ir::{AttrKind, Builder, Constant, Flags, MdKind, Module, Op, Value};

use crate::facts::calls::value_attribute;

const MAX_DEPTH: u32 = 4;

/// A value that is not poison and, unlike `undef`, reads the same at each use: `value` itself, if it plainly is one.
pub(crate) fn freeze(b: &mut Builder, value: Value) -> Value {
    if is_defined(b, value, 0) {
        return value;
    }
    b.rule = "one value for all uses, even of undef";
    b.insert(Op::Freeze, Flags::empty(), b.type_of(value), &[value]).into()
}

fn is_defined(module: &Module, value: Value, depth: u32) -> bool {
    let all =
        |parts: &[Value]| depth < MAX_DEPTH && parts.iter().all(|&part| is_defined(module, part, depth + 1));
    let by_definition = match (value, module.constant(value)) {
        (_, Some(Constant::Int(_) | Constant::Zero)) => true,
        (_, Some(vector @ (Constant::Splat(_) | Constant::Aggregate(_)))) => all(vector.operands()),
        (Value::Inst(inst), _) => match module[inst].op {
            Op::Freeze => true,
            Op::ICmp(_) => module[inst].flags.is_empty() && all(module.operands(inst)),
            _ => module[inst].attachments.get(MdKind::NOUNDEF).is_some(),
        },
        _ => false,
    };
    by_definition || value_attribute(module, value, AttrKind::NoUndef).is_some()
}
