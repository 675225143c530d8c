//! Runs a decoded function on terms in place of values. It takes every way at once, each under its condition.

mod calls;
mod control;
mod float;
mod integer;
mod library;
pub mod memory;
mod objects;
mod predicated;
mod promise;
mod vector;

use irpad_interp::decoded::{Action, Effect, Instruction, LaneOp, Lanewise, Operand, Program, Pure, Shape};
use irpad_interp::{Datum, Object, Pointer, Scalar, Stop};
use irpad_ir::{CastOp, Int};

pub use self::calls::{Call, Sight};
use self::memory::Write;
use self::objects::{Access, Lifetime};
pub use self::objects::{Kind, Local};
use crate::term::{Choice, Role, Side, Term, Terms, Variable};
use crate::value::{Lane, Value};
use crate::world::{Name, World, reading};
use crate::{Result, limits, not_modelled};

pub const TOO_LARGE: &str = "the function is too large for the solver";

/// How a point of the function is reached.
#[derive(Clone)]
pub struct Path<'t> {
    pub reached: Term<'t>,
    /// Conditions that hold wherever `reached` does.
    known: Vec<Term<'t>>,
    /// How many unknown functions have been called on the way.
    pub calls: Term<'t>,
}

/// All that one function does.
pub struct Encoder<'t> {
    pub terms: &'t Terms,
    pub world: &'t World<'t>,
    pub program: &'t Program<'t>,
    pub side: Side,
    /// At the end, the ways on which the function returns.
    pub path: Path<'t>,
    pub result: Option<Value<'t>>,
    /// Each of these is undefined behaviour.
    pub undefined: Vec<Term<'t>>,
    /// Where the run goes on past what is encoded, each with what it would take to follow it.
    pub unfollowed: Vec<(Term<'t>, Beyond)>,
    pub calls: Vec<Call<'t>>,
    pub locals: Vec<Local<'t>>,
    /// After's locals, which Before's are matched with.
    partners: Vec<Local<'t>>,
    /// Whether any allocation may fail, and not only one that has a partner.
    allocations_fail: bool,
    pub writes: Vec<Write<'t>>,
    lifetimes: Vec<Lifetime<'t>>,
    accesses: Vec<Access<'t>>,
    /// The object of each pointer parameter of the function that is checked.
    parameters: Vec<Option<Term<'t>>>,
    /// Whether a pointer's term shows which parameter it is based on. An unknown call or an `inttoptr` ends that.
    pub knows_bases: bool,
    pub uses_heap: bool,
    /// What each `freeze` made of its operand's bits.
    pub frozen: Vec<(Term<'t>, Term<'t>)>,
    depth: usize,
    work: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Beyond {
    Iterations,
    Construct(&'static str),
}

type Registers<'t> = Vec<Option<Value<'t>>>;

impl<'t> Encoder<'t> {
    /// `partners` is absent for a function that is looked at alone.
    pub fn run(
        world: &'t World<'t>,
        program: &'t Program<'t>,
        side: Side,
        partners: Option<&[Local<'t>]>,
    ) -> Result<Self> {
        let terms = world.terms;
        let arguments: Vec<_> = world.arguments.iter().map(|argument| argument.read(side)).collect();
        let object = |argument: &Value<'t>| match *argument {
            Value::Lane(Lane { scalar: Scalar::Pointer(_), object, .. }) => Some(object),
            _ => None,
        };
        let mut encoder = Self {
            terms,
            world,
            program,
            side,
            path: Path {
                reached: terms.bool(true),
                known: Vec::new(),
                calls: terms.int(calls::COUNT_BITS, 0),
            },
            result: None,
            undefined: Vec::new(),
            unfollowed: Vec::new(),
            calls: Vec::new(),
            locals: Vec::new(),
            partners: partners.unwrap_or_default().to_vec(),
            allocations_fail: partners.is_none(),
            writes: Vec::new(),
            lifetimes: Vec::new(),
            accesses: Vec::new(),
            parameters: arguments.iter().map(object).collect(),
            knows_bases: true,
            uses_heap: false,
            frozen: Vec::new(),
            depth: 0,
            work: 0,
        };
        encoder.result = encoder.routine(&program.routines[0], arguments)?;
        if let Some(result) = encoder.result.clone() {
            result.lanes().into_iter().for_each(|lane| encoder.escape(lane.object));
        }
        Ok(encoder)
    }

    /// Whether it is run to rule results out, so that it must err on the side of allowing them.
    fn is_alone(&self) -> bool {
        self.side == Side::Before && self.allocations_fail
    }

    fn spend(&mut self, work: usize) -> Result<()> {
        self.work += work;
        if self.work > limits::STEPS || self.terms.count() > limits::TERMS {
            return Err(TOO_LARGE.into());
        }
        Ok(())
    }

    fn undefined_if(&mut self, condition: Term<'t>) {
        let condition = self.path.reached & condition;
        if !condition.is_false() && !self.undefined.contains(&condition) {
            self.undefined.push(condition);
        }
    }

    /// Goes on only where the condition holds.
    fn restrict(&mut self, condition: Term<'t>) {
        self.path = self.path.restricted(condition);
    }

    fn give_up_if(&mut self, condition: Term<'t>, beyond: Beyond) {
        self.unfollowed
            .extend(Some((self.path.reached & condition, beyond)).filter(|(it, _)| !it.is_false()));
    }

    fn choice(&self, kind: Choice, usual: Term<'t>) -> Term<'t> {
        self.terms.variable(Variable { role: Role::Choice(kind), side: self.side, usual: usual.usual() })
    }

    /// A lane that must have one value, on pain of undefined behaviour, if `matters`.
    fn definite_if(&mut self, matters: Term<'t>, lane: Lane<'t>) -> Lane<'t> {
        self.undefined_if(matters & lane.is_ill_defined());
        Lane { poison: self.terms.bool(false), ..lane.usual() }
    }

    fn definite(&mut self, lane: Lane<'t>) -> Lane<'t> {
        self.definite_if(self.terms.bool(true), lane)
    }

    /// Turns the readings of a value into choices, so that later uses agree on it.
    fn settle(&self, value: &Value<'t>) -> Value<'t> {
        value.map_readings(|reading| self.choice(Choice::Freeze, reading.usual))
    }

    fn freeze(&mut self, value: &Value<'t>) -> Value<'t> {
        let frozen = self.settle(value).map(&mut |lane| {
            let any = Lane::new(lane.scalar, self.choice(Choice::Freeze, lane.bits));
            let object = if lane.poison.is_true() { any.object } else { lane.object };
            Lane { bits: lane.poison.ite(any.bits, lane.bits), object, ..any }
        });
        let pairs =
            value.lanes().into_iter().zip(frozen.lanes()).map(|(old, new)| (old.bits.usual(), new.bits));
        self.frozen.extend(pairs);
        frozen
    }

    fn operand(&mut self, registers: &Registers<'t>, operand: Operand) -> Result<Value<'t>> {
        match operand {
            Operand::Register(index) => match &registers[index as usize] {
                Some(value) => Ok(value.reread(self.terms)),
                None => not_modelled("a use that its definition does not reach"),
            },
            Operand::Constant(index) => self.constant(
                &self.program.constants[index as usize],
                &self.program.constant_shapes[index as usize],
            ),
        }
    }

    fn constant(&mut self, datum: &Datum, shape: &Shape) -> Result<Value<'t>> {
        let (terms, blank) =
            (self.terms, Value::build(shape, &mut |scalar| Lane::poison(self.terms, scalar)));
        let lane = |(poison, leaf): (Lane<'t>, &Datum)| {
            let number = |bits: u128| {
                Lane::new(poison.scalar, terms.constant(Int::from_big(poison.scalar.bits(), &bits.into())))
            };
            Ok(match *leaf {
                Datum::Int(ref int) => Lane::int(terms.constant(int.clone())),
                Datum::Float(float) => number(float.bits),
                Datum::Undef => Lane::new(poison.scalar, reading(number(0).bits, self.side)),
                Datum::Pointer(Pointer { object: Object::Global(id), offset, .. }) => Lane {
                    object: self.world.named(&Name::of(self.program.module, id)),
                    ..number(offset as u128)
                },
                Datum::Pointer(Pointer { offset, .. }) => self.constant_address(number(offset as u128))?,
                _ => poison,
            })
        };
        blank
            .lanes()
            .into_iter()
            .zip(datum.leaves())
            .map(lane)
            .collect::<Result<_>>()
            .map(|lanes| blank.with_lanes(lanes))
    }

    /// An instruction that is no terminator.
    fn compute(&mut self, instruction: &Instruction, args: &[Value<'t>]) -> Result<Value<'t>> {
        match &instruction.action {
            Action::Pure(pure) => return self.pure(pure, args),
            Action::Check(promise) => return self.check(promise, &args[0]),
            Action::Load { shape, align } => return self.load(args[0].lane(0), shape, *align),
            Action::Store { shape, align } => self.store(args[1].lane(0), shape, *align, &args[0])?,
            Action::Call(site) => return self.call(instruction.inst, site, args),
            Action::Predicated(call) => return self.predicated(call, args),
            Action::Effect(Effect::Assume) => {
                let condition = self.definite(args[0].lane(0));
                self.undefined_if(!condition.is_set());
            }
            Action::Effect(effect) => return self.effect(effect, instruction, args),
            Action::Stop(stop) => {
                match stop {
                    Stop::Undefined(_) => self.undefined_if(self.terms.bool(true)),
                    Stop::Abort => self.trap(instruction.inst),
                    Stop::Unsupported(what) => return not_modelled(what),
                    _ => return Err(stop.to_string()),
                }
                self.restrict(self.terms.bool(false));
            }
            Action::Jump(_) | Action::Branch(_) | Action::Switch(_) | Action::Return => {
                unreachable!("control flow is the caller's")
            }
        }
        Ok(Value::void())
    }

    fn pure(&mut self, pure: &Pure, args: &[Value<'t>]) -> Result<Value<'t>> {
        Ok(match pure {
            Pure::Lanewise(op) => self.lanewise(op, args)?,
            Pure::Pair(ops) => Value::list([self.lanewise(&ops[0], args)?, self.lanewise(&ops[1], args)?]),
            Pure::Vector(op) => self.vector(op, args)?,
            Pure::Address(address) => {
                let lane =
                    |at| self.offset_by(address, &args.iter().map(|arg| arg.lane(at)).collect::<Vec<_>>());
                address.lanes.map_or_else(|| lane(0).into(), |lanes| Value::list((0..lanes).map(lane)))
            }
            Pure::BitCast(_, to) => match args[0].lane(0).scalar {
                Scalar::Pointer(_) => Value::build(to, &mut |_| args[0].lane(0)),
                _ => self.bitcast(&args[0].lanes(), to),
            },
            Pure::Select(flags) => {
                let chosen = match &args[0] {
                    &Value::Lane(bit) => {
                        args[1].or_else(bit.is_set(), &args[2]).map(&mut |lane| lane.or_poison(bit.poison))
                    }
                    bits => Value::list(
                        bits.lanes()
                            .into_iter()
                            .enumerate()
                            .map(|(at, bit)| select(bit, args[1].lane(at), args[2].lane(at))),
                    ),
                };
                self.with_fast_math(&chosen, *flags)?
            }
            Pure::Freeze(_) => self.freeze(&args[0]),
            Pure::ExtractValue(path) => {
                path.iter().fold(&args[0], |outer, &index| &outer.members()[index as usize]).clone()
            }
            Pure::InsertValue(path) => insert(&args[0], path, &args[1]),
            Pure::Copy => args[0].clone(),
        })
    }

    fn lanewise(&mut self, op: &Lanewise, args: &[Value<'t>]) -> Result<Value<'t>> {
        let mut lane = |at| {
            self.scalar(op, &args[..op.operands.len()].iter().map(|arg| arg.lane(at)).collect::<Vec<_>>())
        };
        match op.lanes {
            Some(lanes) => (0..lanes).map(lane).collect::<Result<Vec<_>>>().map(Value::list),
            None => lane(0).map(Value::Lane),
        }
    }

    fn scalar(&mut self, op: &Lanewise, args: &[Lane<'t>]) -> Result<Lane<'t>> {
        self.spend(1)?;
        let is_float = |scalar: &Scalar| matches!(scalar, Scalar::Float(_));
        let result = match (op.op, args[0].scalar) {
            _ if op.operands.iter().chain([&op.result]).any(is_float) => self.float(op, args)?,
            (LaneOp::Cast(CastOp::IntToPtr), _) => self.pointer_at(args[0].bits)?,
            (_, Scalar::Pointer(_)) => self.on_pointers(op, args)?,
            _ => {
                if op.is_division() {
                    self.undefined_if(integer::division_traps(op.op, args[0], args[1]));
                }
                integer::apply(op, args)?
            }
        };
        Ok(result.or_poison(self.terms.any(args.iter().map(|arg| arg.poison))))
    }

    /// The same bits, cut into other lanes. A lane is poison if any of its bits is.
    fn bitcast(&self, lanes: &[Lane<'t>], to: &Shape) -> Value<'t> {
        let count = to.lanes().unwrap_or(1) as u32;
        let mut ranks = (0..count).map(|at| if self.world.big_endian { count - 1 - at } else { at });
        let low_first = self.low_first(lanes.to_vec());
        Value::build(to, &mut |scalar| cut(&low_first, ranks.next().unwrap_or(0) * scalar.bits(), scalar))
    }

    /// From the order of memory to that of significance, or back.
    fn low_first<T>(&self, mut parts: Vec<T>) -> Vec<T> {
        if self.world.big_endian {
            parts.reverse();
        }
        parts
    }
}

impl<'t> Path<'t> {
    fn restricted(&self, condition: Term<'t>) -> Self {
        if condition.is_true() || self.known.contains(&condition) {
            return self.clone();
        }
        let reached = if self.known.contains(&!condition) {
            condition.terms.bool(false)
        } else {
            self.reached & condition
        };
        Self { reached, known: [&self.known[..], &[condition, reached]].concat(), calls: self.calls }
    }

    /// A condition, simplified by what is known here.
    fn given(&self, condition: Term<'t>) -> Term<'t> {
        if self.known.contains(&condition) { condition.terms.bool(true) } else { condition }
    }
}

fn select<'t>(condition: Lane<'t>, on_true: Lane<'t>, on_false: Lane<'t>) -> Lane<'t> {
    on_true.or_else(condition.is_set(), on_false).or_poison(condition.poison)
}

fn insert<'t>(outer: &Value<'t>, path: &[u32], member: &Value<'t>) -> Value<'t> {
    let Some((&index, rest)) = path.split_first() else { return member.clone() };
    Value::list(
        (0..)
            .zip(outer.members())
            .map(|(at, old)| if at == index { insert(old, rest, member) } else { old.clone() }),
    )
}

/// The lane that starts `low` bits into `parts`, which are equally wide and have the least significant first.
fn cut<'t>(parts: &[Lane<'t>], low: u32, to: Scalar) -> Lane<'t> {
    let width = parts[0].scalar.bits();
    let covered = &parts[(low / width) as usize..(low + to.bits()).div_ceil(width) as usize];
    let bits = covered[1..].iter().fold(covered[0].bits, |joined, part| part.bits.concat(joined));
    Lane::new(to, bits.extract(low % width, to.bits()))
        .or_poison(bits.terms.any(covered.iter().map(|part| part.poison)))
}
