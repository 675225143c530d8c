//! The range of an integer in a block, from how it is computed and from the branches that lead there: LLVM's
//! `LazyValueInfo`.
//!
//! An answer that needs another is put off until that one is known. The order of this work decides where a cycle
//! is cut and when the search gives up, so it is LLVM's.

use irpad_ir::{BinaryOp, BlockId, CastOp, Flags, InstId, IntPredicate, Op, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Code;
use super::patterns::Condition;
use super::range::Range;
use crate::facts::calls::intrinsic_name;
use crate::facts::poison::{Flaw, is_never};

/// LLVM's limit on the attempts that one question takes.
const MAX_ATTEMPTS: usize = 500;
/// Each attempt reads its edges and their cases anew, so this limit on both keeps the time linear.
const MAX_READS: usize = 50_000;

/// A value in a block.
type Question = (Value, BlockId);
/// An error is the question that has to be answered first.
type Attempt<T> = Result<T, Question>;

/// LLVM's `ValueLatticeElement`.
#[derive(Clone, Copy)]
struct Fact {
    range: Range,
    may_be_undef: bool,
}

impl From<Range> for Fact {
    fn from(range: Range) -> Self {
        Self { range, may_be_undef: false }
    }
}

impl Fact {
    /// An `undef` can be taken for the one value that there is besides, but not for one of a range.
    fn values(self) -> Range {
        if self.may_be_undef && self.range.single().is_none() {
            Range::full(self.range.width())
        } else {
            self.range
        }
    }

    fn either(self, other: Self) -> Self {
        let range = self.range.union(other.range);
        Self { range, may_be_undef: !range.is_full() && (self.may_be_undef || other.may_be_undef) }
    }

    fn both(self, other: Self) -> Self {
        let is_unreached = |fact: Self| fact.range.is_empty() && !fact.may_be_undef;
        match (self.range.single(), other.range.single()) {
            _ if is_unreached(self) || other.range.is_full() => self,
            _ if is_unreached(other) || self.range.is_full() => other,
            (Some(_), _) => self,
            (_, Some(_)) => other,
            _ if self.range.is_empty() || other.range.is_empty() => self,
            _ => Self {
                range: self.range.intersection(other.range),
                may_be_undef: self.may_be_undef || other.may_be_undef,
            },
        }
    }
}

#[derive(Default)]
pub struct LazyValues {
    known: FxHashMap<Question, Fact>,
}

impl LazyValues {
    pub fn range(&mut self, code: Code, value: Value, place: InstId) -> Range {
        let mut solver = Solver { code, known: &mut self.known, open: FxHashSet::default(), reads: 0 };
        loop {
            match solver.at(value, place) {
                Ok(fact) => return fact.values(),
                Err(question) => solver.solve(question),
            }
        }
    }
}

struct Solver<'a> {
    code: Code<'a>,
    known: &'a mut FxHashMap<Question, Fact>,
    /// The questions that wait for others.
    open: FxHashSet<Question>,
    reads: usize,
}

impl Solver<'_> {
    fn solve(&mut self, first: Question) {
        let mut stack = vec![first];
        for _ in 0..MAX_ATTEMPTS {
            let Some(&question) = stack.last().filter(|_| self.reads < MAX_READS) else { break };
            self.open.insert(question);
            match self.attempt(question) {
                Ok(fact) => {
                    self.known.insert(question, fact);
                    self.open.remove(&question);
                    stack.pop();
                }
                Err(needed) => stack.push(needed),
            }
        }
        self.known.entry(first).or_insert(self.code.all(first.0).into());
    }

    /// `getBlockValue`, for the block of `place`.
    fn at(&self, value: Value, place: InstId) -> Attempt<Fact> {
        let (code, all) = (self.code, self.code.all(value));
        let Some(block) = code.module[place].block().filter(|_| code.width(value).is_some()) else {
            return Ok(all.into());
        };
        if code.module.is_undef_or_poison(value) {
            return Ok(Fact { range: all.emptied(), may_be_undef: true });
        } else if value.is_constant() {
            return Ok(code.constant(value).map_or(all, |number| all.only(number)).into());
        }
        match self.known.get(&(value, block)) {
            Some(&fact) => Ok(self.with_assumptions(fact, value, place)),
            // A question that comes round to itself learns nothing.
            None if self.open.contains(&(value, block)) => Ok(all.into()),
            None => Err((value, block)),
        }
    }

    fn with_assumptions(&self, fact: Fact, value: Value, place: InstId) -> Fact {
        let conditions = self.code.assumed_in_block(value, place).chain(self.code.guarded(place));
        conditions
            .fold(fact, |fact, condition| fact.both(self.code.plainly_implied(value, condition, true).into()))
    }

    fn attempt(&mut self, (value, block): Question) -> Attempt<Fact> {
        let (code, module) = (self.code, self.code.module);
        match value.as_inst().filter(|&inst| module[inst].block() == Some(block)) {
            Some(phi) if module[phi].op == Op::Phi => {
                self.over_edges(value, code.phis.incoming(module, phi), block, Some(phi))
            }
            Some(inst) => self.of_result(inst),
            None if module.function(module[block].function).blocks[0] == block => {
                Ok(self.promised(value).into())
            }
            None => {
                let sources = module.predecessors(block).filter(|&from| from != block);
                self.over_edges(value, sources.map(|from| (value, from)), block, value.as_inst())
            }
        }
    }

    fn promised(&self, value: Value) -> Range {
        let ranges =
            self.code.promises(value).next().and_then(|ranges| ranges.into_iter().reduce(Range::union));
        ranges.unwrap_or(self.code.all(value))
    }

    /// Assumptions that hold at `place` count too.
    fn over_edges(
        &mut self,
        result: Value,
        edges: impl Iterator<Item = (Value, BlockId)>,
        to: BlockId,
        place: Option<InstId>,
    ) -> Attempt<Fact> {
        let (code, all) = (self.code, self.code.all(result));
        let mut merged = Fact::from(all.emptied());
        for (value, from) in edges {
            let Some(branch) = code.module.terminator(from).filter(|_| self.reads < MAX_READS) else {
                return Ok(all.into());
            };
            self.reads += code.module.operands(branch).len().div_ceil(2);
            merged = merged.either(self.along_edge(value, branch, to, place)?);
            if merged.range.is_full() {
                break;
            }
        }
        Ok(merged)
    }

    /// `getEdgeValue`.
    fn along_edge(&self, value: Value, branch: InstId, to: BlockId, place: Option<InstId>) -> Attempt<Fact> {
        if value.is_constant() {
            return self.at(value, branch);
        }
        let by_edge =
            self.code.on_edge(value, branch, to, &mut |other, place| Ok(self.at(other, place)?.values()))?;
        if by_edge.single().is_some() {
            return Ok(by_edge.into());
        }
        let before = self.at(value, branch)?;
        Ok(Fact::from(by_edge)
            .both(place.map_or(before, |place| self.with_assumptions(before, value, place))))
    }

    fn of_result(&self, inst: InstId) -> Attempt<Fact> {
        let (code, module, value) = (self.code, self.code.module, Value::from(inst));
        let (all, flags) = (code.all(value), module[inst].flags);
        let range = |operand| Ok(self.at(operand, inst)?.values());
        Ok(match (&module[inst].op, module.operands(inst)) {
            (Op::Select, &[condition, yes, no]) => return self.of_select(inst, condition, [yes, no]),
            (&Op::Cast(op @ (CastOp::ZExt | CastOp::SExt | CastOp::Trunc)), &[source]) => {
                range(source)?.cast(op, flags, all)
            }
            (&Op::Binary(op), &[left, right]) => {
                self.of_binary(inst, op, flags & (Flags::NUW | Flags::NSW), [left, right])?
            }
            (Op::ExtractValue(path), &[aggregate]) => {
                match (code.checked(value, 0), self.inserted(aggregate, path)) {
                    (Some(checked), _) => {
                        self.of_binary(inst, checked.op, Flags::empty(), checked.operands)?
                    }
                    (_, Some(member)) => return self.at(member, inst),
                    _ => all,
                }
            }
            (Op::Call(_), _) if all.intrinsic(intrinsic_name(module, inst), all).is_some() => {
                let args = module.call_args(inst);
                let (first, last) = (range(args[0])?, range(args[args.len() - 1])?);
                let computed = first
                    .intrinsic(intrinsic_name(module, inst), last)
                    .filter(|_| !first.is_empty() && !last.is_empty());
                computed.unwrap_or(all.emptied()).narrowed(self.promised(value))
            }
            _ => self.promised(value),
        }
        .into())
    }

    /// The member that a chain of `insertvalue` has put at `path`.
    fn inserted(&self, aggregate: Value, path: &[u32]) -> Option<Value> {
        let module = self.code.module;
        let insertion = |value: Value| match &module[value.as_inst()?].op {
            Op::InsertValue(place) => Some((place, module.operands(value.as_inst()?))),
            _ => None,
        };
        let mut chain = std::iter::successors(insertion(aggregate), |(_, operands)| insertion(operands[0]))
            .take(MAX_ATTEMPTS);
        let (place, operands) =
            chain.find(|(place, _)| place.iter().zip(path).all(|(ours, theirs)| ours == theirs))?;
        (place.len() == path.len()).then(|| operands[1])
    }

    /// An operand that selects one of two constants is taken one outcome at a time.
    fn of_binary(&self, place: InstId, op: BinaryOp, flags: Flags, operands: [Value; 2]) -> Attempt<Range> {
        let code = self.code;
        let mut ranges = operands.map(|operand| code.all(operand));
        for side in 0..2 {
            ranges[side] = self.at(operands[side], place)?.values();
            let Some([condition, yes, no]) = code.select(operands[1 - side]) else { continue };
            if yes.is_constant() && no.is_constant() && is_never(Flaw::Undef, code.module, condition, None) {
                let of_outcome = |(arm, outcome)| {
                    let mut ranges =
                        [code.constant(arm).map_or(code.all(arm), |number| code.all(arm).only(number)); 2];
                    ranges[side] = self
                        .at(operands[side], place)?
                        .values()
                        .intersection(code.plainly_implied(operands[side], condition, outcome));
                    Ok(ranges[0].binary(op, flags, ranges[1]))
                };
                return Ok(of_outcome((yes, true))?.union(of_outcome((no, false))?));
            }
        }
        Ok(ranges[0].binary(op, flags, ranges[1]))
    }

    fn of_select(&self, inst: InstId, condition: Value, arms: [Value; 2]) -> Attempt<Fact> {
        let code = self.code;
        let (yes, no) = (self.at(arms[0], inst)?, self.at(arms[1], inst)?);
        if [yes, no].iter().any(|arm| !arm.range.is_full() && !arm.range.is_empty())
            && let Some(range) = self.of_idiom(condition, arms, [yes.values(), no.values()])
        {
            return Ok(Fact { range, may_be_undef: yes.may_be_undef || no.may_be_undef });
        }
        // With `undef` in the condition, an arm may be chosen that it speaks against.
        if !is_never(Flaw::Undef, code.module, condition, None) {
            return Ok(yes.either(no));
        }
        let when = |arm, outcome| Fact::from(code.plainly_implied(arm, condition, outcome));
        Ok(yes.both(when(arms[0], true)).either(no.both(when(arms[1], false))))
    }

    /// A minimum, a maximum or an absolute value that is written as a `select`: `matchSelectPattern`.
    fn of_idiom(&self, condition: Value, arms: [Value; 2], ranges: [Range; 2]) -> Option<Range> {
        use IntPredicate::*;
        let code = self.code;
        let Condition::Compares(comparison) = code.condition(condition, true) else { return None };
        if let Some(comparison) =
            [comparison, comparison.swapped()].into_iter().find(|it| [it.left, it.right] == arms)
        {
            let name = match comparison.predicate {
                Ult | Ule => "umin",
                Ugt | Uge => "umax",
                Slt | Sle => "smin",
                Sgt | Sge => "smax",
                Eq | Ne => return None,
            };
            return ranges[0].intrinsic(name, ranges[1]);
        }
        let negates = |value, of| {
            code.binary(value, BinaryOp::Sub)
                .is_some_and(|[zero, operand]| code.constant(zero) == Some(0) && operand == of)
        };
        let plain = (0..2).find(|&side| negates(arms[1 - side], arms[side]))?;
        let tested = arms.iter().position(|&arm| arm == comparison.left)?;
        let holds_if_positive = match (comparison.predicate, code.module.as_int(comparison.right)?.to_i64()?)
        {
            (Sgt, -1 | 0) | (Sge, 0 | 1) => true,
            (Slt, 0 | 1) => false,
            _ => return None,
        };
        let size = ranges[plain].absolute(false);
        Some(if holds_if_positive == (tested == 0) {
            size
        } else {
            size.only(0).binary(BinaryOp::Sub, Flags::empty(), size)
        })
    }
}
