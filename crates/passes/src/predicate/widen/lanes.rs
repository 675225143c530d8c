//! One instruction of the loop, for all lanes at once.

use irpad_ir::intrinsics::Catalog;
use irpad_ir::{
    AttrKind, BinaryOp, Builder, Flags, FloatPredicate, InstId, Module, Op, TypeId, VP_INTRINSICS, Value,
    VpIntrinsic, VpOp,
};

use super::emit::Emitter;
use super::reduction::{Amount, Update};

const WIDENED: &str = "one lane for each iteration";
const REDUCED: &str = "enabled lanes join the running value";

fn row(wanted: impl Fn(VpOp) -> bool) -> Option<&'static VpIntrinsic> {
    VP_INTRINSICS.iter().find(|row| wanted(row.op))
}

/// The VP intrinsic that does the same to each lane.
pub(super) fn vp_form(module: &Module, inst: InstId) -> Option<&'static VpIntrinsic> {
    let op = match module[inst].op {
        Op::FNeg => VpOp::FNeg,
        Op::Binary(op) => VpOp::Binary(op),
        Op::Cast(op) => VpOp::Cast(op),
        Op::ICmp(_) if module.types.is_int(module.type_of(module.operands(inst)[0])) => VpOp::ICmp,
        Op::FCmp(predicate) if !matches!(predicate, FloatPredicate::False | FloatPredicate::True) => {
            VpOp::FCmp
        }
        Op::Select => VpOp::Select,
        Op::Call(_) => VpOp::Call(module.called_intrinsic(inst)?.name()),
        _ => return None,
    };
    row(|other| other == op)
}

impl Emitter<'_, '_> {
    /// Calls the VP intrinsic for `op` with these operands, then the mask and the EVL.
    pub fn vp(&mut self, op: VpOp, ty: TypeId, operands: &[Value], mask: Value) -> Value {
        let row = row(|other| other == op).expect("an operation with a VP form");
        let args = [operands, row.mask.map(|_| mask).as_slice(), &[self.evl]].concat();
        call(self.b, row.name, ty, &args)
    }

    pub fn widen_operation(&mut self, inst: InstId, mask: Value) -> Value {
        let (op, flags, ty) = (self.b[inst].op.clone(), self.b[inst].flags, self.b[inst].ty);
        let ty = self.b.types.vector(ty, self.lanes);
        let operands = if op.as_call().is_some() { self.b.call_args(inst) } else { self.b.operands(inst) };
        let mut args = operands.to_vec();
        for (position, arg) in args.iter_mut().enumerate() {
            let operand = *arg;
            let stays_scalar = match op {
                Op::GetElementPtr { .. } => self.plan.evolution.is_invariant(operand),
                _ => self.b.call_argument_has(inst, position, AttrKind::ImmArg),
            };
            *arg = if stays_scalar { self.scalar(operand) } else { self.vector(operand) };
        }
        (self.b.rule, self.b.source) = (WIDENED, inst);
        let Some(row) = vp_form(self.b, inst) else { return self.b.make(op, flags, ty, &args) };
        let predicate = match op {
            Op::ICmp(predicate) => Some(predicate.keyword()),
            Op::FCmp(predicate) => Some(predicate.keyword()),
            _ => None,
        };
        args.extend(predicate.map(|keyword| Value::from(self.b.add_metadata_string(keyword))));
        self.b.fast_math = flags & Flags::FAST;
        let result = self.vp(row.op, ty, &args, mask);
        self.b.fast_math = Flags::empty();
        result
    }

    /// Gives the new value of a reduction's variable, which stays a scalar.
    pub fn reduce(&mut self, inst: InstId, update: Update, old: Value, mask: Value) -> Value {
        let (Amount::Plain(first) | Amount::Negated(first) | Amount::Product(first, _)) = update.amount;
        let first = self.vector(first);
        let ty = self.b.type_of(first);
        let step = match update.amount {
            Amount::Plain(_) => None,
            Amount::Negated(_) if self.b.types.is_float_or_vector(ty) => Some((VpOp::FNeg, vec![first])),
            Amount::Negated(_) => Some((VpOp::Binary(BinaryOp::Sub), vec![self.b.zero(ty), first])),
            Amount::Product(_, second) => {
                Some((VpOp::Binary(BinaryOp::FMul), vec![first, self.vector(second)]))
            }
        };
        (self.b.rule, self.b.source) = (REDUCED, inst);
        let amounts = step.map_or(first, |(op, operands)| self.vp(op, ty, &operands, mask));
        self.vp(VpOp::Reduce(update.kind), self.b.type_of(old), &[old, amounts], mask)
    }
}

/// Calls an intrinsic, whose overloads follow from the types at hand.
fn call(b: &mut Builder, name: &str, ty: TypeId, args: &[Value]) -> Value {
    let intrinsic = Catalog::default().lookup(name).found().expect("a target-independent intrinsic");
    let params = Vec::from_iter(args.iter().map(|&arg| b.type_of(arg)));
    let signature = b.types.function(ty, &params, false);
    let function = b.declare_intrinsic_as(intrinsic, signature).expect("the types of the scalar operation");
    b.call(function, args)
}
