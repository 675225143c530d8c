//! `si-annotate-control-flow`: wraps each divergent branch of a structurized function in the intrinsics that
//! narrow the mask of running threads, and widens the mask again where the paths meet.

use std::rc::Rc;

use irpad_ir::intrinsics::Catalog;
use irpad_ir::{BlockId, Builder, Dominators, GlobalId, InstId, MdKind, Module, Op, Origin, TypeId, Value};
use irpad_source::Diagnostic;
use irpad_target::Arch;
use rustc_hash::FxHashSet;

use super::split::Split;
use super::{STRUCTURIZED_UNIFORM, has_tag, require_target};
use crate::Context;
use crate::analysis::uniformity::Uniformity;
use crate::analysis::{Analyses, LoopId, Loops};
use crate::target::with_target;

mod rule {
    pub const IF: &str = "threads that take the branch stay on";
    pub const ELSE: &str = "the other threads take over";
    pub const LOOP: &str = "threads that have left the loop";
    pub const END: &str = "threads switched on again";
}

pub fn annotate_control_flow(module: &mut Module, context: &mut Context) {
    if !require_target(module, context, "si-annotate-control-flow") {
        return;
    }
    if context.options.catalog.lookup("llvm.amdgcn.if").found().is_none() {
        return context.missing_tables.push("amdgcn");
    }
    for function in context.functions_to_lower(module) {
        let wave_size = with_target(module, Some(Arch::AmdGcn), function, |target| target.wave_size());
        let analyses = &mut context.analyses;
        let mut annotator = Annotator {
            mask: module.types.int(wave_size),
            uniformity: Uniformity::new(module, function, analyses),
            loops: analyses.loops(module, function),
            dominators: analyses.dominators(module, function),
            analyses,
            module,
            function,
            catalog: &context.options.catalog,
            open: Vec::new(),
            stuck: None,
        };
        annotator.walk();
        if let Some(branch) = annotator.stuck.or(annotator.open.pop().map(|open| open.branch)) {
            let error = Diagnostic::error(module.source_span(branch), "failed to annotate CFG");
            let note = "the paths from this divergent branch do not nest; it needs structurizecfg and a single return";
            return context.diagnostics.push(error.with_note(note));
        }
    }
    context.require_valid(module, "si-annotate-control-flow");
}

/// Threads that a branch has switched off.
struct Open {
    branch: InstId,
    /// Where they run again.
    until: BlockId,
    mask: Value,
}

struct Annotator<'a> {
    module: &'a mut Module,
    function: GlobalId,
    catalog: &'a Catalog,
    /// One bit for each thread of the wave.
    mask: TypeId,
    uniformity: Uniformity,
    analyses: &'a mut Analyses,
    dominators: Rc<Dominators>,
    loops: Rc<Loops>,
    open: Vec<Open>,
    /// A branch whose threads cannot be switched on again.
    stuck: Option<InstId>,
}

impl Annotator<'_> {
    /// Depth first, and so into a then block before its join. The graph grows on the way.
    fn walk(&mut self) {
        let entry = self.module.function(self.function).blocks[0];
        let (mut seen, mut path) = (FxHashSet::from_iter([entry]), vec![(entry, 0)]);
        self.visit(entry, &seen);
        while let Some((block, followed)) = path.last_mut() {
            let next = self.module.successors(*block).nth(*followed);
            *followed += 1;
            match next {
                Some(next) if seen.insert(next) => {
                    self.visit(next, &seen);
                    path.push((next, 0));
                }
                Some(_) => {}
                None => _ = path.pop(),
            }
        }
    }

    fn visit(&mut self, block: BlockId, seen: &FxHashSet<BlockId>) {
        let Some(branch) = self.module.terminator(block) else { return };
        let (Op::Br, &[condition, _, Value::Block(otherwise)]) =
            (&self.module[branch].op, self.module.operands(branch))
        else {
            return self.close(block);
        };
        let is_divergent =
            self.uniformity.is_divergent(branch) && !has_tag(self.module, branch, STRUCTURIZED_UNIFORM);
        if seen.contains(&otherwise) {
            self.close(block);
            let otherwise = self.target(branch, 1);
            if let Some(around) =
                self.loops.of(block).filter(|_| is_divergent && self.dominators.dominates(otherwise, block))
            {
                self.open_loop(block, branch, around);
            }
        } else if let Some(phi) = self.else_phi(block, condition) {
            if let Some(then) = self.open.pop_if(|_| is_divergent) {
                self.open_side(branch, "llvm.amdgcn.else", then.mask, rule::ELSE);
            }
            if !self.module.is_used(condition) {
                self.module.erase_inst(phi);
            }
        } else {
            self.close(block);
            if is_divergent {
                self.open_side(branch, "llvm.amdgcn.if", self.module.operands(branch)[0], rule::IF);
            }
        }
    }

    fn target(&self, branch: InstId, side: usize) -> BlockId {
        self.module.operands(branch)[1 + side].as_block().expect("a two-way branch")
    }

    /// The condition, if it holds for just the threads that skipped the then block.
    fn else_phi(&self, block: BlockId, condition: Value) -> Option<InstId> {
        let module = &*self.module;
        self.open.last().filter(|open| open.until == block)?;
        let phi = module.as_phi(condition).filter(|&phi| module[phi].block() == Some(block))?;
        let has_skipped = |from| Some(from) == self.dominators.immediate(block);
        // A kill between the two sides needs the whole mask.
        let is_kill = |inst| module.called_intrinsic(inst).is_some_and(|it| it.name() == "llvm.amdgcn.kill");
        let is_else =
            module.incoming(phi).all(|(value, from)| module.as_u64(value) == Some(has_skipped(from).into()));
        (is_else && !module.block_insts(block).any(is_kill)).then_some(phi)
    }

    fn declare(&mut self, name: &str) -> GlobalId {
        let overloads = vec![self.mask; if name == "llvm.amdgcn.else" { 2 } else { 1 }];
        let intrinsic = self.catalog.lookup(name).found().expect("AMDGPU's table");
        self.module.declare_overload(intrinsic, &overloads).expect("the intrinsic's overloads")
    }

    fn open_side(&mut self, branch: InstId, intrinsic: &str, operand: Value, rule: &'static str) {
        let callee = self.declare(intrinsic);
        let mut b = Builder::before(self.module, branch, rule);
        let pair = b.call(callee, &[operand]);
        let [any_runs, mask] = [0, 1].map(|member| b.extract_value(pair, member));
        b.set_operand(branch, 0, any_runs);
        self.open.push(Open { branch, until: self.target(branch, 1), mask });
    }

    /// A phi collects the threads that have left, and the loop goes on until that is all of them.
    fn open_loop(&mut self, latch: BlockId, branch: InstId, around: LoopId) {
        let (header, leaves) = (self.target(branch, 1), self.module.operands(branch)[0]);
        let origin = Origin::Made { from: branch, rule: rule::LOOP };
        let broken = self.module.prepend_phi(header, self.mask, origin);
        self.module.set_name(broken.into(), "phi.broken");
        let place = self.place_of_break(leaves, branch, around);
        let [if_break, all_left] =
            ["llvm.amdgcn.if.break", "llvm.amdgcn.loop"].map(|name| self.declare(name));
        let mut b = Builder::before(self.module, place, rule::LOOP);
        let (mask, nobody) = (b.call(if_break, &[leaves, broken.into()]), b.zero(self.mask));
        mask.as_inst().inspect(|&call| b.set_origin(call, origin));
        let entry = |from| match from {
            _ if from == latch => (mask, from),
            // An earlier edge back must not forget who has left.
            _ if self.loops.contains(around, from) && self.dominators.dominates(from, latch) => {
                (broken.into(), from)
            }
            _ => (nobody, from),
        };
        let entries: Vec<_> = b.predecessors(header).map(entry).collect();
        b.add_incoming(broken, entries);
        b.move_before(branch);
        let is_done = b.call(all_left, &[mask]);
        b.set_operand(branch, 0, is_done);
        self.open.push(Open { branch, until: self.target(branch, 0), mask });
    }

    /// Near the comparison, so that the two can be selected together.
    fn place_of_break(&self, leaves: Value, branch: InstId, around: LoopId) -> InstId {
        let (module, header) = (&*self.module, self.loops[around].header);
        let is_work = |&inst: &InstId| {
            let name = module.called_intrinsic(inst).map_or("", |it| it.name());
            module[inst].op != Op::Phi && !name.starts_with("llvm.lifetime.") && name != "llvm.pseudoprobe"
        };
        let place = match leaves.as_inst().and_then(|inst| module[inst].block()) {
            Some(home) if self.loops.of(home) == Some(around) => module.terminator(home),
            Some(home) if self.loops.contains(around, home) => None,
            _ if module.as_u64(leaves) == Some(1) => None,
            _ if leaves.is_constant() => module.terminator(header),
            _ => module.block_insts(header).find(is_work),
        };
        place.unwrap_or(branch)
    }

    /// Lets the threads run again that were switched off until `block`.
    fn close(&mut self, mut block: BlockId) {
        let Some(Open { branch, mask, .. }) = self.open.pop_if(|open| open.until == block) else { return };
        let origin = Origin::Made { from: branch, rule: rule::END };
        if !self.dominators.graph.is_reachable(block) {
            self.refresh();
        }
        let home = mask.as_inst().and_then(|inst| self.module[inst].block()).expect("a new mask");
        let is_mask_at_hand = self.dominators.dominates(home, block);
        // That must happen once, not in each iteration.
        if let Some(headed) = self.loops.of(block).filter(|&id| self.loops[id].header == block) {
            let entering =
                self.module.predecessors(block).filter(|&from| !self.loops.contains(headed, from)).collect();
            let name = [self.module.name_bytes(block.into()), b"endcf.split"].concat();
            block = Split::new(self.module, origin).gather(block, entering, name);
        }
        let start = |module: &Module, block| {
            module.block_insts(block).find(|&inst| module[inst].op != Op::Phi && !module[inst].op.is_pad())
        };
        let Some(first) = start(self.module, block) else { return };
        if self.module[first].op == Op::Unreachable {
            return;
        }
        if !is_mask_at_hand {
            if !self.module.successors(home).any(|target| target == block) {
                return self.stuck = Some(branch);
            }
            self.refresh();
            block = Split::new(self.module, origin).edge(&self.loops, home, block);
            self.refresh();
        }
        let (callee, place) =
            (self.declare("llvm.amdgcn.end.cf"), start(self.module, block).unwrap_or(first));
        let mut b = Builder::before(self.module, place, rule::END);
        if let Value::Inst(call) = b.call(callee, &[mask]) {
            b.set_origin(call, origin);
            b[call].attachments.remove(MdKind::DBG);
            b[place].records = std::mem::take(&mut b[call].records);
        }
    }

    /// A new block before a loop changes nothing for the others, so this can wait until it is asked about.
    fn refresh(&mut self) {
        self.analyses.forget(self.function);
        self.dominators = self.analyses.dominators(self.module, self.function);
        self.loops = self.analyses.loops(self.module, self.function);
    }
}
