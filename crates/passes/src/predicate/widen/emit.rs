//! Builds the widened loop: a block before it, one block that repeats, and a block for its results.
//!
//! The body runs at least once. If the loop has no iteration, the EVL is zero and nothing happens.

use irpad_ir::{
    AttrKind, BinaryOp, BlockId, Builder, Flags, InstId, IntPredicate, Lanes, MdKind, Module, Op, Origin,
    TypeId, Value,
};
use rustc_hash::FxHashMap;

use super::Plan;
use super::count::with_constant;
use super::linear::{Induction, Linear, index_bits};
use crate::predicate::guard::{self, Guard};
use crate::predicate::masking::Masks;
use crate::predicate::regions::condition;
use crate::predicate::{sweep, terminator};

const CONTROL: &str = "control of the widened loop";
const COUNT: &str = "number of iterations";
const LENGTH: &str = "EVL: the iterations left, up to vf";
const INVARIANT: &str = "the same in every iteration";
const COUNTER: &str = "a counter's value in each lane";
const TOTAL: &str = "running value of a reduction";
const RESULT: &str = "value after the last iteration";

pub(super) struct Emitter<'a, 'm> {
    pub b: &'a mut Builder<'m>,
    pub plan: &'a Plan,
    pub lanes: Lanes,
    /// How many iterations are done, as an `i64`, and how many this round does.
    pub index: Value,
    pub evl: Value,
    /// The first lane's address for each pattern so far.
    pub addresses: FxHashMap<Linear, Value>,
    /// The end of the block before the loop.
    preheader_end: InstId,
    /// What stands for each value of the old loop.
    scalars: FxHashMap<Value, Value>,
    vectors: FxHashMap<Value, Value>,
}

/// Gives the new blocks, which are not yet in the function's list. The old ones are left empty.
pub(super) fn widen(module: &mut Module, plan: &Plan) -> [BlockId; 3] {
    let (shape, header) = (&plan.shape, plan.shape.header());
    let (function, test) = (module[header].function, terminator(module, shape.exiting));
    let origin = Origin::Made { from: test, rule: CONTROL };
    let blocks @ [preheader, body, done] = ["vector.ph", "vector.body", "vector.done"].map(|name| {
        let block = module.new_block(function, module[header].span);
        module.set_name(block.into(), name);
        block
    });
    let ends = [(preheader, body), (body, done), (done, shape.exit)]
        .map(|(from, to)| module.append_branch(from, &[to.into()], origin));
    let is_strict = module.attributes.has(module.function(function).attributes.function, AttrKind::StrictFp);
    let b = &mut Builder::before(module, ends[0], COUNT);
    b.strict_fp = is_strict;
    let (lanes, zero) = (Lanes { min: plan.lanes, scalable: false }, b.zero(TypeId::I64));
    let (addresses, scalars, vectors) = Default::default();
    let mut emitter = Emitter {
        b,
        plan,
        lanes,
        index: zero,
        evl: zero,
        addresses,
        preheader_end: ends[0],
        scalars,
        vectors,
    };
    emitter.fill(blocks, ends, test);
    reconnect(module, plan, blocks, ends[1]);
    sweep(module, blocks.iter().flat_map(|&block| module.block_insts(block)).collect(), |_| true);
    blocks
}

/// Puts the new blocks in the place of the old.
fn reconnect(module: &mut Module, plan: &Plan, [preheader, _, done]: [BlockId; 3], back_edge: InstId) {
    let (shape, header) = (&plan.shape, plan.shape.header());
    for from in Vec::from_iter(module.predecessors(header)) {
        if !shape.contains(from) {
            module.redirect_edge(from, header, preheader);
        } else if let Some(hints) = module[terminator(module, from)].attachments.get(MdKind::LOOP) {
            module[back_edge].attachments.set(MdKind::LOOP, hints);
        }
    }
    module.redirect_phis(shape.exiting, done);
    shape.blocks.iter().for_each(|&block| module.clear_block(block));
}

impl Emitter<'_, '_> {
    fn fill(&mut self, [preheader, body, done]: [BlockId; 3], ends: [InstId; 3], test: InstId) {
        let plan = self.plan;
        let insts = Vec::from_iter(plan.shape.insts(self.b));
        insts.iter().for_each(|&inst| self.hoist(inst));
        (self.b.rule, self.b.source) = (COUNT, test);
        let bound = self.scalar(plan.count.bound);
        let count = plan.count.emit(self.b, bound);
        self.b.named(count, "count");

        self.b.move_before(ends[1]);
        let index = self.carry(CONTROL, test, self.index, preheader);
        self.index = self.b.named(index.into(), "index");
        let starts =
            Vec::from_iter(plan.chains.iter().map(|chain| (chain.phi, plan.shape.start(self.b, chain.phi))));
        let totals =
            Vec::from_iter(starts.into_iter().map(|(phi, start)| self.carry(TOTAL, phi, start, preheader)));
        plan.chains
            .iter()
            .zip(&totals)
            .for_each(|(chain, &total)| self.b.take_name(total.into(), chain.phi.into()));
        let length = self.length(count, test);
        let mut newest = Vec::from_iter(totals.iter().map(|&total| Value::from(total)));
        self.widen_blocks(&mut newest);
        for ((chain, total), newest) in plan.chains.iter().zip(totals).zip(newest) {
            self.b.add_incoming(total, [(newest, body)]);
            self.scalars.extend(chain.links.iter().map(|&link| (link.into(), newest)));
        }

        (self.b.rule, self.b.source) = (CONTROL, test);
        let next = self.b.binary(BinaryOp::Add, self.index, length);
        self.b.named(next, "index.next");
        self.b.add_incoming(index, [(next, body)]);
        let is_over = self.b.icmp(IntPredicate::Eq, next, count);
        self.b.named(is_over, "over");
        self.b.set_operands(ends[1], &[is_over, done.into(), body.into()]);

        self.b.move_before(ends[2]);
        self.hand_over_results(&insts, count, length);
    }

    /// A phi of the new body, which still lacks its entry for the edge back.
    fn carry(&mut self, rule: &'static str, source: InstId, start: Value, preheader: BlockId) -> InstId {
        (self.b.rule, self.b.source) = (rule, source);
        let ty = self.b.type_of(start);
        self.b.insert(Op::Phi, Flags::empty(), ty, &[start, preheader.into()])
    }

    /// Sets the EVL, and gives it as an `i64`.
    fn length(&mut self, count: Value, test: InstId) -> Value {
        let b = &mut *self.b;
        (b.rule, b.source) = (LENGTH, test);
        let left = b.binary(BinaryOp::Sub, count, self.index);
        b.named(left, "left");
        // With one less on both sides, a count that has wrapped to zero is the largest.
        let bias = i64::from(self.plan.count.may_wrap);
        let (left, most) = (
            with_constant(b, BinaryOp::Sub, left, bias),
            b.int(TypeId::I64, i64::from(self.lanes.min) - bias),
        );
        let least = b.intrinsic("llvm.umin", &[TypeId::I64], &[left, most]);
        let length = with_constant(b, BinaryOp::Add, least, bias);
        b.named(length, "length");
        let evl = b.resize(length, TypeId::I32);
        self.evl = b.named(evl, "evl");
        length
    }

    /// Computes an invariant instruction before the loop.
    fn hoist(&mut self, inst: InstId) {
        let Some(&first) = self.plan.evolution.invariants.get(&inst) else { return };
        let value = if first == inst { self.copy(inst, INVARIANT) } else { self.scalar(first.into()) };
        self.scalars.insert(inst.into(), value);
    }

    /// The same instruction on the scalars that stand for its operands.
    fn copy(&mut self, inst: InstId, rule: &'static str) -> Value {
        (self.b.rule, self.b.source) = (rule, inst);
        let operands = Vec::from_iter(self.b.operands(inst).iter().map(|&operand| self.scalar(operand)));
        let (op, flags, ty) = (self.b[inst].op.clone(), self.b[inst].flags, self.b[inst].ty);
        let copy = self.b.insert(op, flags, ty, &operands);
        guard::forget_promises(self.b, copy);
        self.b.take_name(copy.into(), inst.into());
        copy.into()
    }

    /// `newest` has the value of each reduction's variable.
    fn widen_blocks(&mut self, newest: &mut [Value]) {
        let (plan, shape) = (self.plan, &self.plan.shape);
        let mask_type = self.b.types.vector(TypeId::I1, self.lanes);
        let mut masks = Masks::new(self.b, mask_type);
        for &block in &shape.blocks {
            let mask =
                if shape.unconditional.contains(&block) { masks.always } else { masks.enter(self.b, block) };
            let end = terminator(self.b, block);
            for inst in Vec::from_iter(self.b.block_insts(block).filter(|&inst| inst != end)) {
                self.b.source = inst;
                if let Some(value) = self.widen_inst(inst, &masks, mask, newest) {
                    if value.as_inst().is_some() && self.b.name(value).is_none() {
                        self.b.take_name(value, inst.into());
                    }
                    self.vectors.insert(inst.into(), value);
                }
            }
            // Every lane below the EVL passes the loop's own test.
            let tested = condition(self.b, end).filter(|_| block != shape.exiting);
            // The branch of an extremum is part of a reduction. Its ways have no effects, so either will do.
            let is_idle = |tested: Value| {
                plan.chains
                    .iter()
                    .any(|chain| tested.as_inst().is_some_and(|test| chain.links.contains(&test)))
            };
            let tested =
                tested.map(|tested| if is_idle(tested) { masks.always } else { self.vector(tested) });
            masks.leave(self.b, block, mask, tested);
        }
    }

    fn widen_inst(
        &mut self,
        inst: InstId,
        masks: &Masks,
        mask: Value,
        newest: &mut [Value],
    ) -> Option<Value> {
        let plan = self.plan;
        if let Some(position) = plan.chains.iter().position(|chain| chain.links.contains(&inst)) {
            // The mask of each update already leaves out the lanes that would skip it, so the phis are idle.
            newest[position] =
                self.reduce(inst, *plan.chains[position].updates.get(&inst)?, newest[position], mask);
            return Some(newest[position]);
        }
        if let Some(&induction) = plan.evolution.inductions.get(&inst) {
            return Some(self.counter_lanes(inst, induction));
        }
        match guard::needed(self.b, inst).ok()? {
            _ if plan.evolution.is_invariant(inst.into()) => None,
            Guard::DropHint | Guard::DropLifetime => None,
            Guard::MaskedAccess(align) => Some(self.widen_access(inst, align, mask)),
            _ if self.b[inst].op == Op::Phi => {
                let entries =
                    Vec::from_iter(self.b.incoming(inst).filter(|&(_, from)| plan.shape.contains(from)));
                let entries = entries.into_iter().map(|(value, from)| (self.vector(value), from)).collect();
                Some(masks.blend(self.b, inst, entries))
            }
            _ => Some(self.widen_operation(inst, mask)),
        }
    }

    fn counter_lanes(&mut self, phi: InstId, induction: Induction) -> Value {
        (self.b.rule, self.b.source) = (COUNTER, phi);
        let ty = self.counting_type(phi);
        let first = self.counter_after(phi, induction, self.index);
        let indices = self.b.lane_indices(self.lanes, ty);
        let steps = with_constant(self.b, BinaryOp::Mul, indices, induction.step);
        if self.b[phi].ty != ty {
            return self.b.offset(TypeId::I8, first, steps);
        }
        let firsts = self.b.broadcast(self.lanes, first);
        self.b.binary(BinaryOp::Add, firsts, steps)
    }

    fn counter_after(
        &mut self,
        phi: InstId,
        Induction { start, step, .. }: Induction,
        iterations: Value,
    ) -> Value {
        let ty = self.counting_type(phi);
        let iterations = self.b.resize(iterations, ty);
        let growth = with_constant(self.b, BinaryOp::Mul, iterations, step);
        match self.b[phi].ty == ty {
            false => self.b.offset(TypeId::I8, start, growth),
            true if self.b.is_zero(start) => growth,
            true => self.b.binary(BinaryOp::Add, start, growth),
        }
    }

    fn counting_type(&mut self, phi: InstId) -> TypeId {
        let bits = index_bits(self.b, self.b.layout(), self.b[phi].ty).expect("an integer or a pointer");
        self.b.types.int(bits)
    }

    /// Gives the code after the loop the values that it uses.
    fn hand_over_results(&mut self, insts: &[InstId], count: Value, length: Value) {
        let plan = self.plan;
        for &inst in insts {
            (self.b.rule, self.b.source) = (RESULT, inst);
            let is_known =
                |&value: &Value| plan.evolution.is_invariant(value) || self.scalars.contains_key(&value);
            let value = match plan.evolution.inductions.get(&inst) {
                _ if self.scalars.contains_key(&inst.into()) => continue,
                Some(&induction) if plan.shape.is_top_tested => self.counter_after(inst, induction, count),
                _ if plan.shape.is_top_tested
                    && guard::is_pure(self.b, inst)
                    && self.b.operands(inst).iter().all(is_known) =>
                {
                    self.copy(inst, RESULT)
                }
                _ if !plan.shape.is_top_tested && plan.results.contains(&inst) => {
                    let (last, lanes) =
                        (with_constant(self.b, BinaryOp::Sub, length, 1), self.vector(inst.into()));
                    self.b.extract_element(lanes, last)
                }
                _ => continue,
            };
            self.scalars.insert(inst.into(), value);
        }
        for &inst in &plan.results {
            let value = self.scalar(inst.into());
            self.b.replace_all_uses(inst.into(), value);
        }
    }

    /// An invariant value as it is known before the loop.
    pub fn scalar(&self, value: Value) -> Value {
        self.scalars.get(&value).copied().unwrap_or(value)
    }

    /// A value in the iteration of each lane.
    pub fn vector(&mut self, value: Value) -> Value {
        if let Some(&known) = self.vectors.get(&value) {
            return known;
        }
        let (lane, source) = (self.scalar(value), value.as_inst().unwrap_or(self.b.source));
        let splat = self.before_loop(INVARIANT, source, |this| this.b.broadcast(this.lanes, lane));
        self.vectors.insert(value, splat);
        splat
    }

    /// Lets `build` add to the block before the loop.
    pub fn before_loop(
        &mut self,
        rule: &'static str,
        source: InstId,
        build: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let (place, resumed) = (self.b.anchor(), (self.b.rule, self.b.source));
        self.b.move_before(self.preheader_end);
        (self.b.rule, self.b.source) = (rule, source);
        let value = build(self);
        self.b.move_before(place);
        (self.b.rule, self.b.source) = resumed;
        value
    }
}
