//! The values that an integer can have in a block, from how it is computed and from the branches that lead there.

use irpad_ir::{
    AttrKind, Attribute, BinaryOp, BlockId, CastOp, Flags, InstId, Int, IntPredicate, MdKind, Module, Op,
    Value,
};
use rustc_hash::FxHashMap;

use super::calls::{intrinsic_name, value_attribute};
use super::known_bits::range_of_known_bits;
use super::range::Range;

/// What one question may cost. Past either limit, nothing more is known.
const MAX_DEPTH: u32 = 100;
const MAX_STEPS: usize = 2000;

pub(crate) struct Ranges<'m> {
    module: &'m Module,
    known: FxHashMap<(Value, BlockId), Range>,
    depth: u32,
    steps_left: usize,
}

fn width(module: &Module, value: Value) -> Option<u32> {
    module
        .types
        .int_bits(module.type_of(value))
        .filter(|&bits| bits <= 64 && module.types.is_int(module.type_of(value)))
}

fn number(int: &Int) -> i128 {
    int.to_u64().unwrap_or(0).into()
}

/// What a value says of itself: as a constant, with a `range` attribute or with `!range`.
pub(super) fn promised_range(module: &Module, value: Value, bits: u32) -> Range {
    let all = Range::full(bits);
    if let Some(int) = module.as_int(value) {
        return all.between(number(int), number(int));
    }
    if let Some(Attribute::Range(ends)) = value_attribute(module, value, AttrKind::Range) {
        return all.until(number(&ends.0), number(&ends.1));
    }
    let node =
        value.as_inst().and_then(|inst| module.metadata.node(module[inst].attachments.get(MdKind::RANGE)?));
    let ends = Vec::from_iter(
        node.into_iter().flat_map(|node| node.references()).filter_map(|id| module.metadata_int(id)),
    );
    ends.chunks_exact(2)
        .map(|pair| all.until(number(pair[0]), number(pair[1])))
        .reduce(Range::union)
        .unwrap_or(all)
}

impl<'m> Ranges<'m> {
    pub fn new(module: &'m Module) -> Self {
        Self { module, known: FxHashMap::default(), depth: 0, steps_left: 0 }
    }

    /// The least and the greatest value at the end of `block`: 0 and -1 if there is none.
    /// Absent for a type of more than 64 bits.
    pub fn signed_bounds(&mut self, value: Value, block: BlockId) -> Option<(i128, i128)> {
        self.steps_left = MAX_STEPS;
        let by_bits = range_of_known_bits(self.module, value, width(self.module, value)?);
        let range = by_bits.intersection(self.at_end(value, block));
        Some(if range.is_empty() { (0, -1) } else { range.signed_bounds() })
    }

    fn all(&self, value: Value) -> Range {
        Range::full(width(self.module, value).unwrap_or(64))
    }

    fn spend(&mut self) -> bool {
        self.steps_left = self.steps_left.saturating_sub(1);
        self.steps_left > 0
    }

    /// Gives `fallback` in place of work past the limits.
    fn nested(&mut self, fallback: Range, work: impl FnOnce(&mut Self) -> Range) -> Range {
        if self.depth >= MAX_DEPTH || !self.spend() {
            return fallback;
        }
        self.depth += 1;
        let range = work(self);
        self.depth -= 1;
        range
    }

    fn at_end(&mut self, value: Value, block: BlockId) -> Range {
        let (module, all) = (self.module, self.all(value));
        let Some(bits) = width(module, value) else { return all };
        if value.is_constant() {
            return promised_range(module, value, bits);
        }
        if let Some(&range) = self.known.get(&(value, block)) {
            return range;
        }
        // A question that comes round to itself learns nothing.
        self.known.insert((value, block), all);
        let range = self.nested(all, |this| {
            let range = match value.as_inst().filter(|&inst| module[inst].block() == Some(block)) {
                Some(inst) => {
                    this.of_result(inst, block).unwrap_or_else(|| promised_range(module, value, bits))
                }
                None if module.function(module[block].function).blocks[0] == block => {
                    promised_range(module, value, bits)
                }
                None => this.over_edges(module.predecessors(block).map(|from| (value, from)), block, all),
            };
            this.with_assumptions(range, value, block)
        });
        self.known.insert((value, block), range);
        range
    }

    fn with_assumptions(&mut self, mut range: Range, value: Value, block: BlockId) -> Range {
        let module = self.module;
        let users = |value| module.uses(value).take(32).map(|found| found.user);
        for user in users(value).flat_map(|test| users(test.into())) {
            if module[user].block() == Some(block) && intrinsic_name(module, user) == "assume" {
                range = range.intersection(self.implied(value, module.operands(user)[0], true, block));
            }
        }
        range
    }

    fn over_edges(
        &mut self,
        edges: impl Iterator<Item = (Value, BlockId)>,
        to: BlockId,
        all: Range,
    ) -> Range {
        let mut range = all.emptied();
        for (value, from) in edges {
            let on_edge = self
                .nested(all, |this| this.by_branch(value, from, to).intersection(this.at_end(value, from)));
            range = range.union(on_edge);
            if range.is_full() {
                break;
            }
        }
        range
    }

    /// What taking an edge says of a value.
    fn by_branch(&mut self, value: Value, from: BlockId, to: BlockId) -> Range {
        let (module, all) = (self.module, self.all(value));
        let Some(branch) = module.terminator(from) else { return all };
        match (&module[branch].op, module.operands(branch)) {
            (Op::Br, &[condition, yes, no]) if yes != no => {
                self.implied(value, condition, yes == to.into(), from)
            }
            (Op::Switch, [tested, default, cases @ ..])
                if *tested == value && cases.len() < 2 * self.steps_left =>
            {
                self.steps_left -= cases.len() / 2;
                let is_default = *default == to.into();
                let start = if is_default { all } else { all.emptied() };
                cases.chunks_exact(2).fold(start, |range, case| {
                    let single = promised_range(module, case[0], width(module, value).unwrap_or(64));
                    match (is_default, case[1] == to.into()) {
                        (true, false) => range.intersection(single.complement()),
                        (false, true) => range.union(single),
                        _ => range,
                    }
                })
            }
            _ => all,
        }
    }

    /// What a condition's outcome says of a value.
    fn implied(&mut self, value: Value, condition: Value, outcome: bool, block: BlockId) -> Range {
        let (module, all) = (self.module, self.all(value));
        if condition == value {
            return all.between(outcome.into(), outcome.into());
        }
        let Some(test) = condition.as_inst() else { return all };
        let is = |constant, bit| module.as_u64(constant) == Some(bit);
        let (parts, needs_both) = match (&module[test].op, module.operands(test)) {
            (&Op::ICmp(predicate), &[left, right]) => {
                return self.compared(value, predicate, outcome, [left, right], block);
            }
            (Op::Binary(BinaryOp::Xor), &[inner, one]) if is(one, 1) => {
                return self.nested(all, |this| this.implied(value, inner, !outcome, block));
            }
            (Op::Binary(BinaryOp::And), &[first, second]) => ([first, second], outcome),
            (Op::Binary(BinaryOp::Or), &[first, second]) => ([first, second], !outcome),
            (Op::Select, &[first, second, no]) if is(no, 0) => ([first, second], outcome),
            (Op::Select, &[first, yes, second]) if is(yes, 1) => ([first, second], !outcome),
            _ => return all,
        };
        let [first, second] =
            parts.map(|part| self.nested(all, |this| this.implied(value, part, outcome, block)));
        if needs_both { first.intersection(second) } else { first.union(second) }
    }

    fn compared(
        &mut self,
        value: Value,
        predicate: IntPredicate,
        outcome: bool,
        sides: [Value; 2],
        block: BlockId,
    ) -> Range {
        use IntPredicate::*;
        let module = self.module;
        // By how much a side exceeds the value.
        let excess = |side: Value| match side.as_inst().map(|inst| (&module[inst].op, module.operands(inst)))
        {
            _ if side == value => Some(0),
            Some((Op::Binary(BinaryOp::Add), &[base, offset])) if base == value => {
                module.as_int(offset).map(number)
            }
            _ => None,
        };
        let (excess, other, predicate) = match (sides.map(excess), predicate) {
            ([Some(excess), _], _) => (excess, sides[1], predicate),
            ([_, Some(excess)], Eq | Ne) => (excess, sides[0], predicate),
            ([_, Some(excess)], _) => {
                let pairs = [(Ult, Ugt), (Ule, Uge), (Slt, Sgt), (Sle, Sge)];
                let swapped =
                    pairs.iter().flat_map(|&(a, b)| [(a, b), (b, a)]).find(|pair| pair.0 == predicate);
                (excess, sides[0], swapped.map_or(predicate, |pair| pair.1))
            }
            _ => return self.all(value),
        };
        self.at_end(other, block).allowed_by(predicate, outcome).shifted(-excess)
    }

    fn of_result(&mut self, inst: InstId, block: BlockId) -> Option<Range> {
        let (module, all) = (self.module, self.all(inst.into()));
        let span = |(low, high)| all.between(low, high);
        match (&module[inst].op, module.operands(inst)) {
            (Op::Phi, _) => {
                // An `undef` can be taken for the one value that the other edges bring, but not for a range.
                let is_blank = |entry: &(Value, BlockId)| module.is_undef_or_poison(entry.0);
                let range =
                    self.over_edges(module.incoming(inst).filter(|entry| !is_blank(entry)), block, all);
                let (low, high) = range.ends();
                (low == high || !module.incoming(inst).any(|entry| is_blank(&entry))).then_some(range)
            }
            (Op::Select, &[condition, yes, no]) => {
                let arm = |(arm, outcome)| {
                    self.at_end(arm, block).intersection(self.implied(arm, condition, outcome, block))
                };
                [(yes, true), (no, false)].into_iter().map(arm).reduce(Range::union)
            }
            (Op::Cast(CastOp::ZExt), &[source]) => Some(span(self.at_end(source, block).unsigned_bounds())),
            (Op::Cast(CastOp::SExt), &[source]) => Some(span(self.at_end(source, block).signed_bounds())),
            (Op::Cast(CastOp::Trunc), &[source]) => Some(span(self.at_end(source, block).ends())),
            (&Op::Binary(op), &[left, right]) => {
                let operands = [left, right].map(|operand| self.at_end(operand, block));
                let is_unreached = operands.iter().any(|range| range.is_empty());
                if is_unreached {
                    Some(all.emptied())
                } else {
                    of_binary(op, module[inst].flags, operands, all)
                }
            }
            (Op::Call(_), &[left, right, _]) => {
                let name = intrinsic_name(module, inst);
                let bounds = match name {
                    "umin" | "umax" => Range::unsigned_bounds,
                    "smin" | "smax" => Range::signed_bounds,
                    _ => return None,
                };
                let pick = if name.ends_with("min") { i128::min } else { i128::max };
                let [left, right] = [left, right].map(|operand| bounds(self.at_end(operand, block)));
                Some(all.between(pick(left.0, right.0), pick(left.1, right.1)))
            }
            _ => None,
        }
    }
}

fn of_binary(op: BinaryOp, flags: Flags, [left, right]: [Range; 2], all: Range) -> Option<Range> {
    use BinaryOp::*;
    let ((low, high), (right_low, right_high)) = (left.unsigned_bounds(), right.unsigned_bounds());
    let (signed_low, signed_high) = left.signed_bounds();
    let shift = |amount: i128| amount.min(63) as u32;
    let (low, high) = match op {
        Add | Sub => return Some(of_sum(op == Sub, flags, [left, right], all)),
        Mul => (low.checked_mul(right_low)?, high.checked_mul(right_high)?),
        Shl => (low << shift(right_low), high << shift(right_high)),
        LShr => (low >> shift(right_high), high >> shift(right_low)),
        AShr if right_low == right_high => (signed_low >> shift(right_low), signed_high >> shift(right_low)),
        UDiv => (low / right_high.max(1), high / right_low.max(1)),
        URem if high < right_low => (low, high),
        URem => (0, high.min(right_high - 1)),
        SRem => {
            let (least, most) = right.signed_bounds();
            let limit = least.abs().max(most.abs()) - 1;
            (signed_low.min(0).max(-limit), signed_high.max(0).min(limit))
        }
        And => (0, high.min(right_high)),
        Or | Xor => {
            let ones = (high.max(right_high) as u128 + 1).next_power_of_two() as i128 - 1;
            (if op == Or { low.max(right_low) } else { 0 }, ones)
        }
        _ => return None,
    };
    Some(all.between(low, high))
}

/// A promise not to wrap keeps the result within the type's bounds.
fn of_sum(subtracts: bool, flags: Flags, [left, right]: [Range; 2], all: Range) -> Range {
    let sum = |bounds: fn(Range) -> (i128, i128)| {
        let ((low, high), (right_low, right_high)) = (bounds(left), bounds(right));
        if subtracts { (low - right_high, high - right_low) } else { (low + right_low, high + right_high) }
    };
    let (low, high) = sum(Range::ends);
    let promises: [(_, fn(Range) -> _); 2] =
        [(Flags::NSW, Range::signed_bounds), (Flags::NUW, Range::unsigned_bounds)];
    let kept = promises.into_iter().filter(|promise| flags.contains(promise.0));
    kept.fold(all.between(low, high), |range, (_, bounds)| {
        let ((low, high), (least, most)) = (sum(bounds), bounds(all));
        range.intersection(all.between(low.max(least), high.min(most)))
    })
}
