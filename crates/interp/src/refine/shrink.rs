//! Makes a counterexample as plain as it can be while it stays one.

use std::ops::Range;

use irpad_ir::arith::Round;
use irpad_ir::{BinaryOp, Flags, Int};

use super::pair::{Allowance, Judgement, Pair};
use crate::inputs::number;
use crate::{Buffer, Conduct, Datum, Inputs, Pointer, Scalar};

struct Shrinker<'a, 'b, 'm> {
    pair: &'a Pair<'m>,
    inputs: Inputs,
    reason: String,
    allowance: &'b mut Allowance,
}

/// One of the inputs' lists of values.
#[derive(Clone, Copy)]
enum Part {
    Argument(usize),
    Buffer(usize),
}

/// Gives the pair for the result's `vscale`, and the result with its reason.
pub fn shrink<'a, 'm>(
    pairs: &'a [Pair<'m>],
    inputs: Inputs,
    reason: String,
    allowance: &mut Allowance,
) -> (&'a Pair<'m>, Inputs, String) {
    let pair = pairs.iter().find(|pair| pair.vscale == inputs.vscale).unwrap_or(&pairs[0]);
    let mut shrinker = Shrinker { pair, inputs, reason, allowance };
    // Lesser values may make room for a lesser `vscale`, and that for lesser values.
    for _ in 0..2 {
        pairs.iter().for_each(|pair| shrinker.lower_vscale(pair));
        shrinker.simplify();
    }
    (shrinker.pair, shrinker.inputs, shrinker.reason)
}

impl<'a, 'm> Shrinker<'a, '_, 'm> {
    /// Keeps the change if the inputs are still a counterexample.
    fn attempt(&mut self, change: impl FnOnce(&mut Inputs)) -> bool {
        if self.allowance.left == 0 {
            return false;
        }
        let mut changed = self.inputs.clone();
        change(&mut changed);
        if changed != self.inputs
            && let Judgement::Differs(reason) = self.pair.judge(&changed, self.allowance)
        {
            (self.inputs, self.reason) = (changed, reason);
            return true;
        }
        false
    }

    fn lower_vscale(&mut self, pair: &'a Pair<'m>) {
        let fitted = pair
            .before
            .parameters
            .iter()
            .zip(&self.inputs.arguments)
            .map(|(shape, argument)| shape.fit(argument));
        let Some(arguments) = fitted.collect::<Option<_>>().filter(|_| pair.vscale < self.pair.vscale) else {
            return;
        };
        let current = std::mem::replace(&mut self.pair, pair);
        if !self.attempt(|inputs| (inputs.vscale, inputs.arguments) = (pair.vscale, arguments)) {
            self.pair = current;
        }
    }

    fn simplify(&mut self) {
        self.attempt(|inputs| inputs.seed = 0);
        self.attempt(|inputs| inputs.conduct = Conduct::Idle);
        self.attempt(|inputs| inputs.stand_ins = false);
        self.attempt(|inputs| inputs.last_call = None);
        for index in (0..self.inputs.variables.len()).rev() {
            self.attempt(|inputs| _ = inputs.variables.remove(index));
        }
        for index in (0..self.inputs.results.len()).rev() {
            _ = self.attempt(|inputs| _ = inputs.results.remove(index))
                || self.attempt(|inputs| inputs.results[index].1.truncate(1));
        }
        // Single numbers, such as an EVL, decide how much of the rest matters.
        let mut arguments: Vec<_> = (0..self.inputs.arguments.len()).collect();
        arguments.sort_by_key(|&index| self.inputs.arguments[index].lanes().len());
        for index in arguments {
            self.simplify_lanes(Part::Argument(index), 0..self.inputs.arguments[index].leaves().len());
        }
        for index in 0..self.inputs.buffers.len() {
            self.attempt(|inputs| inputs.buffers[index].align = Buffer::DEFAULT_ALIGN);
            let mut cut = self.inputs.buffers[index].values.len();
            while cut != 0 {
                let len = self.inputs.buffers[index].values.len().saturating_sub(cut);
                if !self.attempt(|inputs| inputs.buffers[index].values.truncate(len)) {
                    cut /= 2;
                }
            }
            self.simplify_lanes(Part::Buffer(index), 0..self.inputs.buffers[index].values.len());
        }
    }

    /// All these lanes at once, or else each half of them.
    fn simplify_lanes(&mut self, part: Part, lanes: Range<usize>) {
        for plain in [0, 1] {
            let changed = self.with_lanes(part, &lanes, |scalar, lane| plain_value(scalar, lane, plain));
            if self.allowance.left == 0 || changed == self.inputs || self.attempt(|inputs| *inputs = changed)
            {
                return;
            }
        }
        if lanes.len() > 1 {
            let middle = lanes.start.midpoint(lanes.end);
            self.simplify_lanes(part, lanes.start..middle);
            self.simplify_lanes(part, middle..lanes.end);
            return;
        }
        for step in [low_bits::<1>, low_bits::<2>, low_bits::<8>, halved, decremented, whole] {
            for _ in 0..64 {
                let changed =
                    self.with_lanes(part, &lanes, |_, lane| step(lane).unwrap_or_else(|| lane.clone()));
                if !self.attempt(|inputs| *inputs = changed) {
                    break;
                }
            }
        }
    }

    fn with_lanes(
        &self,
        part: Part,
        lanes: &Range<usize>,
        change: impl Fn(Scalar, &Datum) -> Datum,
    ) -> Inputs {
        let mut inputs = self.inputs.clone();
        match part {
            Part::Argument(index) => {
                let mut leaves = self.inputs.arguments[index].leaves().into_iter().enumerate();
                inputs.arguments[index] =
                    self.pair.before.parameters[index].build(&mut |scalar| match leaves.next() {
                        Some((at, leaf)) if lanes.contains(&at) => change(scalar, leaf),
                        other => other.map_or(Datum::Poison, |(_, leaf)| leaf.clone()),
                    });
            }
            Part::Buffer(index) => {
                let Buffer { element, values, .. } = &mut inputs.buffers[index];
                values[lanes.clone()].iter_mut().for_each(|value| *value = change(*element, value));
            }
        }
        inputs
    }
}

fn plain_value(scalar: Scalar, lane: &Datum, plain: i64) -> Datum {
    if let &Datum::Pointer(pointer) = lane {
        Datum::Pointer(Pointer::new(pointer.object, 0))
    } else {
        number(scalar, plain)
    }
}

fn low_bits<const BITS: u32>(lane: &Datum) -> Option<Datum> {
    let Datum::Int(int) = lane else { return None };
    Some(Datum::Int(int.resize(BITS, true).resize(int.bits(), true)))
}

fn whole(lane: &Datum) -> Option<Datum> {
    let Datum::Float(float) = lane else { return None };
    Some(Datum::Float(float.round_to_integral(Round::TowardZero)))
}

fn halved(lane: &Datum) -> Option<Datum> {
    let Datum::Int(int) = lane else { return None };
    int.binary(BinaryOp::AShr, Flags::empty(), &Int::new(int.bits(), 1)).ok().map(Datum::Int)
}

/// Only a small number gains from this.
fn decremented(lane: &Datum) -> Option<Datum> {
    let Datum::Int(int) = lane else { return None };
    int.to_i64().filter(|value| (1..64).contains(value)).map(|value| Datum::int(int.bits(), value as u64 - 1))
}
