//! Between the solver's values and the interpreter's inputs.

mod allowed;

use irpad_interp::refine::Pair;
use irpad_interp::{Buffer, Datum, Inputs, Object, Pointer, Scalar};
use irpad_ir::arith::Float;
use irpad_ir::{GlobalId, Int};
use rustc_hash::FxHashMap;

pub use self::allowed::{allows, rules_out};
use crate::encode::memory::Byte;
use crate::refinement::Refinement;
use crate::term::{Question, Term};
use crate::value::{Lane, Value};
use crate::world::{INITIAL_BYTE, Name, Outside, World};

/// The largest buffer of a counterexample.
const MOST_BYTES: u64 = 1024;

type Values<'t> = FxHashMap<Term<'t>, Int>;

/// Knows which terms make up the inputs.
pub struct Reader<'a, 't> {
    refinement: &'a Refinement<'t>,
    pair: &'a Pair<'t>,
    world: &'t World<'t>,
    /// The bytes of the initial memory that matter, each with its object and its offset.
    bytes: Vec<(Byte<'t>, Term<'t>, Term<'t>)>,
}

impl<'a, 't> Reader<'a, 't> {
    /// Narrows the question to what the interpreter can set up, and has it ask for all that describes that.
    pub fn new(refinement: &'a Refinement<'t>, pair: &'a Pair<'t>, question: &mut Question<'t>) -> Self {
        let (world, terms) = (refinement.before.world, refinement.before.terms);
        let read = terms.applications(&[question.formula], INITIAL_BYTE).into_iter();
        let bytes: Vec<_> =
            read.map(|(bits, place)| (Byte::unpack(bits, world.scope.undef), place[0], place[1])).collect();
        let (probes, mut limits) = (&mut question.probes, Vec::new());
        for &(byte, object, offset) in &bytes {
            probes.extend([byte.data, byte.poison, byte.undef, byte.object, object, offset]);
        }
        let globals = || world.global_objects().map(|(object, _)| object);
        probes.extend(globals().flat_map(|object| [object, world.size(object), world.address(object)]));
        for &object in world.objects.borrow().iter() {
            probes.extend([object, world.size(object), world.address(object)]);
            let shared = world.global_objects().filter(|(_, global)| is_shared_variable(pair, &global.name));
            let is_variable = shared
                .map(|(it, global)| object.equals(it) & world.size(it).equals(world.offset(global.size)));
            let is_buffer = world.object(world.globals.len() as u64).below(object)
                & world.size(object).at_most(world.offset(MOST_BYTES))
                & world.is_writable(object)
                & world.starts_alive(object)
                & !world.is_on_heap(object);
            limits.push(object.is_zero() | terms.any(is_variable) | is_buffer);
        }
        let calls = &refinement.before.calls;
        for outside in world.arguments.iter().chain(calls.iter().filter_map(|call| call.result.as_ref())) {
            probes.extend(
                outside.value.lanes().into_iter().flat_map(Lane::terms).chain(outside.undef.iter().copied()),
            );
        }
        for call in calls {
            probes.extend([call.moment.path.reached, call.returns]);
            limits.push(!call.unwinds);
        }
        if !question.formula.is_false() {
            question.formula = question.formula & terms.all(limits);
        }
        Self { refinement, pair, world, bytes }
    }

    pub fn inputs(&self, values: &Values<'t>) -> Inputs {
        let mut model = Model { reader: self, values, buffers: Vec::new() };
        let module = self.pair.before.module;
        let arguments = self.world.arguments.iter().map(|argument| model.datum(argument)).collect();
        let mut inputs = Inputs { stand_ins: true, ..Inputs::new(self.pair.vscale, arguments) };
        let made = self.refinement.before.calls.iter().filter(|call| model.holds(call.moment.path.reached));
        for (number, call) in (1..).zip(made.collect::<Vec<_>>()) {
            if !model.holds(call.returns) {
                inputs.last_call = Some(number);
            } else if let Some((callee, result)) = module.called_function(call.inst).zip(call.result.as_ref())
            {
                inputs.add_result(callee, model.datum(result));
            }
        }
        for (number, global) in (1..).zip(&self.world.globals) {
            let is_read = self.bytes.iter().any(|&(_, object, _)| model.number(object) == number);
            if let Some(id) =
                model.global(number).filter(|_| is_read && !global.is_constant && global.size <= MOST_BYTES)
            {
                inputs.variables.push((id, model.buffer(number, global.size)));
            }
        }
        while let Some(&number) = model.buffers.get(inputs.buffers.len()) {
            let (size, address) = model.place(number);
            let align = 1 << (address | Buffer::DEFAULT_ALIGN).trailing_zeros();
            inputs.buffers.push(Buffer { align, ..model.buffer(number, size.min(MOST_BYTES)) });
        }
        inputs
    }
}

/// Whether a pointer among the inputs can lead to this global in both runs.
fn is_shared_variable(pair: &Pair, name: &Name) -> bool {
    [&pair.before, &pair.after].iter().all(|program| {
        let module = program.module;
        let is_public = |id: GlobalId| module[id].as_variable().is_some() && !module[id].linkage.is_local();
        program.addresses.keys().any(|&id| is_public(id) && Name::of(module, id) == *name)
    })
}

struct Model<'a, 't> {
    reader: &'a Reader<'a, 't>,
    values: &'a Values<'t>,
    /// The numbers of the objects that have become buffers.
    buffers: Vec<u64>,
}

impl<'t> Model<'_, 't> {
    fn number(&self, term: Term<'t>) -> u64 {
        self.values.get(&term).and_then(Int::to_u64).unwrap_or(0)
    }

    fn holds(&self, condition: Term<'t>) -> bool {
        self.number(condition) != 0
    }

    fn global(&self, number: u64) -> Option<GlobalId> {
        let (world, program) = (self.reader.world, &self.reader.pair.before);
        let name = &world.global(world.object(number))?.name;
        program.addresses.keys().copied().find(|&id| Name::of(program.module, id) == *name)
    }

    /// The size and the address of an object.
    fn place(&self, number: u64) -> (u64, u64) {
        let world = self.reader.world;
        let known = world.objects.borrow().iter().copied().find(|&object| self.number(object) == number);
        let object = known.unwrap_or(world.object(number));
        (self.number(world.size(object)), self.number(world.address(object)))
    }

    fn pointer(&mut self, number: u64, offset: u64) -> Datum {
        let object = match self.global(number) {
            _ if number == 0 => return Datum::Pointer(Pointer::new(Object::None, offset as i64)),
            Some(id) => Object::Global(id),
            None => {
                self.buffers.extend((!self.buffers.contains(&number)).then_some(number));
                Object::Buffer(self.buffers.iter().position(|&known| known == number).unwrap_or(0) as u32)
            }
        };
        let offset = Int::new(self.reader.world.pointer_bits, offset).to_i64().unwrap_or(0);
        Datum::Pointer(Pointer::new(object, offset))
    }

    fn datum(&mut self, outside: &Outside<'t>) -> Datum {
        self.members(&outside.value, &mut outside.undef.iter().copied())
    }

    fn members(&mut self, value: &Value<'t>, undef: &mut dyn Iterator<Item = Term<'t>>) -> Datum {
        let lane = match value {
            Value::List(members) => {
                return Datum::list(
                    members.iter().map(|member| self.members(member, undef)).collect::<Vec<_>>(),
                );
            }
            Value::Lane(lane) => lane,
        };
        let (is_undef, bits) = (undef.next().is_some_and(|it| self.holds(it)), &self.values[&lane.bits]);
        match lane.scalar {
            _ if self.holds(lane.poison) => Datum::Poison,
            _ if is_undef => Datum::Undef,
            Scalar::Int(_) => Datum::Int(bits.clone()),
            Scalar::Float(kind) => Datum::Float(Float::new(kind, bits.unsigned().try_into().unwrap_or(0))),
            Scalar::Pointer(_) => self.pointer(self.number(lane.object), self.number(lane.bits)),
        }
    }

    /// Bytes, or pointers if the function loads one from it.
    fn buffer(&mut self, number: u64, size: u64) -> Buffer {
        let world = self.reader.world;
        let own = self.reader.bytes.iter().filter(|&&(_, object, _)| self.number(object) == number);
        let bytes: Vec<_> = own.map(|&(byte, _, offset)| (self.number(offset), byte)).collect();
        let is_address = |byte: &Byte<'t>| world.objects.borrow().contains(&byte.object);
        let element = if bytes.iter().any(|(_, byte)| is_address(byte)) {
            Scalar::Pointer(world.pointer_bits)
        } else {
            Scalar::Int(8)
        };
        let value = |index: u64| {
            let rank = |offset: u64| {
                if world.big_endian {
                    element.size() - 1 - offset % element.size()
                } else {
                    offset % element.size()
                }
            };
            let parts: Vec<_> = bytes.iter().filter(|(offset, _)| offset / element.size() == index).collect();
            let bits = parts
                .iter()
                .fold(0, |bits, &&(offset, byte)| bits | self.number(byte.data) << (8 * rank(offset)));
            let object = parts
                .iter()
                .find(|(_, byte)| is_address(byte))
                .map_or(0, |(_, byte)| self.number(byte.object));
            match element {
                _ if parts.iter().any(|(_, byte)| self.holds(byte.poison)) => Datum::Poison,
                _ if parts.iter().any(|(_, byte)| self.holds(byte.undef)) => Datum::Undef,
                Scalar::Pointer(_) => self.pointer(object, bits.wrapping_sub(self.place(object).1)),
                _ => Datum::Int(Int::new(8, bits)),
            }
        };
        Buffer::new(element, (0..size.div_ceil(element.size())).map(value).collect())
    }
}
