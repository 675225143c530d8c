//! A `DIExpression` in a form that is easy to edit.

use irpad_ir::metadata::vocabulary::OPERATIONS;
use irpad_ir::metadata::{Field, Node, NodeKind};
use irpad_ir::{MetadataId, Module};
use irpad_source::Span;
use smallvec::SmallVec;

/// An operation's name without `DW_OP_`, and its arguments.
pub(crate) type Step = (&'static str, SmallVec<[u64; 2]>);

pub(crate) fn step(name: &'static str, arguments: &[u64]) -> Step {
    (name, arguments.into())
}

/// Absent for an invalid expression.
pub(crate) fn read(module: &Module, expression: MetadataId) -> Option<Vec<Step>> {
    let operations = module.metadata.node(expression)?.operations()?;
    let numbers = |fields: &[Field]| fields.iter().filter_map(|field| field.as_int()).collect();
    Some(operations.iter().map(|operation| (operation.name, numbers(operation.arguments))).collect())
}

pub(crate) fn write(module: &mut Module, steps: &[Step]) -> MetadataId {
    let code =
        |name| OPERATIONS.words.iter().find(|row| row.0 == name).expect("an operation's name").1.into();
    let numbers =
        steps.iter().flat_map(|(name, arguments)| [code(*name)].into_iter().chain(arguments.clone()));
    let node =
        Node { kind: NodeKind::Expression, distinct: false, fields: numbers.map(Field::Int).collect() };
    module.metadata.add_node(node, Span::default())
}

/// How many values it names with `DW_OP_LLVM_arg`. With none, it starts from its one value.
pub(super) fn argument_count(steps: &[Step]) -> u64 {
    steps.iter().filter(|step| step.0 == "LLVM_arg").map(|step| step.1[0] + 1).max().unwrap_or(0)
}

/// Applies `inserted` to one of its values. With `is_value` the result is marked as computed, and so has no address.
pub(super) fn apply_to_argument(
    steps: &[Step],
    argument: u64,
    inserted: &[Step],
    is_value: bool,
) -> Vec<Step> {
    let is_list = argument_count(steps) > 0;
    let mut result = if is_list { Vec::new() } else { inserted.to_vec() };
    for old in steps {
        result.push(old.clone());
        if *old == step("LLVM_arg", &[argument]) {
            result.extend_from_slice(inserted);
        }
    }
    if is_value && (is_list || !inserted.is_empty()) && result.iter().all(|step| step.0 != "stack_value") {
        let end = result.iter().position(|step| step.0 == "LLVM_fragment").unwrap_or(result.len());
        result.insert(end, step("stack_value", &[]));
    }
    result
}

/// Does the arithmetic on constants that LLVM does.
pub(super) fn fold(steps: Vec<Step>) -> Vec<Step> {
    let mut folded = Vec::new();
    for old in steps {
        match old.0 {
            "lit0" => folded.push(step("constu", &[0])),
            "plus_uconst" => folded.extend([("constu", old.1), step("plus", &[])]),
            _ => folded.push(old),
        }
        while let Some((length, replacement)) = fold_end(&folded) {
            folded.splice(folded.len() - length.., replacement);
        }
    }
    let mut short = Vec::<Step>::new();
    for next in folded {
        match short.last_mut() {
            Some(last @ ("constu", _)) if next.0 == "plus" => last.0 = "plus_uconst",
            _ => short.push(if next == step("constu", &[0]) { step("lit0", &[]) } else { next }),
        }
    }
    short
}

/// How many steps at the end can be replaced, and by what.
fn fold_end(steps: &[Step]) -> Option<(usize, Vec<Step>)> {
    let merged = |op, first: &[u64], second: &[u64], kept: &[Step]| {
        Some([&[step("constu", &[compute(op, first[0], second[0])?])], kept].concat())
    };
    match steps {
        [.., ("constu", zero), ("plus" | "minus" | "shl" | "shr", _)] if zero[0] == 0 => {
            Some((2, Vec::new()))
        }
        [.., ("constu", one), ("mul" | "div", _)] if one[0] == 1 => Some((2, Vec::new())),
        [.., ("constu", a), ("constu", b), (op, _)] => Some((3, merged(op, a, b, &[])?)),
        [.., ("constu", a), first, ("constu", b), last @ (op @ ("plus" | "mul"), _)] if first == last => {
            Some((4, merged(op, a, b, std::slice::from_ref(first))?))
        }
        [
            ..,
            ("constu", a),
            first,
            argument @ ("LLVM_arg", _),
            second,
            ("constu", b),
            last @ (op @ ("plus" | "mul"), _),
        ] if first == last && second == last => {
            Some((6, merged(op, a, b, &[first, argument, second].map(Step::clone))?))
        }
        _ => None,
    }
}

/// Absent where bits would be lost.
fn compute(op: &str, left: u64, right: u64) -> Option<u64> {
    match op {
        "plus" => left.checked_add(right),
        "minus" => left.checked_sub(right),
        "mul" => left.checked_mul(right),
        "div" => left.checked_div(right),
        "shl" => (right < 64 && right <= left.leading_zeros().into()).then(|| left << right),
        "shr" => (right < 64 && right <= left.trailing_zeros().into()).then(|| left >> right),
        _ => None,
    }
}
