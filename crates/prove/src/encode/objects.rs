//! Objects and pointers: where they lie, how long they live, who can reach them, and which accesses are allowed.

use std::cell::RefCell;

use irpad_interp::Scalar;
use irpad_interp::decoded::{Address, Index, LaneOp, Lanewise};
use irpad_ir::attributes::{MemoryAccess, MemoryEffects, MemoryLocation};
use irpad_ir::{AttrKind, BinaryOp, CastOp, ConstExpr, Constant, Flags, InstId, IntPredicate, Op};

use super::Encoder;
use super::calls::Sight;
use super::integer::{compare, overflows};
use super::memory::{Moment, same_object};
use crate::term::{Sort, Term};
use crate::value::Lane;
use crate::world::{FIRST_LOCAL, OBJECT_BITS};
use crate::{Result, not_modelled};

/// An object that the function allocates.
///
/// Where it lies is open. One of Before's is given the number and the address of a like one of After's, which is
/// what lets a pointer to it count as the same in both.
#[derive(Clone)]
pub struct Local<'t> {
    pub object: Term<'t>,
    pub kind: Kind,
    pub size: Term<'t>,
    /// Its partner's size, which may be another term.
    pub partners_size: Term<'t>,
    pub allocated: Term<'t>,
    name: Vec<u8>,
    align: u64,
    address: Term<'t>,
    fails: Term<'t>,
    /// Whether it is dead until a lifetime marker.
    is_marked: bool,
    /// Whether code other than the function's own may have a pointer to it.
    pub has_escaped: bool,
    /// The locals to which it may hold pointers.
    holds: Vec<Term<'t>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Stack,
    Heap,
    /// On the heap, and filled with zeros.
    Zeroed,
}

pub enum Lifetime<'t> {
    Set {
        condition: Term<'t>,
        object: Term<'t>,
        alive: bool,
    },
    /// The unknown call of this number may free what it can reach.
    Call {
        condition: Term<'t>,
        number: Term<'t>,
        sight: Sight<'t>,
    },
}

pub struct Access<'t> {
    condition: Term<'t>,
    pointer: Lane<'t>,
    size: Term<'t>,
    writes: bool,
}

/// The terms for objects that `object` may turn out to be.
pub fn candidates(object: Term) -> Vec<Term> {
    let found = RefCell::new(Vec::new());
    object.by_cases(|candidate| {
        found.borrow_mut().push(candidate);
        candidate
    });
    found.into_inner()
}

impl<'t> Encoder<'t> {
    pub fn local(&self, object: Term<'t>) -> Option<&Local<'t>> {
        self.locals.iter().find(|local| local.object == object)
    }

    pub(super) fn alloca(
        &mut self,
        inst: InstId,
        count: Lane<'t>,
        size: u64,
        align: u64,
        is_marked: bool,
    ) -> Lane<'t> {
        let (count, each) = (self.byte_count(count), self.world.offset(size));
        let size = overflows(BinaryOp::Mul, false, count, each).ite(each.all_ones(), count * each);
        self.allocate(inst, Kind::Stack, size, align, is_marked).0
    }

    /// A pointer to a new object, and whether an allocator that may fail does so.
    pub(super) fn allocate(
        &mut self,
        inst: InstId,
        kind: Kind,
        size: Term<'t>,
        align: u64,
        is_marked: bool,
    ) -> (Lane<'t>, Term<'t>) {
        let (terms, world, name) =
            (self.terms, self.world, self.program.module.name_bytes(inst.into()).to_vec());
        let suits = |partner: &&Local<'t>| {
            let may_be_as_large = partner.size == size || partner.size.as_int().and(size.as_int()).is_none();
            (partner.kind == Kind::Stack) == (kind == Kind::Stack)
                && may_be_as_large
                && partner.align >= align
                && self.local(partner.object).is_none()
        };
        let is_taken = |partner: &Local| {
            let mut insts = self
                .program
                .routines
                .iter()
                .flat_map(|routine| self.program.module.function_insts(routine.function));
            !partner.name.is_empty()
                && insts.any(|other| self.program.module.name_bytes(other.into()) == partner.name)
        };
        let partners = || self.partners.iter().filter(suits);
        let partner = partners()
            .find(|partner| partner.name == name)
            .or_else(|| partners().find(|partner| !is_taken(partner)));
        let zeros = align.trailing_zeros().min(world.pointer_bits - 1);
        let own = Local {
            object: world.object(FIRST_LOCAL + (self.partners.len() + self.locals.len()) as u64),
            kind,
            size,
            partners_size: size,
            allocated: self.path.reached,
            name,
            align,
            address: terms
                .input(Sort::Bits(world.pointer_bits))
                .binary(BinaryOp::Shl, world.offset(zeros.into())),
            fails: if self.allocations_fail { terms.input(Sort::Bool) } else { terms.bool(false) },
            is_marked,
            has_escaped: false,
            holds: Vec::new(),
        };
        let local = match partner {
            Some(&Local { object, size, align, address, fails, .. }) => {
                Local { object, partners_size: size, align, address, fails, ..own }
            }
            None => own,
        };
        let result = (
            Lane { object: local.object, ..Lane::new(Scalar::Pointer(world.pointer_bits), world.offset(0)) },
            local.fails,
        );
        self.locals.push(local);
        result
    }

    /// Lets the facts about objects cover those that a loaded pointer may lead to.
    pub(super) fn note_objects(&self, object: Term<'t>) {
        for candidate in candidates(object).into_iter().filter(|candidate| candidate.as_int().is_none()) {
            self.world.callers_object(candidate);
        }
    }

    pub(super) fn escape(&mut self, object: Term<'t>) {
        let mut pending = candidates(object);
        while let Some(next) = pending.pop() {
            if let Some(local) =
                self.locals.iter_mut().find(|local| local.object == next && !local.has_escaped)
            {
                local.has_escaped = true;
                pending.extend(&local.holds);
            }
        }
    }

    /// Makes all that an object holds pointers to escape, but not the object itself.
    pub(super) fn escape_contents(&mut self, object: Term<'t>) {
        self.note_copied(self.world.object(0), object);
    }

    pub(super) fn note_stored(&mut self, container: Term<'t>, pointee: Term<'t>) {
        for container in candidates(container) {
            match self.locals.iter_mut().find(|local| local.object == container && !local.has_escaped) {
                Some(local) => local.holds.extend(candidates(pointee)),
                None => self.escape(pointee),
            }
        }
    }

    pub(super) fn note_copied(&mut self, to: Term<'t>, from: Term<'t>) {
        let held: Vec<_> = candidates(from)
            .into_iter()
            .filter_map(|it| self.local(it))
            .flat_map(|it| it.holds.clone())
            .collect();
        held.into_iter().for_each(|pointee| self.note_stored(to, pointee));
    }

    /// From here on, a `byval` parameter stands for its copy.
    pub(super) fn note_argument_copy(&mut self, parameter: Option<u32>, copy: Term<'t>) {
        if let Some(index) = parameter.filter(|_| self.depth == 0) {
            self.parameters[index as usize] = Some(copy);
        }
    }

    pub fn size_of(&self, object: Term<'t>) -> Term<'t> {
        object.by_cases(|it| self.local(it).map_or_else(|| self.world.size(it), |local| local.size))
    }

    pub(super) fn start_of(&self, object: Term<'t>) -> Term<'t> {
        object.by_cases(|it| self.local(it).map_or_else(|| self.world.address(it), |local| local.address))
    }

    pub fn address(&self, pointer: Lane<'t>) -> Term<'t> {
        self.start_of(pointer.object) + pointer.bits
    }

    pub(super) fn is_null(&self, pointer: Lane<'t>) -> Term<'t> {
        let is_inside = |object| {
            let size = self
                .local(object)
                .map(|local| local.size.as_u64())
                .or(self.world.global(object).map(|it| Some(it.size)));
            size.flatten()
                .zip(pointer.bits.as_u64())
                .is_some_and(|(size, offset)| offset <= size && size >> 31 == 0)
        };
        pointer.object.by_cases(|object| {
            if is_inside(object) {
                self.terms.bool(false)
            } else {
                self.address(Lane { object, ..pointer }).is_zero()
            }
        })
    }

    pub(super) fn is_aligned(&self, pointer: Lane<'t>, align: u64) -> Term<'t> {
        let low = align.trailing_zeros().min(self.world.pointer_bits);
        if low == 0 {
            return self.terms.bool(true);
        }
        pointer.object.by_cases(|object| {
            let known =
                self.local(object).map(|local| local.align).or(self.world.global(object).map(|it| it.align));
            let start = if known >= Some(align) { self.world.offset(0) } else { self.start_of(object) };
            (start.extract(0, low) + pointer.bits.extract(0, low)).is_zero()
        })
    }

    pub(super) fn is_writable(&self, object: Term<'t>) -> Term<'t> {
        object.by_cases(|it| {
            self.local(it).map_or_else(|| self.world.is_writable(it), |_| self.terms.bool(true))
        })
    }

    pub fn is_on_heap(&self, object: Term<'t>) -> Term<'t> {
        object.by_cases(|it| {
            self.local(it)
                .map_or_else(|| self.world.is_on_heap(it), |local| self.terms.bool(local.kind != Kind::Stack))
        })
    }

    pub fn is_alive_at(&self, moment: &Moment<'t>, object: Term<'t>) -> Term<'t> {
        let at_first = object.by_cases(|it| {
            self.local(it)
                .map_or_else(|| self.world.starts_alive(it), |local| self.terms.bool(!local.is_marked))
        });
        self.lifetimes[..moment.lifetimes].iter().fold(at_first, |was_alive, change| match *change {
            Lifetime::Set { condition, object: changed, alive } => (moment.path.given(condition)
                & same_object(changed, object))
            .ite(self.terms.bool(alive), was_alive),
            Lifetime::Call { condition, number, ref sight } => {
                let frees = self.terms.unknown("frees", &[number, object], Sort::Bool);
                was_alive
                    & !(self.is_on_heap(object)
                        & moment.path.given(condition)
                        & sight.includes(object)
                        & frees)
            }
        })
    }

    pub(super) fn is_alive(&self, object: Term<'t>) -> Term<'t> {
        self.is_alive_at(&self.now(), object)
    }

    pub(super) fn set_alive(&mut self, condition: Term<'t>, object: Term<'t>, alive: bool) {
        self.lifetimes.push(Lifetime::Set { condition: self.path.reached & condition, object, alive });
    }

    /// Whether it is an alloca outside its lifetime, from which a load gives poison.
    pub(super) fn is_dormant(&self, object: Term<'t>) -> Term<'t> {
        let is_stack = object
            .by_cases(|it| self.terms.bool(self.local(it).is_some_and(|local| local.kind == Kind::Stack)));
        if is_stack.is_false() { is_stack } else { is_stack & !self.is_alive(object) }
    }

    fn is_inside(&self, pointer: Lane<'t>, size: Term<'t>) -> Term<'t> {
        let whole = self.size_of(pointer.object);
        size.at_most(whole) & pointer.bits.at_most(whole - size)
    }

    pub(super) fn is_readable(&self, pointer: Lane<'t>, size: Term<'t>) -> Term<'t> {
        self.is_inside(pointer, size) & (self.is_alive(pointer.object) | self.is_dormant(pointer.object))
    }

    /// A pointer that is about to be used, if `enabled`.
    pub(super) fn accessed(&mut self, enabled: Term<'t>, pointer: Lane<'t>, align: u64) -> Lane<'t> {
        let pointer = self.definite_if(enabled, pointer);
        self.undefined_if(enabled & !self.is_aligned(pointer, align));
        pointer
    }

    pub(super) fn access(&mut self, enabled: Term<'t>, pointer: Lane<'t>, size: Term<'t>, writes: bool) {
        let enabled = enabled & !size.is_zero();
        let is_possible = match writes {
            true => {
                self.is_inside(pointer, size)
                    & self.is_alive(pointer.object)
                    & self.is_writable(pointer.object)
            }
            false => self.is_readable(pointer, size),
        };
        self.undefined_if(enabled & !is_possible);
        if self.knows_bases {
            self.undefined_if(enabled & self.is_forbidden(pointer.object, writes));
            self.accesses.push(Access { condition: self.path.reached & enabled, pointer, size, writes });
        }
    }

    /// Whether the attributes of the function that is checked rule an access out.
    fn is_forbidden(&self, object: Term<'t>, writes: bool) -> Term<'t> {
        let module = self.program.module;
        let attributes = &module.function(self.program.routines[0].function).attributes;
        let effects = module.attributes.int(attributes.function, AttrKind::Memory).map(MemoryEffects);
        let needed = if writes { MemoryAccess::Write } else { MemoryAccess::Read } as u8;
        let rules_out = |location| effects.is_some_and(|effects| effects.at(location) as u8 & needed == 0);
        let opposite = if writes { AttrKind::ReadOnly } else { AttrKind::WriteOnly };
        let is_in_vector = |object| {
            self.world.arguments.iter().flat_map(|it| it.value.lanes()).any(|lane| lane.object == object)
        };
        object.by_cases(|it| {
            let parameter = self.parameters.iter().position(|&parameter| parameter == Some(it));
            let has =
                |kind| parameter.is_some_and(|index| module.attributes.has(attributes.param(index), kind));
            let location = if is_in_vector(it) { MemoryLocation::Argument } else { MemoryLocation::Other };
            // What the caller cannot see, or cannot change, is no effect.
            let is_effect =
                if self.local(it).is_some() { self.terms.bool(false) } else { self.is_writable(it) };
            self.terms.bool(has(AttrKind::ReadNone) || has(opposite))
                | self.terms.bool(rules_out(location)) & is_effect
        })
    }

    /// Whether this byte is written, and is accessed both through a `noalias` parameter and in another way.
    pub fn breaks_noalias(&self, at: Lane<'t>) -> Term<'t> {
        let (terms, module) = (self.terms, self.program.module);
        let arguments =
            module.function(self.program.routines[0].function).arguments.iter().zip(&self.parameters);
        let marked = arguments.filter(|&(&argument, _)| module.argument_has(argument, AttrKind::NoAlias));
        let touches = |it: &Access<'t>| {
            it.condition
                & same_object(it.pointer.object, at.object)
                & (at.bits - it.pointer.bits).below(it.size)
        };
        terms.any(marked.filter_map(|(_, &object)| object).map(|parameter| {
            let is_based =
                |access: &Access<'t>| access.pointer.object.by_cases(|it| terms.bool(it == parameter));
            let any = |test: &dyn Fn(&Access<'t>) -> Term<'t>| {
                terms.any(self.accesses.iter().map(|it| test(it) & touches(it)))
            };
            any(&is_based) & any(&|it| !is_based(it)) & any(&|it| terms.bool(it.writes))
        }))
    }

    /// Where the accesses start.
    pub fn accessed_places(&self) -> impl Iterator<Item = Lane<'t>> {
        self.accesses.iter().map(|access| access.pointer)
    }

    /// What holds of where objects lie. Only those that live to the end are known to be apart.
    pub fn layout(&self) -> Term<'t> {
        let (terms, world, end) = (self.terms, self.world, self.now());
        let end = Moment { path: super::Path { known: Vec::new(), ..end.path }, ..end };
        // There is room for an object only if it is not huge.
        let has_room = |local: &Local<'t>| local.size.below(world.offset(1 << (world.pointer_bits / 2)));
        let is_placed = |local: &Local<'t>| {
            !local.address.is_zero() & has_room(local).implies(local.address.at_most(!local.size))
        };
        let mut facts: Vec<_> = self.locals.iter().map(is_placed).collect();
        if world.compares_addresses.get() {
            let globals = world.global_objects().map(|(object, _)| object);
            let outside = globals
                .chain(world.objects.borrow().clone())
                .map(|object| (object, self.is_alive_at(&end, object)));
            let local = |it: &Local<'t>| {
                (
                    it.object,
                    it.allocated
                        & has_room(it)
                        & self.is_alive_at(&end, it.object)
                        & terms.bool(!it.is_marked),
                )
            };
            let objects: Vec<_> = outside.chain(self.locals.iter().map(local)).collect();
            // A constant that may be merged can share its place with any other constant.
            let is_mergeable = |object: Term<'t>| {
                terms.any(world.global_objects().filter(|it| it.1.is_mergeable).map(|it| it.0.equals(object)))
            };
            for (at, &(a, a_lasts)) in objects.iter().enumerate() {
                for &(b, b_lasts) in &objects[..at] {
                    let may_merge =
                        (is_mergeable(a) | is_mergeable(b)) & !self.is_writable(a) & !self.is_writable(b);
                    let ends_before = |a, b| (self.start_of(a) + self.size_of(a)).at_most(self.start_of(b));
                    let takes_room = !self.size_of(a).is_zero() & !self.size_of(b).is_zero();
                    facts.push(
                        (a_lasts & b_lasts & takes_room & !a.equals(b) & !may_merge)
                            .implies(ends_before(a, b) | ends_before(b, a)),
                    );
                }
            }
        }
        terms.all(facts)
    }

    /// One lane of a `getelementptr`: the base, then the indices.
    pub(super) fn offset_by(&self, address: &Address, args: &[Lane<'t>]) -> Lane<'t> {
        let (terms, bits, has) = (self.terms, self.world.pointer_bits, |flag| address.flags.contains(flag));
        let (mut pointer, mut total) = (args[0], self.world.offset(0));
        for (&step, index) in address.indices.iter().zip(&args[1..]) {
            let (given, size) = match step {
                Index::Element(size) => (index.bits, self.world.offset(size)),
                Index::Field(offset) => (self.world.offset(1), self.world.offset(offset)),
            };
            let count = given.resize(bits, true);
            let (delta, next) = (count * size, pointer.plus(count * size));
            let wraps = |signed| {
                let is_cut = given.width() > bits;
                terms.bool(is_cut) & !count.resize(given.width(), signed).equals(given)
                    | overflows(BinaryOp::Mul, signed, count, size)
            };
            let mut broken = vec![index.poison];
            let moves_down = if has(Flags::INBOUNDS) {
                let size = self.size_of(pointer.object);
                broken.extend([
                    wraps(true),
                    !delta.is_zero() & (size.below(pointer.bits) | size.below(next.bits)),
                ]);
                delta.is_negative()
            } else {
                let moves_down = self.address(next).below(self.address(pointer));
                if has(Flags::NUSW) {
                    broken.extend([
                        wraps(true),
                        overflows(BinaryOp::Add, true, total, delta),
                        moves_down ^ delta.is_negative(),
                    ]);
                }
                moves_down
            };
            if has(Flags::NUW) {
                broken.extend([wraps(false), moves_down]);
            }
            (pointer, total) = (next.or_poison(terms.any(broken)), total + delta);
        }
        pointer
    }

    /// `inttoptr`. It reaches any one of the caller's objects, and the same one whenever the number is the same.
    pub(super) fn pointer_at(&mut self, number: Term<'t>) -> Result<Lane<'t>> {
        if !self.escaped().is_empty() {
            return not_modelled("'inttoptr' where the address of a local may be known");
        }
        self.knows_bases = false;
        let address = number.resize(self.world.pointer_bits, false);
        let found = self.terms.unknown("object at", &[address.usual()], Sort::Bits(OBJECT_BITS));
        let object = self.world.callers_object(found);
        Ok(Lane { object, ..Lane::new(Scalar::Pointer(address.width()), address - self.start_of(object)) })
    }

    /// A constant pointer without an object, which came from `inttoptr` or is an offset from null.
    pub(super) fn constant_address(&mut self, pointer: Lane<'t>) -> Result<Lane<'t>> {
        let module = self.program.module;
        let has = |test: &dyn Fn(&ConstExpr) -> bool| {
            module.constant_ids().any(|id| matches!(&module[id], Constant::Expr(expr) if test(expr)))
        };
        if pointer.bits.as_u64() == Some(0) || !has(&|expr| expr.op == Op::Cast(CastOp::IntToPtr)) {
            Ok(pointer)
        } else if has(&|expr| {
            matches!(expr.op, Op::GetElementPtr { .. }) && expr.operands[0].as_global().is_none()
        }) {
            not_modelled("an offset from a constant address")
        } else {
            self.pointer_at(pointer.bits)
        }
    }

    /// The caller adds the poison of the operands.
    pub(super) fn on_pointers(&mut self, op: &Lanewise, args: &[Lane<'t>]) -> Result<Lane<'t>> {
        let is_null = |pointer: Lane| pointer.object.as_u64() == Some(0) && pointer.bits.as_u64() == Some(0);
        Ok(match (op.op, args) {
            (LaneOp::ICmp(predicate), &[a, b]) => match predicate {
                IntPredicate::Eq | IntPredicate::Ne if op.flags.is_empty() && a.object == b.object => {
                    compare(predicate, op.flags, a.bits, b.bits)
                }
                IntPredicate::Eq | IntPredicate::Ne if op.flags.is_empty() && is_null(b) => {
                    Lane::int(self.is_null(a).equals(self.terms.bool(predicate == IntPredicate::Eq)).to_bit())
                }
                _ => {
                    self.world.compares_addresses.update(|does| does || a.object != b.object);
                    compare(predicate, op.flags, self.address(a), self.address(b))
                }
            },
            (LaneOp::Cast(cast @ (CastOp::PtrToInt | CastOp::PtrToAddr)), &[pointer]) => {
                self.world.compares_addresses.set(true);
                if cast == CastOp::PtrToInt {
                    self.escape(pointer.object);
                }
                Lane::int(self.address(pointer).resize(op.result.bits(), false))
            }
            (LaneOp::PointerMask, &[pointer, mask]) => {
                Lane { bits: (self.address(pointer) & mask.bits) - self.start_of(pointer.object), ..pointer }
            }
            _ => return not_modelled("this operation on a pointer"),
        })
    }
}
