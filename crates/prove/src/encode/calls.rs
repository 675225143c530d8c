//! Calls. A body is run in place. Any other function does what the surroundings like.
//!
//! What the nth unknown call does is the same for Before and After. That is fair as long as the two make the same
//! calls in the same order, with the same memory in sight, which the check of refinement demands.

use irpad_interp::Scalar;
use irpad_interp::decoded::{CallSite, Callee, Routine};
use irpad_interp::refine::coverage;
use irpad_ir::attributes::{Captures, MemoryAccess, MemoryLocation};
use irpad_ir::{AttrKind, InstId, MdKind};

use super::memory::{Moment, same_object};
use super::objects::{Kind, Lifetime, candidates};
use super::{Beyond, Encoder};
use crate::term::{Sort, Term};
use crate::value::{Lane, Value};
use crate::world::{FIRST_LOCAL, Name, OBJECT_BITS, Outside};
use crate::{Result, limits, not_modelled};

pub const COUNT_BITS: u32 = 16;

/// A call of an unknown function.
#[derive(Clone)]
pub struct Call<'t> {
    pub inst: InstId,
    pub moment: Moment<'t>,
    /// Its type and how it passes values.
    pub interface: String,
    /// What attributes promise of it, beside what the decoder checks.
    pub promises: Vec<String>,
    /// The callee, then the arguments.
    pub operands: Value<'t>,
    /// What it may read or write.
    pub sight: Sight<'t>,
    pub returns: Term<'t>,
    /// If it does, the caller's caller sees all memory.
    pub unwinds: Term<'t>,
    pub result: Option<Outside<'t>>,
}

/// A set of objects.
#[derive(Clone)]
pub struct Sight<'t> {
    /// Whether it has all that are not local, and those in `escaped`.
    pub everything: bool,
    pub passed: Vec<Term<'t>>,
    /// The locals that others may know of.
    pub escaped: Vec<Term<'t>>,
}

impl<'t> Sight<'t> {
    pub fn includes(&self, object: Term<'t>) -> Term<'t> {
        let terms = object.terms;
        let is_among =
            |objects: &[Term<'t>]| terms.any(objects.iter().map(|&other| same_object(other, object)));
        let is_callers = object.by_cases(|it| !it.bit(FIRST_LOCAL.trailing_zeros()));
        terms.bool(self.everything) & (is_callers | is_among(&self.escaped)) | is_among(&self.passed)
    }

    /// The object that an unknown call means by these bits.
    pub fn object_from(&self, bits: Term<'t>) -> Term<'t> {
        let callers = bits.extract(0, OBJECT_BITS - 1).resize(OBJECT_BITS, false);
        self.escaped.iter().fold(callers, |rest, &local| bits.equals(local).ite(local, rest))
    }
}

impl<'t> Encoder<'t> {
    pub(super) fn call(&mut self, inst: InstId, site: &CallSite, args: &[Value<'t>]) -> Result<Value<'t>> {
        let (module, program) = (self.program.module, self.program);
        let Some((index, function)) =
            site.callee.zip(module.callee(inst).and_then(|callee| callee.as_global()))
        else {
            let (callee, args) = (self.definite(args[args.len() - 1].lane(0)), &args[..args.len() - 1]);
            self.undefined_if(self.is_null(callee));
            return self.unknown_call(inst, site, callee, args);
        };
        match &program.callees[index as usize] {
            Callee::Routine(_) | Callee::Library(_) if module.called_function(inst).is_none() => {
                not_modelled("a call whose type is not that of its callee")
            }
            &Callee::Routine(index) => self.run_in_place(inst, &program.routines[index as usize], site, args),
            _ if let Some(result) = self.library_call(inst, site, args)? => Ok(result),
            _ if self.is_idle(inst) && self.world.dropped.contains(&Name::of(module, function)) => {
                Ok(Value::build(&site.result, &mut |scalar| Lane::poison(self.terms, scalar)))
            }
            _ => {
                let null = Lane::new(Scalar::Pointer(self.world.pointer_bits), self.world.offset(0));
                self.unknown_call(
                    inst,
                    site,
                    Lane { object: self.world.named(&Name::of(module, function)), ..null },
                    args,
                )
            }
        }
    }

    fn run_in_place(
        &mut self,
        inst: InstId,
        routine: &Routine,
        site: &CallSite,
        args: &[Value<'t>],
    ) -> Result<Value<'t>> {
        let (module, first_local, first_call) = (self.program.module, self.locals.len(), self.calls.len());
        let result = if self.depth >= limits::ITERATIONS || self.work > limits::STEPS / 8 {
            self.give_up_if(self.terms.bool(true), Beyond::Iterations);
            self.restrict(self.terms.bool(false));
            None
        } else {
            self.depth += 1;
            let result =
                self.routine(routine, args[..module.function(routine.function).arguments.len()].to_vec())?;
            self.depth -= 1;
            result
        };
        if self.side == crate::term::Side::After
            && self.calls.len() > first_call
            && coverage::limits_callees(module, inst)
        {
            return not_modelled("the attributes of a function that is called and calls an unknown one");
        }
        let own = self.locals[first_local..]
            .iter()
            .filter(|local| local.kind == Kind::Stack)
            .map(|local| local.object);
        own.collect::<Vec<_>>()
            .into_iter()
            .for_each(|object| self.set_alive(self.terms.bool(true), object, false));
        Ok(result
            .unwrap_or_else(|| Value::build(&site.result, &mut |scalar| Lane::poison(self.terms, scalar))))
    }

    /// Whether the call, its callee or the function that is checked has this attribute.
    fn is_promised(&self, inst: InstId, kind: AttrKind) -> bool {
        let module = self.program.module;
        let checked = &module.function(self.program.routines[0].function).attributes;
        module.call_attributes(inst).chain([checked]).any(|list| module.attributes.has(list.function, kind))
    }

    /// Whether a call writes nothing and returns, and its result goes unused.
    fn is_idle(&self, inst: InstId) -> bool {
        let module = self.program.module;
        let only_reads = !module.may_write_memory(inst);
        let returns =
            [AttrKind::WillReturn, AttrKind::NoUnwind].into_iter().all(|kind| self.is_promised(inst, kind));
        // A promise about the result would be checked, and so would use it.
        let is_checked = module.call_attributes(inst).any(|list| !list.ret.is_empty())
            || module[inst].attachments.iter().any(|(kind, _)| kind != MdKind::DBG);
        only_reads && returns && !is_checked && !module.is_used(inst.into())
    }

    pub fn escaped(&self) -> Vec<Term<'t>> {
        self.locals.iter().filter(|local| local.has_escaped).map(|local| local.object).collect()
    }

    /// What a call may read or write, and what it may write.
    fn sights(&mut self, inst: InstId, args: &[Value<'t>]) -> [Sight<'t>; 2] {
        let module = self.program.module;
        let effects = module.call_effects(inst);
        let (mut seen, mut written) = (Vec::new(), Vec::new());
        for (index, arg) in args.iter().enumerate() {
            let has = |kind| module.call_argument_has(inst, index, kind);
            let captures = |list: &irpad_ir::AttrList| {
                module.attributes.int(list.param(index), AttrKind::Captures).map(Captures::unpack)
            };
            let is_kept = has(AttrKind::ByVal)
                || module.call_attributes(inst).filter_map(captures).any(|it| it.other | it.ret == 0);
            let may_write = effects.writes(MemoryLocation::Argument)
                && ![AttrKind::ReadOnly, AttrKind::ReadNone, AttrKind::ByVal].into_iter().any(has);
            for pointer in arg.lanes().into_iter().filter(|lane| matches!(lane.scalar, Scalar::Pointer(_))) {
                if is_kept {
                    self.escape_contents(pointer.object)
                } else {
                    self.escape(pointer.object)
                }
                let objects = if pointer.object.has_readings() {
                    candidates(pointer.object)
                } else {
                    vec![pointer.object]
                };
                seen.extend(&objects);
                written.extend(objects.into_iter().filter(|_| may_write));
            }
        }
        let elsewhere = effects.at(MemoryLocation::Other) as u8 | effects.at(MemoryLocation::Errno) as u8;
        let sight = |everything, passed| Sight { everything, passed, escaped: self.escaped() };
        [sight(elsewhere != 0, seen), sight(elsewhere & MemoryAccess::Write as u8 != 0, written)]
    }

    fn unknown_call(
        &mut self,
        inst: InstId,
        site: &CallSite,
        callee: Lane<'t>,
        args: &[Value<'t>],
    ) -> Result<Value<'t>> {
        let (terms, world, number) = (self.terms, self.world, self.path.calls);
        if self.calls.len() >= limits::CALLS {
            return Err(super::TOO_LARGE.into());
        }
        for ((shape, _), arg) in site.arguments.iter().zip(args).filter(|((_, is_copied), _)| *is_copied) {
            let original = self.definite(arg.lane(0));
            self.access(terms.bool(true), original, world.offset(shape.size), false);
        }
        let [sight, written] = self.sights(inst, args);
        let (ends, unwinds) =
            (terms.unknown("ends", &[number], Sort::Bool), terms.unknown("unwinds", &[number], Sort::Bool));
        let (returns, unwinds) = (!ends & !unwinds, !ends & unwinds);
        let mut lanes = 0..;
        let mut flags = Vec::new();
        let value = Value::build(&site.result, &mut |scalar| {
            let position = terms.int(32, lanes.next().unwrap_or(0));
            let part = |name, sort| terms.unknown(name, &[number, position], sort);
            flags.push(terms.bool(world.scope.undef) & part("undef result", Sort::Bool));
            let lane = Lane::new(scalar, part("result", Sort::Bits(scalar.bits())))
                .or_poison(part("poison result", Sort::Bool));
            let Scalar::Pointer(_) = scalar else { return lane };
            let object = sight.object_from(part("result object", Sort::Bits(OBJECT_BITS)));
            self.note_objects(object);
            Lane { object, ..lane }
        });
        let result = Outside { value, undef: flags };
        let (interface, promises) = coverage::describe_call(self.program.module, inst);
        let operands = Value::list([callee.into()].into_iter().chain(args.iter().cloned()));
        let moment = self.now();
        self.calls.push(Call {
            inst,
            moment,
            interface,
            promises,
            operands,
            sight,
            returns,
            unwinds,
            result: Some(result.clone()),
        });
        self.knows_bases = false;
        self.path.calls = number + number.number(1);
        self.undefined_if(terms.bool(self.is_promised(inst, AttrKind::WillReturn)) & ends);
        self.undefined_if(terms.bool(self.is_promised(inst, AttrKind::NoUnwind)) & unwinds);
        if world.scope.writing_calls && (written.everything || !written.passed.is_empty()) {
            if !self.is_promised(inst, AttrKind::NoFree) {
                self.lifetimes.push(Lifetime::Call {
                    condition: self.path.reached,
                    number,
                    sight: written.clone(),
                });
            }
            self.let_call_write(number, written);
        }
        // Where it breaks a promise to return, what follows does not matter.
        if ![AttrKind::WillReturn, AttrKind::NoUnwind].into_iter().all(|kind| self.is_promised(inst, kind)) {
            self.restrict(returns);
        }
        let returned =
            coverage::returned_argument(self.program.module, inst).and_then(|index| args.get(index));
        Ok(returned
            .filter(|arg| site.result.weight == 1 && arg.members().len() == 1)
            .cloned()
            .unwrap_or_else(|| result.read(self.side)))
    }

    /// `llvm.trap` is a call that sees nothing and does not return.
    pub(super) fn trap(&mut self, inst: InstId) {
        let (no, sight) =
            (self.terms.bool(false), Sight { everything: false, passed: Vec::new(), escaped: Vec::new() });
        let (moment, interface, promises, operands) = (self.now(), "trap".into(), Vec::new(), Value::void());
        self.calls.push(Call {
            inst,
            moment,
            interface,
            promises,
            operands,
            sight,
            returns: no,
            unwinds: no,
            result: None,
        });
        self.knows_bases = false;
        self.undefined_if(self.terms.bool(self.is_promised(inst, AttrKind::WillReturn)));
    }
}
