//! Whether a value is best shown as an unsigned number. IR's integers have no sign, so its operations tell.

use irpad_interp::Datum;
use irpad_ir::{BinaryOp, CastOp, InstId, Module, Op, Value};

/// How many instructions away an operation still counts.
const REACH: usize = 3;

const UNSIGNED: [&str; 12] =
    ["udiv", "urem", "lshr", "umax", "umin", "uadd", "usub", "umul", "ushl", "zext", "uitofp", "fptoui"];
const SIGNED: [&str; 12] =
    ["sdiv", "srem", "ashr", "smax", "smin", "sadd", "ssub", "smul", "sshl", "sext", "sitofp", "fptosi"];

/// The nearest operation that has a sign decides: the one that made the value, or one that uses it.
pub fn is_unsigned(module: &Module, value: Value) -> bool {
    let own = value.as_inst().and_then(|inst| sign_of(module, inst));
    own.or_else(|| of_users(module, value, REACH))
        .or_else(|| of_operands(module, value, REACH))
        .unwrap_or(false)
}

pub fn show(module: &Module, datum: &Datum, is_unsigned: bool) -> String {
    match datum {
        Datum::Int(int) if is_unsigned && int.bits() > 1 => int.unsigned().to_string(),
        _ => datum.show(module),
    }
}

/// `true` for unsigned.
fn sign_of(module: &Module, inst: InstId) -> Option<bool> {
    let name = match module[inst].op {
        Op::ICmp(predicate) => {
            let sign = predicate.keyword().as_bytes()[0];
            return b"us".contains(&sign).then_some(sign == b'u');
        }
        Op::Binary(op) => BinaryOp::keyword(op),
        Op::Cast(op) => CastOp::keyword(op),
        _ => module.called_intrinsic(inst)?.name(),
    };
    name.split('.').find_map(|word| {
        (UNSIGNED.contains(&word) || SIGNED.contains(&word)).then(|| UNSIGNED.contains(&word))
    })
}

fn of_users(module: &Module, value: Value, reach: usize) -> Option<bool> {
    let users = || module.uses(value).map(|at| at.user).take(8).filter(|_| reach > 0);
    let direct = users().find_map(|user| sign_of(module, user));
    direct.or_else(|| users().find_map(|user| of_users(module, user.into(), reach - 1)))
}

fn of_operands(module: &Module, value: Value, reach: usize) -> Option<bool> {
    let inst = value.as_inst().filter(|_| reach > 0)?;
    let is_data = |operand: &&Value| module.type_of(**operand) != irpad_ir::TypeId::I1;
    let mut operands =
        module.operands(inst).iter().filter(is_data).take(8).filter_map(|operand| operand.as_inst());
    operands.find_map(|operand| {
        sign_of(module, operand).or_else(|| of_operands(module, operand.into(), reach - 1))
    })
}
