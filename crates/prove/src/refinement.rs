//! When After does something that Before does not allow.

use irpad_interp::Scalar;
use irpad_interp::refine::Pair;
use irpad_interp::refine::coverage::{self, Gap, GapKind, Subject};
use irpad_ir::AttrKind;
use rustc_hash::FxHashSet;

use crate::encode::memory::{Byte, Moment};
use crate::encode::{Beyond, Call, Encoder, Kind, Sight};
use crate::term::{Role, Side, Sort, Term};
use crate::value::{Lane, Value};
use crate::world::{OBJECT_BITS, World};
use crate::{Result, not_modelled};

/// How many of Before's accesses are tried as the place where it breaks a `noalias`.
const MOST_ALIAS_WITNESSES: usize = 32;

/// One way for After to be wrong. Its readings of `undef` occur in no other.
pub struct Fault<'t> {
    pub condition: Term<'t>,
    /// The bits that Before gives, each with those of After that they should equal.
    pub compared: Vec<(Term<'t>, Term<'t>)>,
}

pub struct Refinement<'t> {
    pub before: Encoder<'t>,
    pub after: Encoder<'t>,
    /// What is true of any surroundings.
    pub facts: Term<'t>,
    pub faults: Vec<Fault<'t>>,
    /// A byte of memory. One stands for all, as the solver may pick it.
    place: Lane<'t>,
}

/// What keeps any function of the pair from a proof.
pub fn require_modelled(pair: &Pair) -> Result<()> {
    let blocks = |gap: &&Gap| {
        matches!(gap.kind, GapKind::Unknown | GapKind::Surroundings) && gap.subject != Subject::IntToPtr
    };
    if let Some(gap) = pair.gaps.iter().flatten().find(blocks) {
        return not_modelled(&gap.name);
    }
    for program in [&pair.before, &pair.after] {
        let (module, layout) = (program.module, program.module.layout());
        // Nothing checks an internal function on its own.
        let is_handed_out =
            |id: irpad_ir::GlobalId| module[id].linkage.is_local() && coverage::is_address_taken(module, id);
        if program.routines[1..].iter().any(|routine| is_handed_out(routine.function)) {
            return not_modelled("the address of an internal function");
        } else if layout.index_bits(0) != layout.pointer_bits(0)
            || !matches!(layout.pointer_bits(0), 16 | 32 | 64)
        {
            return not_modelled("pointers of this size");
        }
    }
    Ok(())
}

impl<'t> Refinement<'t> {
    pub fn of(world: &'t World<'t>, pair: &'t Pair<'t>) -> Result<Self> {
        let terms = world.terms;
        let after = Encoder::run(world, &pair.after, Side::After, None)?;
        let before = Encoder::run(world, &pair.before, Side::Before, Some(&after.locals))?;
        let offset =
            Lane::new(Scalar::Pointer(world.pointer_bits), terms.input(Sort::Bits(world.pointer_bits)));
        let place =
            Lane { object: terms.input(Sort::Bits(OBJECT_BITS - 1)).resize(OBJECT_BITS, false), ..offset };
        let mut refinement = Self { before, after, facts: terms.bool(true), faults: Vec::new(), place };
        refinement.compare_calls()?;
        refinement.compare_ends()?;
        refinement.check_noalias();
        if !(refinement.before.writes.is_empty() && refinement.after.writes.is_empty()) {
            world.callers_object(place.object);
        }
        refinement.facts = refinement.before.layout() & refinement.after.layout() & world.facts();
        Ok(refinement)
    }

    /// A promise of After's that may be broken without the encoding showing it.
    pub fn unchecked_promise(&self, pair: &Pair) -> Option<String> {
        use AttrKind::*;
        let ([before, after], makes_calls) = (pair.sides(), !self.after.calls.is_empty());
        let is_checked = |gap: &&Gap| match gap.subject {
            Subject::Library | Subject::IntToPtr => true,
            Subject::OwnAttribute(Memory | ReadNone | ReadOnly | WriteOnly) => {
                self.after.knows_bases && !self.after.uses_heap
            }
            Subject::OwnAttribute(NoAlias) => gap.kind == GapKind::Aliasing && self.after.knows_bases,
            // These are the caller's promises.
            Subject::OwnAttribute(kind @ (DeadOnReturn | StructRet | Writable)) => {
                coverage::same_attributes(before, after, kind)
            }
            _ => false,
        };
        let about_callees = [NoFree, NoSync, NoRecurse, NoCallback, MustProgress, DeadOnUnwind];
        let added = about_callees
            .into_iter()
            .find(|&kind| makes_calls && !coverage::same_attributes(before, after, kind));
        let gap = pair.gaps[1].iter().find(|gap| !is_checked(gap)).map(|gap| gap.name.clone());
        gap.or(added.map(|kind| format!("a change to the attribute '{}'", kind.keyword())))
    }

    /// Where either function goes on past what is encoded.
    pub fn unfollowed(&self) -> impl Iterator<Item = (Term<'t>, Beyond)> {
        self.before.unfollowed.iter().chain(&self.after.unfollowed).copied()
    }

    fn add(&mut self, condition: Term<'t>, compared: Vec<(Term<'t>, Term<'t>)>) {
        self.faults.extend((!condition.is_false()).then_some(Fault { condition, compared }));
    }

    fn compare_ends(&mut self) -> Result<()> {
        for condition in self.after.undefined.clone() {
            self.add(condition, Vec::new());
        }
        let (old, new) = (self.before.now(), self.after.now());
        let both_return = old.path.reached & new.path.reached;
        self.add(old.path.reached ^ new.path.reached, Vec::new());
        for local in self.before.locals.clone() {
            self.add(local.allocated & !local.size.equals(local.partners_size), Vec::new());
        }
        if let Some((old, new)) = self.before.result.clone().zip(self.after.result.clone()) {
            self.compare_values(both_return, &old, &new);
        }
        let lasting =
            self.before.locals.iter().filter(|local| local.has_escaped && local.kind != Kind::Stack);
        let sight = Sight {
            everything: true,
            passed: Vec::new(),
            escaped: lasting.map(|local| local.object).collect(),
        };
        self.compare_memory([&old, &new], &sight, |_| both_return)
    }

    fn compare_calls(&mut self) -> Result<()> {
        let (terms, old_calls, new_calls) =
            (self.before.terms, self.before.calls.clone(), self.after.calls.clone());
        let meet = |a: &Call<'t>, b: &Call<'t>| {
            let (a, b) = (&a.moment.path, &b.moment.path);
            a.reached & b.reached & a.calls.equals(b.calls)
        };
        for (calls, others) in [(&old_calls, &new_calls), (&new_calls, &old_calls)] {
            for call in calls {
                self.add(
                    call.moment.path.reached & !terms.any(others.iter().map(|other| meet(call, other))),
                    Vec::new(),
                );
            }
        }
        for (old, new) in old_calls.iter().flat_map(|old| new_calls.iter().map(move |new| (old, new))) {
            let when = meet(old, new);
            let callee =
                |call: &Call<'t>| call.operands.lanes().first().and_then(|callee| callee.object.as_u64());
            let is_other_callee = callee(old).zip(callee(new)).is_some_and(|(a, b)| a != b);
            let promises_more = new.promises.iter().any(|promise| !old.promises.contains(promise));
            if when.is_false() || is_other_callee || promises_more || old.interface != new.interface {
                self.add(when, Vec::new());
                continue;
            }
            self.compare_values(when, &old.operands, &new.operands);
            let wide = Sight { everything: true, ..old.sight.clone() };
            self.compare_memory([&old.moment, &new.moment], &wide, |object| {
                when & (old.unwinds | old.sight.includes(object))
            })?;
        }
        Ok(())
    }

    /// A value that After leaves `undef` may differ between two looks, which one that Before freezes may not.
    fn looks(&self, new: &Value<'t>) -> usize {
        let is_loose = new.lanes().into_iter().flat_map(Lane::terms).any(Term::has_readings);
        if is_loose && !self.before.frozen.is_empty() { 2 } else { 1 }
    }

    fn compare_values(&mut self, when: Term<'t>, old: &Value<'t>, new: &Value<'t>) {
        let terms = when.terms;
        for _ in 0..self.looks(new) {
            let (old, new) = (old.reread(terms).lanes(), new.reread(terms).lanes());
            let differences: Vec<_> = old
                .iter()
                .zip(&new)
                .map(|(&old, &new)| (when & !self.allows(old, new), (old.bits, new.bits)))
                .collect();
            let mut seen = FxHashSet::default();
            let variables = old.iter().flat_map(|lane| terms.open_variables(&lane.terms()));
            if variables
                .filter(|(_, variable)| variable.role == Role::Reading)
                .all(|(reading, _)| seen.insert(reading))
            {
                differences.into_iter().for_each(|(condition, pair)| self.add(condition, vec![pair]));
            } else {
                self.add(
                    terms.any(differences.iter().map(|it| it.0)),
                    differences.iter().map(|it| it.1).collect(),
                );
            }
        }
    }

    fn allows(&self, old: Lane<'t>, new: Lane<'t>) -> Term<'t> {
        let mut is_same = old.bits.equals(new.bits) & old.object.equals(new.object);
        if matches!(old.scalar, Scalar::Pointer(_)) && old.object != new.object {
            // One that reaches no object may become any at its address.
            let address = self.before.address(old);
            is_same = is_same
                | address.equals(self.after.address(new)) & (old.object.is_zero() | address.is_zero());
        }
        old.poison | !new.poison & is_same
    }

    /// `counts` says when an object in `sight` can be seen.
    fn compare_memory(
        &mut self,
        [old, new]: [&Moment<'t>; 2],
        sight: &Sight<'t>,
        counts: impl Fn(Term<'t>) -> Term<'t>,
    ) -> Result<()> {
        if old.writes + old.lifetimes + new.writes + new.lifetimes == 0 {
            return Ok(());
        }
        let locals =
            self.before.locals.iter().map(|local| local.object).filter(|&it| !sight.includes(it).is_false());
        for object in locals.chain([self.place.object]).collect::<Vec<_>>() {
            let (when, at) = (counts(object), Lane { object, ..self.place });
            let was_alive = self.before.is_alive_at(old, object);
            if self.before.local(object).is_some() && self.after.local(object).is_none() {
                // After has no such object, so Before's may not be known to anyone.
                self.add(
                    when & self.before.local(object).map_or(was_alive, |local| local.allocated & was_alive),
                    Vec::new(),
                );
                continue;
            }
            let is_alive = self.after.is_alive_at(new, object);
            self.add(
                when & (was_alive & !is_alive | is_alive & !was_alive & self.before.is_on_heap(object)),
                Vec::new(),
            );
            let bytes = [self.before.read(old, old.writes, at)?, self.after.read(new, new.writes, at)?];
            if bytes[0] != bytes[1] {
                self.compare_bytes(when & was_alive & at.bits.below(self.before.size_of(object)), bytes);
            }
        }
        Ok(())
    }

    fn compare_bytes(&mut self, when: Term<'t>, [old, new]: [Byte<'t>; 2]) {
        let values = [self.before.byte_lane(old), self.after.byte_lane(new)].map(Value::Lane);
        let keeps_width = !old.is_partial() | old.width.equals(new.width);
        for _ in 0..self.looks(&values[1]) {
            let [old, new] = [0, 1].map(|side| values[side].reread(when.terms).lane(0));
            let is_same = old.bits.equals(new.bits)
                & (old.object.is_zero() | old.object.equals(new.object))
                & keeps_width;
            self.add(when & !old.poison & (new.poison | !is_same), vec![(old.bits, new.bits)]);
        }
    }

    fn check_noalias(&mut self) {
        self.add(self.after.breaks_noalias(self.place), Vec::new());
        // Before needs only one such byte, and these are the likely ones.
        let places =
            std::iter::once(self.place).chain(self.before.accessed_places().take(MOST_ALIAS_WITNESSES));
        let breaches: Vec<_> = places.map(|place| self.before.breaks_noalias(place)).collect();
        self.before.undefined.extend(breaches.into_iter().filter(|breach| !breach.is_false()));
    }
}
