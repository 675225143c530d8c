//! `expand-overflow`: the `*.with.overflow` intrinsics as plain arithmetic. No wider type is used, since a target
//! that lacks the intrinsics may lack that too.

use irpad_ir::BinaryOp::{Add, And, Or, SDiv, Sub, UDiv, Xor};
use irpad_ir::IntPredicate::{Eq, Ne, Slt, Ult};
use irpad_ir::{BinaryOp, Builder, InstId, Int, Module, Op, Value};

use crate::Context;
use crate::facts::calls::intrinsic_name;
use crate::freeze::freeze;

const RESULT: &str = "wrapped result";
const TEST: &str = "test for overflow";
const PAIR: &str = "result and flag as a pair";

pub(crate) fn expand_overflow(module: &mut Module, context: &mut Context) {
    for function in context.functions_to_optimize(module) {
        let calls = module.function_insts(function).filter_map(|inst| Some((inst, operation(module, inst)?)));
        for (call, (op, is_signed)) in Vec::from_iter(calls) {
            let callee = module.called_function(call);
            expand(&mut Builder::before(module, call, RESULT), op, is_signed);
            // A SPIR-V translator refuses even the declaration.
            if let Some(callee) = callee.filter(|&callee| !module.is_used(callee.into())) {
                module.erase_global(callee);
            }
        }
    }
    module.unique_metadata();
}

/// With whether it is signed.
fn operation(module: &Module, inst: InstId) -> Option<(BinaryOp, bool)> {
    let (sign, op) = intrinsic_name(module, inst).strip_suffix(".with.overflow")?.split_at_checked(1)?;
    matches!(module[inst].op, Op::Call(_)).then_some((BinaryOp::from_keyword(op)?, sign == "s"))
}

fn expand(b: &mut Builder, op: BinaryOp, is_signed: bool) {
    let call = b.anchor();
    let &[left, right] = b.call_args(call) else { return };
    // Most tests read an operand again, and all must see the value that gave the result.
    let [left, right] = [left, right].map(|operand| freeze(b, operand));
    b.rule = RESULT;
    let result = b.binary(op, left, right);
    b.rule = TEST;
    let overflow = match (op, is_signed) {
        (Add, false) => b.icmp(Ult, result, left),
        (Sub, false) => b.icmp(Ult, left, right),
        // The sum's sign differs from that of both operands.
        (Add, true) => differ_in_sign(b, [(result, left), (result, right)]),
        // The operands' signs differ, and the difference has that of the second.
        (Sub, true) => differ_in_sign(b, [(left, right), (result, left)]),
        (_, false) => unsigned_product_wraps(b, left, right, result),
        (_, true) => signed_product_wraps(b, left, right, result),
    };
    b.named(overflow, "overflow");
    replace_pair(b, [result, overflow]);
}

fn differ_in_sign(b: &mut Builder, pairs: [(Value, Value); 2]) -> Value {
    let [first, second] = pairs.map(|(one, other)| b.binary(Xor, one, other));
    let (both, ty) = (b.binary(And, first, second), b.type_of(first));
    let zero = b.zero(ty);
    b.icmp(Slt, both, zero)
}

/// Dividing the product by one factor gives the other, unless it wrapped.
fn unsigned_product_wraps(b: &mut Builder, left: Value, right: Value, product: Value) -> Value {
    let ty = b.type_of(left);
    let zero = b.zero(ty);
    let divides = b.icmp(Ne, left, zero);
    quotient_differs(b, UDiv, divides, [product, left, right])
}

/// The same, except for a factor of -1: dividing by it may trap, and only its product with the least value wraps.
fn signed_product_wraps(b: &mut Builder, left: Value, right: Value, product: Value) -> Value {
    let ty = b.type_of(left);
    let bits = b.types.primitive_bits(b.types.scalar(ty)) as u32;
    if bits == 1 {
        return product;
    }
    let (zero, minus_one, least) = (b.zero(ty), b.int(ty, -1), b.int_constant(Int::signed_min(bits)));
    let least = b.splat(ty, least);
    let (is_not_zero, is_not_minus_one) = (b.icmp(Ne, left, zero), b.icmp(Ne, left, minus_one));
    let divides = b.binary(And, is_not_zero, is_not_minus_one);
    let differs = quotient_differs(b, SDiv, divides, [product, left, right]);
    let (negates, is_least) = (b.icmp(Eq, left, minus_one), b.icmp(Eq, right, least));
    let negates_least = b.binary(And, negates, is_least);
    b.binary(Or, differs, negates_least)
}

/// Whether `divides` holds and `product / divisor` is not `expected`.
fn quotient_differs(
    b: &mut Builder,
    op: BinaryOp,
    divides: Value,
    [product, divisor, expected]: [Value; 3],
) -> Value {
    let ty = b.type_of(divisor);
    let one = b.int(ty, 1);
    let safe_divisor = b.select(divides, divisor, one);
    let quotient = b.binary(op, product, safe_divisor);
    let differs = b.icmp(Ne, quotient, expected);
    b.binary(And, divides, differs)
}

/// Users that take the pair apart get its members. It is built only for others.
fn replace_pair(b: &mut Builder, members: [Value; 2]) {
    let call = b.anchor();
    for user in Vec::from_iter(b.uses(call.into()).map(|found| found.user)) {
        let Op::ExtractValue(path) = &b[user].op else { continue };
        let member = members[path[0] as usize];
        if member.as_inst().is_some() && b.name(user.into()).is_some() {
            b.take_name(member, user.into());
        }
        b.replace_all_uses(user.into(), member);
        b.erase_inst(user);
    }
    b.rule = PAIR;
    let ty = b[call].ty;
    let mut pair = b.poison(ty);
    if b.is_used(call.into()) {
        pair = b.insert_value(pair, members[0], 0);
        pair = b.insert_value(pair, members[1], 1);
    }
    b.replace_anchor(pair);
}
