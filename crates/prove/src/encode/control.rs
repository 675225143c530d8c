//! Branches, loops and returns.
//!
//! Each way through the function waits at a block until all others that lead there have arrived, and then they go
//! on as one. A loop is thereby unrolled, one iteration after another.

use std::collections::BTreeMap;

use irpad_interp::decoded::{Action, Edge, Instruction, Operand, Routine};
use rustc_hash::FxHashSet;

use super::{Beyond, Encoder, Path, Registers};
use crate::term::Term;
use crate::value::Value;
use crate::{Result, limits, not_modelled};

#[derive(Clone)]
struct State<'t> {
    path: Path<'t>,
    registers: Registers<'t>,
}

/// The ways that are waiting, by their turn and their block.
type Waiting<'t> = BTreeMap<(Turn, u32), State<'t>>;

/// A place in the order of blocks. A loop starts again just after the last block that leads back to it.
type Turn = (usize, bool);

impl<'t> Encoder<'t> {
    /// Leaves `self.path` at the ways on which it returns. Absent if there is none.
    pub(super) fn routine(
        &mut self,
        routine: &Routine,
        arguments: Vec<Value<'t>>,
    ) -> Result<Option<Value<'t>>> {
        let order = Order::of(routine);
        let mut registers: Registers = arguments.into_iter().map(Some).collect();
        registers.resize(routine.registers as usize, None);
        let mut waiting = Waiting::from([(((0, false), 0), State { path: self.path.clone(), registers })]);
        let mut returned: Option<State> = None;
        // For each block, how it was last reached, and how often that has changed while going round a loop.
        let mut rounds = vec![(self.path.reached, 0); routine.block_starts.len()];
        while let Some((((_, is_repeat), block), State { path, mut registers })) = waiting.pop_first() {
            self.path = path;
            let (last, count) = &mut rounds[block as usize];
            *count += usize::from(is_repeat && *last != self.path.reached);
            *last = self.path.reached;
            if *count > limits::ITERATIONS || is_repeat && self.work > limits::STEPS / 8 {
                self.give_up_if(self.terms.bool(true), Beyond::Iterations);
                continue;
            }
            let Some(end) = self.block(routine, block, &mut registers)? else { continue };
            if let Action::Return = end.action {
                let result =
                    end.operands.first().map_or(Ok(Value::void()), |&it| self.operand(&registers, it))?;
                let state = State { path: self.path.clone(), registers: vec![Some(result)] };
                returned = Some(returned.map_or(state.clone(), |earlier| earlier.merge(state)));
                continue;
            }
            for (condition, edge) in self.exits(end, &mut registers)? {
                let path = self.path.restricted(condition);
                if !path.reached.is_false() {
                    let state = State { path, registers: self.moved(edge, &registers)? };
                    let key = (order.turn(block, edge.block), edge.block);
                    let merged = waiting.remove(&key).map_or(state.clone(), |earlier| earlier.merge(state));
                    waiting.insert(key, merged);
                }
            }
        }
        let Some(State { path, mut registers }) = returned else {
            self.restrict(self.terms.bool(false));
            return Ok(None);
        };
        self.path = path;
        Ok(registers.remove(0))
    }

    /// Gives its terminator, unless no way gets there.
    fn block<'r>(
        &mut self,
        routine: &'r Routine,
        block: u32,
        registers: &mut Registers<'t>,
    ) -> Result<Option<&'r Instruction>> {
        for instruction in &routine.code[routine.block_starts[block as usize] as usize..] {
            self.spend(1 + registers.len() / 64)?;
            if self.path.reached.is_false() {
                break;
            } else if matches!(
                instruction.action,
                Action::Jump(_) | Action::Branch(_) | Action::Switch(_) | Action::Return
            ) {
                return Ok(Some(instruction));
            }
            let args = instruction
                .operands
                .iter()
                .map(|&it| self.operand(registers, it))
                .collect::<Result<Vec<_>>>()?;
            let result = self.compute(instruction, &args)?;
            match (&instruction.action, instruction.result) {
                (_, Some(register)) => registers[register as usize] = Some(result),
                (Action::Check(_), None) => remember(registers, instruction.operands[0], result),
                _ => {}
            }
        }
        Ok(None)
    }

    /// The edges out of a terminator, each with its condition.
    fn exits<'r>(
        &mut self,
        end: &'r Instruction,
        registers: &mut Registers<'t>,
    ) -> Result<Vec<(Term<'t>, &'r Edge)>> {
        if let Action::Jump(edge) = &end.action {
            return Ok(vec![(self.terms.bool(true), edge)]);
        }
        let key = self.operand(registers, end.operands[0])?.lane(0);
        let key = self.definite(key);
        remember(registers, end.operands[0], key.into());
        match &end.action {
            Action::Branch(edges) => Ok(vec![(key.is_set(), &edges[0]), (!key.is_set(), &edges[1])]),
            Action::Switch(switch) if let Some(default) = &switch.default => {
                let mut cases: Vec<_> = switch.cases.iter().collect();
                cases.sort_by_key(|(value, _)| value.unsigned());
                let mut exits: Vec<_> = cases
                    .into_iter()
                    .map(|(value, edge)| (key.bits.equals(self.terms.constant(value.clone())), edge))
                    .collect();
                exits.push((!self.terms.any(exits.iter().map(|exit| exit.0)), default));
                Ok(exits)
            }
            _ => not_modelled("'indirectbr'"),
        }
    }

    fn moved(&mut self, edge: &Edge, registers: &Registers<'t>) -> Result<Registers<'t>> {
        let mut moved = registers.clone();
        for one in edge.moves.iter() {
            moved[one.to as usize] = Some(self.operand(registers, one.from)?);
        }
        Ok(moved)
    }
}

/// Once a value has proved to be well defined, later uses need no readings of it.
fn remember<'t>(registers: &mut Registers<'t>, operand: Operand, value: Value<'t>) {
    if let Operand::Register(index) = operand {
        registers[index as usize] = Some(value);
    }
}

impl<'t> State<'t> {
    fn merge(self, other: Self) -> Self {
        let (common, own): (Vec<Term>, Vec<Term>) =
            self.path.known.iter().partition(|it| other.path.known.contains(it));
        // The condition that parted the two is the plainest that tells them apart.
        let first = own.into_iter().find(|&it| other.path.known.contains(&!it)).unwrap_or(self.path.reached);
        let merge = |pair: (Option<Value<'t>>, Option<Value<'t>>)| match pair {
            (Some(a), Some(b)) if a != b => Some(a.or_else(first, &b)),
            (a, b) => a.or(b),
        };
        let reached = self.path.reached | other.path.reached;
        let path = Path {
            reached,
            known: [common, vec![reached]].concat(),
            calls: first.ite(self.path.calls, other.path.calls),
        };
        Self { path, registers: self.registers.into_iter().zip(other.registers).map(merge).collect() }
    }
}

/// A reverse postorder of the blocks in which a loop comes before what follows it.
struct Order {
    position: Vec<usize>,
    /// For each block, the last position from which an edge leads to it.
    last_source: Vec<usize>,
}

impl Order {
    fn of(routine: &Routine) -> Self {
        let successors: Vec<_> =
            routine.block_starts.iter().map(|&start| successors(&routine.code[start as usize..])).collect();
        let mut postorder = Vec::new();
        let (mut stack, mut seen) = (vec![(0, exits_last(&successors, 0))], FxHashSet::from_iter([0]));
        while let Some((block, pending)) = stack.last_mut() {
            match pending.pop() {
                Some(next) if seen.insert(next) => stack.push((next, exits_last(&successors, next))),
                Some(_) => {}
                None => {
                    postorder.push(*block);
                    stack.pop();
                }
            }
        }
        let (mut position, mut last_source) = (vec![0; successors.len()], vec![0; successors.len()]);
        for (at, &block) in postorder.iter().rev().enumerate() {
            position[block] = at;
            successors[block].iter().for_each(|&next| last_source[next] = at);
        }
        Self { position, last_source }
    }

    fn turn(&self, from: u32, to: u32) -> Turn {
        let (from, to) = (from as usize, to as usize);
        if self.position[to] > self.position[from] {
            (self.position[to], false)
        } else {
            (self.last_source[to], true)
        }
    }
}

fn successors(code: &[Instruction]) -> Vec<usize> {
    let edges = |instruction: &Instruction| match &instruction.action {
        Action::Jump(edge) => Some(vec![edge.block]),
        Action::Branch(edges) => Some(vec![edges[0].block, edges[1].block]),
        Action::Switch(switch) => {
            let mut blocks: Vec<_> =
                switch.cases.values().chain(&switch.default).map(|edge| edge.block).collect();
            blocks.sort_unstable();
            Some(blocks)
        }
        Action::Return | Action::Stop(_) => Some(Vec::new()),
        _ => None,
    };
    code.iter().find_map(edges).unwrap_or_default().into_iter().map(|block| block as usize).collect()
}

/// A block's successors, with those last that do not soon lead back to it.
fn exits_last(successors: &[Vec<usize>], block: usize) -> Vec<usize> {
    const FARTHEST: usize = 256;
    let distance_back = |&start: &usize| {
        let (mut queue, mut seen) = (vec![start], FxHashSet::from_iter([start]));
        let reached = |at: &usize| {
            let next = queue.get(*at).copied();
            queue.extend(next.iter().flat_map(|&next| &successors[next]).filter(|&&next| seen.insert(next)));
            next == Some(block)
        };
        (0..FARTHEST.min(successors.len())).find(reached).unwrap_or(FARTHEST)
    };
    let mut sorted = successors[block].clone();
    sorted.sort_by_cached_key(distance_back);
    sorted
}
