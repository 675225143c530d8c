//! A `DIExpression` as a list of operations.

use super::vocabulary::OPERATIONS;
use super::{Field, Node};

#[derive(Clone, Copy, Debug)]
pub struct Operation<'a> {
    /// Without `DW_OP_`.
    pub name: &'static str,
    pub arguments: &'a [Field],
}

impl Node {
    /// Absent if LLVM holds the expression invalid.
    pub fn operations(&self) -> Option<Vec<Operation<'_>>> {
        let mut operations = Vec::new();
        let mut rest = self.operands();
        while let Some((code, after)) = rest.split_first() {
            let name = OPERATIONS.word(code.as_int()?)?;
            let arguments;
            (arguments, rest) = after.split_at_checked(argument_count(name))?;
            operations.push(Operation { name, arguments });
        }
        is_valid(&operations).then_some(operations)
    }
}

fn argument_count(name: &str) -> usize {
    match name {
        "LLVM_convert" | "LLVM_fragment" | "LLVM_extract_bits_sext" | "LLVM_extract_bits_zext" | "bregx" => 2,
        "constu" | "consts" | "deref_size" | "plus_uconst" | "regx" => 1,
        "LLVM_tag_offset" | "LLVM_entry_value" | "LLVM_arg" => 1,
        _ => name.starts_with("breg").into(),
    }
}

/// Operations that may stand anywhere, besides those with arguments.
const PLAIN: &[&str] = &[
    "abs", "and", "deref", "div", "dup", "eq", "ge", "gt", "le", "lit0", "lt", "minus", "mod", "mul", "ne",
    "neg", "not", "or", "over", "plus", "rot", "shl", "shr", "shra", "xderef", "xor",
];

fn is_valid(operations: &[Operation]) -> bool {
    for (index, operation) in operations.iter().enumerate() {
        let next = operations.get(index + 1);
        let register = operation.name.trim_start_matches('b').strip_prefix("reg");
        let valid = match operation.name {
            // LLVM looks no further than a numbered register or an entry value.
            _ if register.is_some_and(|number| number.parse::<u8>().is_ok()) => return true,
            "LLVM_entry_value" => {
                let is_first_argument =
                    |op: &Operation| op.name == "LLVM_arg" && op.arguments == [Field::Int(0)];
                let leads = index == usize::from(is_first_argument(&operations[0]));
                return leads && operation.arguments == [Field::Int(1)];
            }
            "LLVM_fragment" => next.is_none(),
            "stack_value" => next.is_none_or(|next| next.name == "LLVM_fragment"),
            "swap" => operations.len() > 1,
            "LLVM_implicit_pointer" | "push_object_address" => true,
            name => !operation.arguments.is_empty() || PLAIN.contains(&name),
        };
        if !valid {
            return false;
        }
    }
    true
}
