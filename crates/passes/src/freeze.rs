//! For lowerings that read an operand more than once.

use irpad_ir::{Builder, Flags, Op, Value};

use crate::facts::poison::{Flaw, is_never};

/// A value that is not poison and, unlike `undef`, reads the same at each use: `value` itself, if it is known to be one.
pub(crate) fn freeze(b: &mut Builder, value: Value) -> Value {
    if [Flaw::Poison, Flaw::Undef].into_iter().all(|flaw| is_never(flaw, b, value, None)) {
        return value;
    }
    b.rule = "one value for all uses, even of undef";
    b.insert(Op::Freeze, Flags::empty(), b.type_of(value), &[value]).into()
}
