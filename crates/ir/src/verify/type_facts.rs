//! What an aggregate inherits from its members, found once for all types.

use cranelift_entity::{EntitySet, SecondaryMap};

use crate::{Type, TypeId, Types};

bitflags::bitflags! {
    #[derive(Clone, Copy, Default)]
    pub struct TypeFacts: u8 {
        const UNSIZED = 1;
        const SCALABLE = 1 << 1;
        /// It holds a target's type that no global may have.
        const NOT_GLOBAL = 1 << 2;
        /// It holds a target's type that may not be on the stack.
        const NOT_LOCAL = 1 << 3;
    }
}

pub fn of_all(types: &Types) -> SecondaryMap<TypeId, TypeFacts> {
    let mut facts = SecondaryMap::<_, TypeFacts>::with_capacity(types.ids().len());
    let mut seen = EntitySet::new();
    let mut pending: Vec<_> = types.ids().map(|ty| (ty, false)).collect();
    while let Some((ty, parts_done)) = pending.pop() {
        if parts_done {
            facts[ty] = types.parts(ty).map(|part| facts[part]).collect();
            if let Some(body) = types.structure(ty).filter(|_| facts[ty].contains(TypeFacts::SCALABLE)) {
                // Only vectors of one type have offsets that scale together.
                let uniform =
                    body.fields.iter().all(|&field| field == body.fields[0] && types.is_vector(field));
                facts[ty] |= if uniform { TypeFacts::empty() } else { TypeFacts::UNSIZED };
            }
        } else if seen.insert(ty) {
            if types.is_aggregate(ty) && types.is_first_class(ty) {
                pending.push((ty, true));
                pending.extend(types.parts(ty).map(|part| (part, false)));
            } else {
                facts[ty] = of_leaf(types, ty);
            }
        }
    }
    facts
}

fn of_leaf(types: &Types, ty: TypeId) -> TypeFacts {
    let mut facts = TypeFacts::empty();
    facts.set(TypeFacts::UNSIZED, !types.is_sized(ty));
    facts.set(TypeFacts::SCALABLE, types.is_scalable(ty));
    if let Type::Target(target) = &types[ty] {
        facts.set(TypeFacts::NOT_GLOBAL, !target.properties().global);
        facts.set(TypeFacts::NOT_LOCAL, !target.properties().local);
    }
    facts
}

impl super::Verifier<'_> {
    pub(super) fn type_is(&self, ty: TypeId, fact: TypeFacts) -> bool {
        self.type_facts[ty].contains(fact)
    }

    pub(super) fn is_sized(&self, ty: TypeId) -> bool {
        !self.type_is(ty, TypeFacts::UNSIZED)
    }

    /// Whether a value of this type must not be hidden behind a `phi` or an ordinary call.
    pub(super) fn is_token_like(&self, ty: TypeId) -> bool {
        ty == TypeId::TOKEN
            || matches!(&self.types[ty], Type::Target(target) if target.properties().token_like)
    }
}
