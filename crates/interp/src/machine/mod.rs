//! Runs a [`Program`]. Calls use the machine's own stack, never the host's.

mod bind;
mod calls;
mod effects;
mod predicated;
pub mod shortcut;
mod stand_ins;
pub mod varargs;

use irpad_ir::{AttrKind, AttrList, InstId, Int};
use irpad_source::Fuel;
use smallvec::SmallVec;

use self::shortcut::Shortcut;
pub use self::stand_ins::OutsideCall;
use self::stand_ins::StandIns;
use crate::choice::Choices;
use crate::libc::{Library, Search};
use crate::memory::Memory;

use crate::program::Program;
use crate::program::code::{Action, Edge, Instruction, Operand, Routine, Switch};
use crate::stop::{Result, undefined};
use crate::{Datum, Inputs, MemoryAccess, Object, Pointer, Stop, Trace};

pub struct Machine<'p> {
    program: &'p Program<'p>,
    registers: Vec<Datum>,
    frame: Frame<'p>,
    callers: Vec<Frame<'p>>,
    /// The lanes that all frames' registers can hold.
    weight: u64,
    /// For the values of `phi`s, which change all at once.
    in_transit: Vec<Datum>,
    pub world: World<'p>,
    /// The start of each of the inputs' buffers.
    pub buffers: Vec<Pointer>,
}

/// All that an instruction can change, registers apart.
pub struct World<'p> {
    pub memory: Memory,
    pub choices: Choices,
    pub fuel: Fuel,
    pub library: Library<'p>,
    pub trace: Option<Trace>,
    pub outside_calls: Vec<OutsideCall<'p>>,
    /// Absent if a declaration stops the run.
    stand_ins: Option<StandIns>,
    /// The objects of all frames, the newest last.
    stack: Vec<Pointer>,
}

struct Frame<'p> {
    routine: &'p Routine,
    /// The index of the instruction after the one that is running.
    next: usize,
    /// Where its registers and its objects start.
    base: usize,
    stack_mark: usize,
    varargs: Pointer,
    /// A call of `qsort` or `bsearch` that waits for its comparator.
    search: Option<Box<Search>>,
}

#[inline(always)]
fn read<'a>(constants: &'a [Datum], registers: &'a [Datum], base: usize, operand: Operand) -> &'a Datum {
    match operand {
        Operand::Register(index) => &registers[base + index as usize],
        Operand::Constant(index) => &constants[index as usize],
    }
}

impl<'p> Machine<'p> {
    pub fn new(program: &'p Program, choices: Choices, fuel: Fuel, library: Library<'p>) -> Self {
        let world = World {
            memory: program.memory.clone(),
            choices,
            fuel,
            library,
            trace: None,
            outside_calls: Vec::new(),
            stand_ins: None,
            stack: Vec::new(),
        };
        let frame = Frame::new(&program.routines[0], 0, 0);
        let (registers, callers, in_transit, buffers) = Default::default();
        Self { program, registers, frame, callers, weight: 0, in_transit, world, buffers }
    }

    pub fn run(&mut self, inputs: &Inputs) -> Result<Datum> {
        let arguments = self.bind(inputs)?;
        self.protect_read_only(inputs);
        if inputs.stand_ins {
            self.provide_stand_ins(inputs);
        }
        self.set_variables(inputs)?;
        for &constructor in &self.program.constructors {
            self.run_routine(&self.program.routines[constructor as usize], Vec::new())?;
        }
        match self.run_routine(&self.program.routines[0], arguments) {
            Err(Stop::Exit(_) | Stop::Abort) if self.must_return() => {
                undefined("the program ends inside a call that is marked willreturn")
            }
            end => end,
        }
    }

    fn must_return(&self) -> bool {
        let module = self.program.module;
        let promises = |list: &AttrList| module.attributes.has(list.function, AttrKind::WillReturn);
        self.call_stack().into_iter().any(|inst| {
            module[inst].op.as_call().is_some_and(|call| promises(&call.attributes))
                || module.function_of(inst.into()).is_some_and(|id| promises(&module.function(id).attributes))
        })
    }

    /// The running instruction, then the calls that led to it.
    pub fn call_stack(&self) -> Vec<InstId> {
        let frames = std::iter::once(&self.frame).chain(self.callers.iter().rev());
        frames.filter_map(|frame| Some(frame.routine.code[frame.next.checked_sub(1)?].inst)).collect()
    }

    fn run_routine(&mut self, routine: &'p Routine, arguments: Vec<Datum>) -> Result<Datum> {
        (self.registers, self.frame, self.weight) = (arguments, Frame::new(routine, 0, 0), 0);
        self.open_frame()?;
        if self.world.trace.is_some() { self.execute::<true>() } else { self.execute::<false>() }
    }

    fn execute<const TRACED: bool>(&mut self) -> Result<Datum> {
        loop {
            if !TRACED && !matches!(self.frame.routine.code[self.frame.next].shortcut, Shortcut::None) {
                self.take_shortcuts();
            }
            let instruction = &self.frame.routine.code[self.frame.next];
            self.frame.next += 1;
            self.world.fuel.burn(instruction.cost.into())?;
            if TRACED {
                self.trace_begin(instruction);
            }
            let operand = |index: usize| {
                read(&self.program.constants, &self.registers, self.frame.base, instruction.operands[index])
            };
            let edge = match &instruction.action {
                Action::Jump(edge) => edge,
                Action::Branch(edges) => match operand(0) {
                    Datum::Int(condition) => &edges[usize::from(condition.narrow() == Some(0))],
                    other => return undefined(format!("the branch's condition is {}", other.flaw())),
                },
                Action::Switch(switch) => choose_case(switch, operand(0))?,
                Action::Call(site) => {
                    self.call(instruction, site)?;
                    continue;
                }
                Action::Return => {
                    let result =
                        if instruction.operands.is_empty() { Datum::void() } else { operand(0).clone() };
                    match self.leave(result)? {
                        Some(result) => return Ok(result),
                        None => continue,
                    }
                }
                _ => {
                    let result = self.compute(instruction)?;
                    self.finish::<TRACED>(instruction, result);
                    continue;
                }
            };
            self.jump::<TRACED>(edge);
        }
    }

    #[inline(always)]
    fn compute(&mut self, instruction: &Instruction) -> Result<Datum> {
        let mut args = SmallVec::<[&Datum; 6]>::new();
        for &operand in &instruction.operands {
            args.push(read(&self.program.constants, &self.registers, self.frame.base, operand));
        }
        let world = &mut self.world;
        match &instruction.action {
            Action::Pure(pure) => pure.apply(&args, &world.memory, &mut world.choices),
            Action::Load { shape, align } => {
                let pointer = world.aligned(args[0], *align)?;
                let datum = world.memory.load(pointer, shape, &mut world.choices)?;
                world.note_access(None, false, pointer, shape.size, &datum);
                Ok(datum)
            }
            Action::Store { shape, align } => {
                let pointer = world.aligned(args[1], *align)?;
                world.memory.store(pointer, shape, args[0], &mut world.choices)?;
                world.note_access(None, true, pointer, shape.size, args[0]);
                Ok(NO_RESULT)
            }
            Action::Check(promise) => promise.check(args[0], &world.memory, &mut world.choices),
            Action::Predicated(predicated) => world.predicated(predicated, &args),
            Action::Effect(effect) => world.effect(effect, &args, &self.frame, self.program.module),
            Action::Stop(stop) => Err(stop.clone()),
            Action::Jump(_) | Action::Branch(_) | Action::Switch(_) | Action::Call(_) | Action::Return => {
                unreachable!("control flow is the caller's")
            }
        }
    }

    #[inline(always)]
    fn finish<const TRACED: bool>(&mut self, instruction: &Instruction, result: Datum) {
        let Some(register) = instruction.result else { return };
        if TRACED && let Some(step) = self.world.trace.as_mut().and_then(Trace::current) {
            // A check on an instruction's own result amends its step; other checks leave no mark.
            let in_place = instruction.operands.first() == Some(&Operand::Register(register));
            if !instruction.is_implied() || in_place && step.inst == instruction.inst && step.result.is_some()
            {
                step.result = Some(result.clone());
            }
        }
        self.registers[self.frame.base + register as usize] = result;
    }

    #[inline(always)]
    fn jump<const TRACED: bool>(&mut self, edge: &Edge) {
        let base = self.frame.base;
        self.frame.next = self.frame.routine.block_starts[edge.block as usize] as usize;
        for one in edge.moves.iter().rev() {
            self.in_transit.push(read(&self.program.constants, &self.registers, base, one.from).clone());
        }
        for one in edge.moves.iter() {
            let Some(datum) = self.in_transit.pop() else { break };
            if TRACED && let Some(trace) = &mut self.world.trace {
                trace.begin(one.phi, self.callers.len(), Vec::new(), datum.lanes().len() as u64);
                trace.current().into_iter().for_each(|step| step.result = Some(datum.clone()));
            }
            self.registers[base + one.to as usize] = datum;
        }
    }

    fn trace_begin(&mut self, instruction: &Instruction) {
        if let Some(trace) =
            self.world.trace.as_mut().filter(|trace| !trace.truncated && !instruction.is_implied())
        {
            let operands = instruction
                .operands
                .iter()
                .map(|&at| read(&self.program.constants, &self.registers, self.frame.base, at));
            trace.begin(
                instruction.inst,
                self.callers.len(),
                operands.cloned().collect(),
                instruction.cost.into(),
            );
        }
    }
}

/// What stands for the result of an instruction that has none.
pub const NO_RESULT: Datum = Datum::Poison;

impl<'p> Frame<'p> {
    fn new(routine: &'p Routine, base: usize, stack_mark: usize) -> Self {
        Self { routine, next: 0, base, stack_mark, varargs: Pointer::NULL, search: None }
    }
}

impl World<'_> {
    #[inline]
    fn note_access(&mut self, lane: Option<usize>, write: bool, pointer: Pointer, size: u64, datum: &Datum) {
        if let Some(step) = self.trace.as_mut().and_then(Trace::current) {
            let pointer = self.memory.resolve(pointer);
            step.accesses.push(MemoryAccess { lane, write, pointer, size, datum: datum.clone() });
        }
    }

    /// An address that is about to be used.
    #[inline]
    fn aligned(&mut self, address: &Datum, align: u64) -> Result<Pointer> {
        let pointer = pointer(address)?;
        Memory::check_align(pointer, align, &mut self.choices)?;
        Ok(pointer)
    }

    /// Pays first, so that a run that is short of fuel does not take the memory. A size past the limit is named so.
    pub fn allocate(&mut self, object: Object, size: u64, align: u64, state: u8) -> Result<Pointer> {
        if size <= crate::limits::MEMORY_BYTES {
            self.burn_bytes(size)?;
        }
        self.memory.allocate(object, size, align, state)
    }

    /// Pays for work on this many bytes.
    pub fn burn_bytes(&mut self, bytes: u64) -> Result<()> {
        Ok(self.fuel.burn(bytes.min(crate::limits::MEMORY_BYTES) / 32)?)
    }
}

#[inline]
pub fn pointer(address: &Datum) -> Result<Pointer> {
    match address {
        &Datum::Pointer(pointer) => Ok(pointer),
        _ => undefined(format!("the address is {}", address.flaw())),
    }
}

fn choose_case<'a>(switch: &'a Switch, key: &Datum) -> Result<&'a Edge> {
    let case = match key {
        Datum::Int(key) => switch.cases.get(key),
        Datum::Pointer(target) => switch.cases.get(&Int::new(64, target.address())),
        other => return undefined(format!("what the branch goes by is {}", other.flaw())),
    };
    case.or(switch.default.as_ref()).map_or_else(|| undefined("the address is none of the listed blocks"), Ok)
}
