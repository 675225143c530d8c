//! Turns a function's instructions into a [`Routine`].

use std::rc::Rc;

use irpad_ir::{
    AttrKind, AttrList, BinaryOp, BlockId, Call, Flags, GlobalId, InstId, Int, Module, Op, RmwOp, TypeId,
    Value,
};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::code::{Action, CallSite, Edge, Effect, Instruction, Move, Operand, Routine, Switch};
use super::constants::block_address;
use super::intrinsics::lane_op;
use super::promise::Promise;
use super::{Loader, check_convention, global_name, vscale_range};
use crate::Stop;
use crate::machine::shortcut::Shortcut;
use crate::ops::lane::LaneOp;
use crate::stop::{Result, undefined, unsupported};

pub type Operands = SmallVec<[Operand; 4]>;

struct Decoder<'a, 'm> {
    loader: &'a mut Loader<'m>,
    module: &'m Module,
    routine: Routine,
    /// The register of each argument and instruction, and the index of each block.
    numbers: FxHashMap<Value, u32>,
    moves: FxHashMap<(BlockId, BlockId), Result<Rc<[Move]>>>,
}

pub(super) fn routine(loader: &mut Loader, function: GlobalId) -> Routine {
    let module = loader.program.module;
    let routine = Routine { function, code: Vec::new(), block_starts: Vec::new(), registers: 0, weight: 0 };
    let mut decoder =
        Decoder { loader, module, routine, numbers: FxHashMap::default(), moves: FxHashMap::default() };
    decoder.number_values();
    let blocks = &module.function(function).blocks;
    blocks.iter().for_each(|&block| decoder.collect_moves(block));
    for (index, &block) in blocks.iter().enumerate() {
        decoder.routine.block_starts.push(decoder.routine.code.len() as u32);
        for (position, inst) in module.block_insts(block).enumerate() {
            let prologue = if index + position == 0 { decoder.prologue(inst) } else { Ok(()) };
            if let Err(stop) = prologue.and_then(|()| decoder.instruction(inst, block)) {
                decoder.emit(inst, Action::Stop(stop), smallvec![], None);
            }
        }
    }
    decoder.routine
}

impl Decoder<'_, '_> {
    fn number_values(&mut self) {
        let (module, id) = (self.module, self.routine.function);
        let function = module.function(id);
        self.numbers.extend(function.blocks.iter().map(|&block| block.into()).zip(0..));
        let arguments = function.arguments.iter().map(|&argument| Value::Arg(argument));
        for value in arguments.chain(module.function_insts(id).map(Value::Inst)) {
            if module.type_of(value) != TypeId::VOID {
                let register = self.new_register(module.type_of(value));
                self.numbers.insert(value, register);
            }
        }
    }

    fn new_register(&mut self, ty: TypeId) -> u32 {
        self.routine.weight += self.weight(ty);
        self.routine.registers += 1;
        self.routine.registers - 1
    }

    fn weight(&mut self, ty: TypeId) -> u64 {
        self.loader.shapes.of_value(ty).map_or(1, |shape| shape.weight)
    }

    /// The moves on each edge into `block`.
    fn collect_moves(&mut self, block: BlockId) {
        let module = self.module;
        let mut edges: FxHashMap<BlockId, Result<Vec<Move>>> = FxHashMap::default();
        for phi in module.block_insts(block).take_while(|&inst| module[inst].op == Op::Phi) {
            for (value, from) in module.incoming(phi) {
                let (operand, to) = (self.operand(value), self.numbers[&phi.into()]);
                match (edges.entry(from).or_insert_with(|| Ok(Vec::new())), operand) {
                    (Ok(moves), _) if moves.last().is_some_and(|last| last.phi == phi) => {}
                    (Ok(moves), Ok(from)) => moves.push(Move { from, to, phi }),
                    (moves, Err(stop)) => *moves = Err(stop),
                    (Err(_), _) => {}
                }
            }
        }
        self.moves.extend(edges.into_iter().map(|(from, moves)| ((from, block), moves.map(Rc::from))));
    }

    fn edge(&self, from: BlockId, to: Value) -> Result<Edge> {
        let moves = to.as_block().and_then(|to| self.moves.get(&(from, to))).cloned();
        let moves: Rc<[Move]> = moves.transpose()?.unwrap_or_default();
        // The phis of a block have consecutive registers.
        let overwritten =
            |one: &Move| matches!(one.from, Operand::Register(from) if (moves[0].to..one.to).contains(&from));
        Ok(Edge { block: self.numbers[&to], entangled: moves.iter().any(overwritten), moves })
    }

    fn operand(&mut self, value: Value) -> Result<Operand> {
        match self.numbers.get(&value) {
            Some(&register) => Ok(Operand::Register(register)),
            None => self.loader.constant(value),
        }
    }

    /// Those that hold data: not blocks, not metadata.
    fn operands(&mut self, values: &[Value]) -> Result<Operands> {
        let data = values.iter().filter(|value| !matches!(value, Value::Block(_) | Value::Metadata(_)));
        data.map(|&value| self.operand(value)).collect()
    }

    fn emit(&mut self, inst: InstId, action: Action, operands: Operands, result: Option<u32>) {
        let module = self.module;
        let first = module.operands(inst).first().map_or(TypeId::VOID, |&operand| module.type_of(operand));
        let first = if module.types.is_vector(first) || module.types.is_aggregate(first) {
            self.weight(first)
        } else {
            1
        };
        let cost = self.weight(module[inst].ty).max(first) as u32;
        let mut instruction =
            Instruction { shortcut: Shortcut::of(&action), action, operands, result, cost, inst };
        instruction.cost -= u32::from(instruction.is_implied());
        self.routine.code.push(instruction);
    }

    /// `operand` once it is checked. Only with `in_place` may its own register change.
    fn checked(&mut self, inst: InstId, value: Value, promise: Promise, in_place: bool) -> Result<Operand> {
        let subject = promise.subject;
        self.all_checked(inst, value, vec![promise], subject, in_place)
    }

    /// Poison from any of the promises breaks a `noundef` in any other.
    fn all_checked(
        &mut self,
        inst: InstId,
        value: Value,
        mut promises: Vec<Promise>,
        subject: &'static str,
        in_place: bool,
    ) -> Result<Operand> {
        let (mut operand, noundef) = (self.operand(value)?, promises.iter().any(|promise| promise.noundef));
        promises.retain(|promise| !promise.is_empty());
        promises.dedup();
        for promise in promises {
            let result = promise.may_poison().then(|| match operand {
                Operand::Register(register) if in_place => register,
                _ => self.new_register(self.module.type_of(value)),
            });
            self.emit(
                inst,
                Action::Check(Box::new(Promise { noundef, subject, ..promise })),
                smallvec![operand],
                result,
            );
            operand = result.map_or(operand, Operand::Register);
        }
        Ok(operand)
    }

    fn prologue(&mut self, first: InstId) -> Result<()> {
        let (module, id) = (self.module, self.routine.function);
        let vscale = self.loader.shapes.vscale;
        if !vscale_range(module, id).contains(&vscale) {
            return Err(Stop::BadInput(format!(
                "vscale {vscale} is outside the vscale_range of {}",
                global_name(module, id)
            )));
        }
        let function = module.function(id);
        for (index, &argument) in function.arguments.iter().enumerate() {
            let set = function.attributes.param(index);
            let mut promise = Promise { subject: "an argument", ..Promise::of_attributes(module, set) };
            if let Some(ty) = module.attributes.ty(set, AttrKind::ByVal) {
                let shape = self.loader.shapes.in_memory(ty)?;
                let copy = Effect::CopyArgument {
                    size: shape.stride(),
                    align: promise.align.take().unwrap_or(shape.align),
                };
                self.emit(
                    first,
                    Action::Effect(copy),
                    smallvec![Operand::Register(index as u32)],
                    Some(index as u32),
                );
            }
            self.checked(first, argument.into(), promise, true)?;
        }
        Ok(())
    }

    fn instruction(&mut self, inst: InstId, block: BlockId) -> Result<()> {
        let module = self.module;
        let (data, values) = (&module[inst], module.operands(inst));
        let mut promises = vec![Promise::of_metadata(module, inst)];
        self.loader
            .shapes
            .of_value(data.ty)
            .or_else(|stop| if data.op.is_pad() { unsupported(data.op.keyword()) } else { Err(stop) })?;
        let decoded = match &data.op {
            Op::Phi => {
                promises[0].fast_math = data.flags;
                None
            }
            Op::Call(call) | Op::Invoke(call) => {
                let sets = attribute_lists(module, inst, call).map(|list| list.ret);
                promises.extend(sets.map(|set| Promise::of_attributes(module, set)));
                if module.called_intrinsic(inst).is_none() {
                    promises[0].fast_math = data.flags;
                }
                Some(self.call(inst, call)?)
            }
            Op::Ret if never_returns(module, &module.function(self.routine.function).attributes) => {
                return undefined("a function that is marked noreturn returns");
            }
            Op::Ret if !values.is_empty() => {
                let promise =
                    Promise::of_attributes(module, module.function(self.routine.function).attributes.ret);
                Some((
                    Action::Return,
                    smallvec![self.checked(
                        inst,
                        values[0],
                        Promise { subject: "the result", ..promise },
                        false
                    )?],
                ))
            }
            Op::Switch => Some((self.control(inst, block)?, self.operands(&values[..1])?)),
            op if op.is_terminator() => Some((self.control(inst, block)?, self.operands(values)?)),
            op @ (Op::Load { .. } | Op::Store { .. }) if data.flags.contains(Flags::VOLATILE) => {
                let name = if matches!(op, Op::Load { .. }) { "volatile.load" } else { "volatile.store" };
                let address = self.operands(&values[values.len() - 1..])?;
                self.emit(inst, Action::Effect(Effect::Volatile(name)), address, None);
                Some((self.action(inst)?, self.operands(values)?))
            }
            _ => Some((self.action(inst)?, self.operands(values)?)),
        };
        let result = self.numbers.get(&inst.into()).copied();
        if let Some((action, operands)) = decoded {
            self.emit(inst, action, operands, result);
        }
        if result.is_some() {
            self.all_checked(inst, inst.into(), promises, "the result", true)?;
        }
        if data
            .op
            .as_call()
            .is_some_and(|call| attribute_lists(module, inst, call).any(|list| never_returns(module, list)))
        {
            return undefined("a call that is marked noreturn returns");
        }
        // Nothing here throws, so an `invoke` always returns.
        if let (Op::Invoke(_), [.., normal, _, _]) = (&data.op, values) {
            self.emit(inst, Action::Jump(self.edge(block, *normal)?), smallvec![], None);
        }
        Ok(())
    }

    fn control(&self, inst: InstId, block: BlockId) -> Result<Action> {
        let module = self.module;
        let edge = |to: &Value| self.edge(block, *to);
        let switch =
            |cases: Result<_>, default| Ok(Action::Switch(Box::new(Switch { cases: cases?, default })));
        match (&module[inst].op, module.operands(inst)) {
            (Op::Ret, _) => Ok(Action::Return),
            (Op::Br, [to]) => edge(to).map(Action::Jump),
            (Op::Br, [_, on_true, on_false]) => {
                Ok(Action::Branch(Box::new([edge(on_true)?, edge(on_false)?])))
            }
            (Op::Switch, [_, default, cases @ ..]) => {
                let cases = cases
                    .chunks_exact(2)
                    .filter_map(|case| Some((module.as_int(case[0])?.clone(), &case[1])));
                switch(cases.map(|(key, to)| Ok((key, edge(to)?))).collect(), Some(edge(default)?))
            }
            (Op::IndirectBr, [_, targets @ ..]) => {
                let cases =
                    targets.iter().filter_map(|to| Some((Int::new(64, block_address(to.as_block()?)), to)));
                switch(cases.map(|(key, to)| Ok((key, edge(to)?))).collect(), None)
            }
            (Op::Unreachable, _) => undefined("'unreachable' was reached"),
            (op, _) => unsupported(op.keyword()),
        }
    }

    fn action(&mut self, inst: InstId) -> Result<Action> {
        let module = self.module;
        let (data, values) = (&module[inst], module.operands(inst));
        let shapes = &mut self.loader.shapes;
        Ok(Action::Effect(match data.op {
            Op::Load { align, .. } => {
                return Ok(Action::Load { shape: shapes.of_value(data.ty)?, align: align.bytes() });
            }
            Op::Store { align, .. } => {
                return Ok(Action::Store {
                    shape: shapes.of_value(module.type_of(values[0]))?,
                    align: align.bytes(),
                });
            }
            Op::Alloca { allocated, align } => {
                let starts = |user| {
                    module.called_intrinsic(user).is_some_and(|callee| callee.name() == "llvm.lifetime.start")
                };
                let dormant = module.uses(inst.into()).any(|edge| starts(edge.user));
                Effect::Alloca { size: shapes.in_memory(allocated)?.stride(), align: align.bytes(), dormant }
            }
            Op::Fence(_) => Effect::Nothing,
            Op::CmpXchg { align, .. } => {
                let scalar = shapes.scalar(module.type_of(values[1]))?;
                Effect::CompareExchange {
                    scalar,
                    align: align.bytes(),
                    weak: data.flags.contains(Flags::WEAK),
                }
            }
            Op::AtomicRmw { op, align, .. } => {
                let shape = shapes.of_value(data.ty)?;
                let combine = update_op(op)?
                    .map(|op| self.loader.lanewise(op, Flags::empty(), data.ty, &[values[1]; 2]));
                Effect::Update { op, combine: combine.transpose()?, shape, align: align.bytes() }
            }
            Op::VaArg => Effect::VaArg(shapes.of_value(data.ty)?),
            _ => return self.loader.pure(&data.op, data.flags, data.ty, values).map(Action::Pure),
        }))
    }

    fn assume_bundles(&mut self, inst: InstId, call: &Call) -> Result<()> {
        let module = self.module;
        for (tag, range) in call.bundle_ranges() {
            let operands = &module.operands(inst)[range];
            if let Some(promise) = Promise::of_bundle(module, &module.names.text(tag), operands)? {
                self.checked(inst, operands[0], promise, false)?;
            }
        }
        Ok(())
    }

    fn call(&mut self, inst: InstId, call: &Call) -> Result<(Action, Operands)> {
        let module = self.module;
        let (args, intrinsic) = (module.call_args(inst), module.called_intrinsic(inst));
        let mut operands = Operands::new();
        for (index, &arg) in args.iter().enumerate().filter(|(_, arg)| arg.as_metadata().is_none()) {
            let promise = |list: &AttrList| {
                let (set, promise) = (list.param(index), Promise::of_attributes(module, list.param(index)));
                // An intrinsic checks alignment as it accesses memory, and `byval`'s is that of the copy.
                let is_elsewhere = intrinsic.is_some() && module.touches_memory(inst)
                    || module.attributes.has(set, AttrKind::ByVal);
                Promise { align: promise.align.filter(|_| !is_elsewhere), ..promise }
            };
            let promises = attribute_lists(module, inst, call).map(promise).collect();
            operands.push(self.all_checked(inst, arg, promises, "an argument", false)?);
        }
        if let Some(intrinsic) = intrinsic {
            if intrinsic.name() == "llvm.assume" {
                self.assume_bundles(inst, call)?;
            }
            return Ok((self.loader.intrinsic(inst, intrinsic.name(), &mut operands)?, operands));
        }
        let target = module.callee(inst).unwrap_or(inst.into());
        let callee =
            target.as_global().and_then(|function| self.loader.program.callee_of.get(&function)).copied();
        match target.as_global().filter(|_| callee.is_some()) {
            Some(function) => check_convention(module, inst, function)?,
            None => operands.push(self.operand(target)?),
        }
        let (types, shapes): (Vec<_>, _) =
            (args.iter().map(|&arg| module.type_of(arg)).collect(), &mut self.loader.shapes);
        let passed = |(index, &ty)| {
            let by_value = module.attributes.ty(call.attributes.param(index), AttrKind::ByVal);
            Ok((shapes.in_memory(by_value.unwrap_or(ty))?, by_value.is_some()))
        };
        let arguments = types.iter().enumerate().map(passed).collect::<Result<_>>()?;
        let result_type = module[inst].ty;
        let site = CallSite { callee, types, arguments, result_type, result: shapes.of_value(result_type)? };
        Ok((Action::Call(Box::new(site)), operands))
    }
}

/// Those of a call, and of its callee unless that is an intrinsic. A body checks its own too, but the two lists
/// together may promise more than each alone.
fn attribute_lists<'m>(
    module: &'m Module,
    inst: InstId,
    call: &'m Call,
) -> impl Iterator<Item = &'m AttrList> {
    let callee = module.called_function(inst).map(|callee| module.function(callee));
    let own = callee.filter(|callee| callee.intrinsic.is_none()).map(|callee| &callee.attributes);
    std::iter::once(&call.attributes).chain(own)
}

fn never_returns(module: &Module, list: &AttrList) -> bool {
    module.attributes.has(list.function, AttrKind::NoReturn)
}

/// How `atomicrmw` combines the old value with its operand. `nand` inverts the result after.
fn update_op(op: RmwOp) -> Result<Option<LaneOp>> {
    let name = match op {
        RmwOp::Xchg => return Ok(None),
        RmwOp::Nand => return Ok(Some(LaneOp::Binary(BinaryOp::And))),
        RmwOp::Max => "smax",
        RmwOp::Min => "smin",
        RmwOp::FMax => "maxnum",
        RmwOp::FMin => "minnum",
        RmwOp::FMaximum => "maximum",
        RmwOp::FMinimum => "minimum",
        RmwOp::USubSat => "usub.sat",
        _ => op.keyword(),
    };
    let found = BinaryOp::from_keyword(name).map(LaneOp::Binary).or_else(|| lane_op(name));
    found.map_or_else(|| unsupported(format!("atomicrmw {name}")), |op| Ok(Some(op)))
}
