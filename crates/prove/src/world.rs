//! What Before and After share: their arguments, the objects in memory, and what unknown functions do.
//!
//! An object has a number. 0 is null's, the globals follow, and any other below [`FIRST_LOCAL`] is the caller's.

use std::cell::{Cell, RefCell};

use irpad_interp::decoded::{Action, Allocation, Operand, Program, Routine, Status, state};
use irpad_interp::{Object, Scalar};
use irpad_ir::{GlobalId, Linkage, Module};

use crate::encode::memory::{Byte, width};
use crate::term::{Role, Side, Sort, Term, Terms, Variable};
use crate::value::{Lane, Value};
use crate::{Result, not_modelled};

pub const OBJECT_BITS: u32 = 16;
/// The first number of an object that one of the two functions allocates.
pub const FIRST_LOCAL: u64 = 1 << (OBJECT_BITS - 1);
/// The unknown function from an object and an offset to the byte that is there at the start.
pub const INITIAL_BYTE: &str = "initial";
/// A larger constant may hold anything, for all that a load at an unknown offset can tell.
const MOST_TABLE_BYTES: usize = 1024;

/// Which surroundings count.
#[derive(Clone, Copy)]
pub struct Scope {
    /// Whether arguments, memory and the results of calls may be `undef`.
    pub undef: bool,
    /// Whether unknown functions write and free memory, which their stand-ins in the interpreter do not.
    pub writing_calls: bool,
}

pub struct World<'t> {
    pub terms: &'t Terms,
    pub scope: Scope,
    pub pointer_bits: u32,
    pub big_endian: bool,
    pub arguments: Vec<Outside<'t>>,
    pub globals: Vec<Global>,
    /// The globals that Before reaches and After does not.
    pub dropped: Vec<Name>,
    /// The terms for the caller's objects that have come up.
    pub objects: RefCell<Vec<Term<'t>>>,
    /// Whether it matters that objects do not overlap.
    pub compares_addresses: Cell<bool>,
}

/// A value that comes from the surroundings.
#[derive(Clone)]
pub struct Outside<'t> {
    pub value: Value<'t>,
    /// For each lane, whether it is `undef` instead.
    pub undef: Vec<Term<'t>>,
}

#[derive(PartialEq)]
pub struct Global {
    pub name: Name,
    pub size: u64,
    /// Whether it may be larger, as a declaration may.
    pub is_open_ended: bool,
    pub align: u64,
    pub is_constant: bool,
    pub is_mergeable: bool,
    /// Its initializer, if it has one.
    contents: Option<Vec<Stored>>,
}

/// What makes a global the same in two modules.
#[derive(Clone, PartialEq)]
pub enum Name {
    Text(Vec<u8>),
    Number(usize),
}

#[derive(Clone, PartialEq)]
enum Stored {
    Number(u8),
    Undef,
    Poison,
    /// This byte of the address at this offset of a global.
    Address(Name, i64, u32),
}

impl Name {
    pub fn of(module: &Module, id: GlobalId) -> Self {
        let unnamed = || module.globals().filter(|&other| module.name(other.into()).is_none());
        match module.name_bytes(id.into()) {
            b"" => Self::Number(unnamed().position(|other| other == id).unwrap_or(0)),
            name => Self::Text(name.into()),
        }
    }
}

impl<'t> Outside<'t> {
    /// As one of the two functions sees it.
    pub fn read(&self, side: Side) -> Value<'t> {
        let mut flags = self.undef.iter();
        self.value.map(&mut |lane| match flags.next() {
            Some(undef) if !undef.is_false() => {
                Lane { bits: undef.ite(reading(lane.bits, side), lane.bits), ..lane }
            }
            _ => lane,
        })
    }
}

pub fn reading(usual: Term, side: Side) -> Term {
    usual.terms.variable(Variable { role: Role::Reading, side, usual: usual.usual() })
}

impl<'t> World<'t> {
    pub fn new(terms: &'t Terms, before: &Program, after: &Program, scope: Scope) -> Result<Self> {
        let names = |program: &Program| {
            program.addresses.keys().map(|&id| Name::of(program.module, id)).collect::<Vec<_>>()
        };
        let (mut dropped, kept) = (names(before), names(after));
        dropped.retain(|name| !kept.contains(name));
        let mut world = Self {
            dropped,
            terms,
            scope,
            pointer_bits: before.memory.pointer_bits,
            big_endian: before.memory.big_endian,
            arguments: Vec::new(),
            globals: Vec::new(),
            objects: RefCell::default(),
            compares_addresses: Cell::new(false),
        };
        [before, after].into_iter().try_for_each(|program| world.add_globals(program))?;
        let demanded = demanded_at_once(&before.routines[0]);
        for (index, shape) in (0..).zip(&before.parameters) {
            // Before has undefined behaviour on the values that this leaves out.
            let may_be_flawed = !demanded.contains(&Operand::Register(index));
            let flag = |is_open: bool| if is_open { terms.input(Sort::Bool) } else { terms.bool(false) };
            let value = Value::build(shape, &mut |scalar| {
                let lane =
                    Lane::new(scalar, terms.input(Sort::Bits(scalar.bits()))).or_poison(flag(may_be_flawed));
                match scalar {
                    Scalar::Pointer(_) => Lane {
                        object: world.callers_object(terms.input(Sort::Bits(OBJECT_BITS - 1))),
                        ..lane
                    },
                    _ => lane,
                }
            });
            let undef = value.lanes().iter().map(|_| flag(may_be_flawed && scope.undef)).collect();
            world.arguments.push(Outside { value, undef });
        }
        Ok(world)
    }

    fn add_globals(&mut self, program: &Program) -> Result<()> {
        let mut ids: Vec<_> = program.addresses.keys().copied().collect();
        ids.sort_unstable();
        for id in ids
            .into_iter()
            .filter(|&id| program.module[id].as_function().is_none_or(|it| it.intrinsic.is_none()))
        {
            let new = Global::of(program, id)?;
            match self.globals.iter_mut().find(|old| old.name == new.name) {
                None => self.globals.push(new),
                // A pass may give a variable that it defines another alignment.
                Some(old)
                    if old.is_same_but_for_alignment(&new)
                        && (new.contents.is_some() || new.align <= old.align) =>
                {
                    *old = new
                }
                Some(_) => {
                    return not_modelled(format!(
                        "a change to {}",
                        irpad_interp::decoded::global_name(program.module, id)
                    ));
                }
            }
        }
        if self.globals.len() as u64 >= FIRST_LOCAL / 2 { not_modelled("so many globals") } else { Ok(()) }
    }

    pub fn object(&self, number: u64) -> Term<'t> {
        self.terms.int(OBJECT_BITS, number)
    }

    pub fn offset(&self, bytes: u64) -> Term<'t> {
        self.terms.int(self.pointer_bits, bytes)
    }

    pub fn named(&self, name: &Name) -> Term<'t> {
        self.object(
            self.globals.iter().position(|global| global.name == *name).map_or(0, |index| index as u64 + 1),
        )
    }

    pub fn global(&self, object: Term<'t>) -> Option<&Global> {
        self.globals.get(usize::try_from(object.as_u64()?).ok()?.checked_sub(1)?)
    }

    /// The object with these low bits in its number, which was there before the call.
    pub fn callers_object(&self, bits: Term<'t>) -> Term<'t> {
        let object = bits.extract(0, OBJECT_BITS - 1).resize(OBJECT_BITS, false);
        let mut objects = self.objects.borrow_mut();
        if !objects.contains(&object) {
            objects.push(object);
        }
        object
    }

    fn unknown_size(&self, object: Term<'t>) -> Term<'t> {
        self.terms
            .unknown("size", &[object], Sort::Bits(self.pointer_bits - 1))
            .resize(self.pointer_bits, false)
    }

    fn unknown_address(&self, object: Term<'t>) -> Term<'t> {
        self.terms.unknown("address", &[object], Sort::Bits(self.pointer_bits))
    }

    pub fn property(&self, name: &str, object: Term<'t>) -> Term<'t> {
        self.terms.unknown(name, &[object], Sort::Bool)
    }

    /// This and the next four are for objects that are not local.
    pub fn size(&self, object: Term<'t>) -> Term<'t> {
        match self.global(object) {
            Some(global) if !global.is_open_ended => self.offset(global.size),
            _ if object.as_u64() == Some(0) => self.offset(0),
            _ => self.unknown_size(object),
        }
    }

    pub fn address(&self, object: Term<'t>) -> Term<'t> {
        if object.as_u64() == Some(0) { self.offset(0) } else { self.unknown_address(object) }
    }

    pub fn is_writable(&self, object: Term<'t>) -> Term<'t> {
        self.global(object)
            .map_or_else(|| self.property("writable", object), |global| self.terms.bool(!global.is_constant))
    }

    pub fn is_on_heap(&self, object: Term<'t>) -> Term<'t> {
        if object.as_int().is_some() { self.terms.bool(false) } else { self.property("heap", object) }
    }

    pub fn starts_alive(&self, object: Term<'t>) -> Term<'t> {
        if object.as_int().is_some() { self.terms.bool(true) } else { self.property("alive", object) }
    }

    /// The numbers of the globals.
    pub fn global_objects(&self) -> impl Iterator<Item = (Term<'t>, &Global)> {
        (1..).map(|number| self.object(number)).zip(&self.globals)
    }

    /// What holds of the objects that are not local, wherever they lie.
    pub fn facts(&self) -> Term<'t> {
        let objects = self.objects.borrow();
        let is_placed = |object| {
            let address = self.address(object);
            !address.is_zero() & address.at_most(!self.size(object))
        };
        let mut facts: Vec<_> = objects.iter().map(|&object| object.is_zero() | is_placed(object)).collect();
        for (object, global) in self.global_objects() {
            let is_aligned = (self.address(object) & self.offset(global.align - 1)).is_zero();
            facts.extend([
                is_placed(object),
                is_aligned,
                self.offset(global.size).at_most(self.size(object)),
            ]);
        }
        // A term for an object may turn out to be null's or a global's number.
        for known in
            (0..=self.globals.len() as u64).map(|number| self.object(number)).filter(|_| !objects.is_empty())
        {
            facts.extend([
                self.unknown_size(known).equals(self.size(known)),
                self.unknown_address(known).equals(self.address(known)),
                self.property("writable", known).equals(self.is_writable(known)),
                self.property("alive", known),
                !self.property("heap", known),
            ]);
        }
        self.terms.all(facts)
    }

    /// What an object that is not local holds at the start.
    pub fn initial_byte(&self, object: Term<'t>, offset: Term<'t>) -> Byte<'t> {
        let contents = self
            .global(object)
            .filter(|global| global.is_constant)
            .and_then(|global| global.contents.as_ref());
        match (contents, offset.as_u64()) {
            (Some(contents), Some(at)) => self.stored(contents.get(at as usize).unwrap_or(&Stored::Poison)),
            (Some(contents), None) if contents.len() <= MOST_TABLE_BYTES => {
                let last = self.stored(contents.last().unwrap_or(&Stored::Poison));
                let pick = |rest, (at, byte)| self.stored(byte).or_else(offset.equals(self.offset(at)), rest);
                (0..).zip(contents).fold(last, pick)
            }
            _ => {
                let bits = self.terms.unknown(INITIAL_BYTE, &[object, offset], Sort::Bits(Byte::BITS));
                Byte::unpack(bits, self.scope.undef)
            }
        }
    }

    fn stored(&self, stored: &Stored) -> Byte<'t> {
        let number = |value: u8| Byte {
            width: self.terms.int(width::BITS, width::ANY),
            ..Byte::number(self.terms.int(8, value.into()))
        };
        match *stored {
            Stored::Number(value) => number(value),
            Stored::Undef => Byte { undef: self.terms.bool(true), ..number(0) },
            Stored::Poison => Byte { poison: self.terms.bool(true), ..number(0) },
            Stored::Address(ref name, offset, index) => {
                let object = self.named(name);
                let data = (self.address(object) + self.offset(offset as u64)).extract(8 * index, 8);
                Byte { data, object, ..number(0) }
            }
        }
    }
}

/// Operands that must be well defined, in instructions that are sure to run.
fn demanded_at_once(routine: &Routine) -> Vec<Operand> {
    let mut demanded = Vec::new();
    for instruction in &routine.code {
        let (position, goes_on) = match &instruction.action {
            Action::Check(promise) => (promise.noundef.then_some(0), true),
            Action::Load { .. } => (Some(0), true),
            Action::Store { .. } => (Some(1), true),
            Action::Predicated(call) => (call.evl, true),
            Action::Pure(_) | Action::Effect(_) => (None, true),
            Action::Branch(_) | Action::Switch(_) => (Some(0), false),
            Action::Call(_) | Action::Jump(_) | Action::Return | Action::Stop(_) => (None, false),
        };
        demanded.extend(position.map(|at| instruction.operands[at]));
        if !goes_on {
            break;
        }
    }
    demanded
}

impl Global {
    fn of(program: &Program, id: GlobalId) -> Result<Self> {
        let (module, start) = (program.module, program.addresses[&id]);
        let (global, name) = (&module[id], Name::of(module, id));
        let explicit_align = global.align.map(|align| align.bytes());
        let (Some(variable), Some(object)) = (global.as_variable(), program.memory.object(start)) else {
            let (align, is_mergeable) = (explicit_align.unwrap_or(1), global.unnamed_addr.is_some());
            return Ok(Self {
                name,
                size: 1,
                is_open_ended: true,
                align,
                is_constant: true,
                is_mergeable,
                contents: None,
            });
        };
        if variable.initializer.is_some() && object.status == Status::External {
            return not_modelled(format!(
                "the initializer of {}",
                irpad_interp::decoded::global_name(module, id)
            ));
        }
        let (layout, is_sized) = (module.layout(), !object.bytes.is_empty());
        let is_final = variable.initializer.is_some()
            && !matches!(global.linkage, Linkage::Weak | Linkage::LinkOnce | Linkage::Common);
        let least_align =
            if is_sized { layout.abi_align(&module.types, global.value_type).bytes() } else { 1 };
        Ok(Self {
            name,
            size: if is_sized { layout.alloc_size(&module.types, global.value_type) } else { 0 },
            is_open_ended: !is_final,
            align: explicit_align.unwrap_or(if is_final {
                1 << start.address().trailing_zeros()
            } else {
                least_align
            }),
            is_constant: variable.constant,
            is_mergeable: object.mergeable,
            contents: variable.initializer.map(|_| contents(program, object)).transpose()?,
        })
    }

    fn is_same_but_for_alignment(&self, other: &Self) -> bool {
        let key = |it: &Self| (it.size, it.is_open_ended, it.is_constant);
        key(self) == key(other) && self.contents == other.contents && self.is_mergeable >= other.is_mergeable
    }
}

fn contents(program: &Program, object: &Allocation) -> Result<Vec<Stored>> {
    if object.bytes.len() > crate::limits::INITIALIZER_BYTES {
        return not_modelled("so large an initializer");
    }
    let size = program.memory.pointer_bits.div_ceil(8);
    let mut contents = Vec::new();
    while let Some(&byte) = object.bytes.get(contents.len()) {
        match (object.states[contents.len()], object.pointers.get(&contents.len())) {
            (state::POINTER, Some(&irpad_interp::Pointer { object: Object::Global(id), offset, .. })) => {
                let rank = |index| if program.memory.big_endian { size - 1 - index } else { index };
                contents.extend(
                    (0..size).map(|index| Stored::Address(Name::of(program.module, id), offset, rank(index))),
                );
            }
            (state::DEFINED, _) => contents.push(Stored::Number(byte)),
            (state::UNDEF, _) => contents.push(Stored::Undef),
            (state::POISON, _) => contents.push(Stored::Poison),
            _ => return not_modelled("an initializer with part of an address"),
        }
    }
    Ok(contents)
}
