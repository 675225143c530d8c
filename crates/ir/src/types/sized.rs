//! Which types have a size, and whether that depends on `vscale`.

use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Type, TypeId, Types};

/// The aggregates that were found to have a size, and whether each is scalable. Threads share a module to print it.
#[derive(Default)]
pub(super) struct KnownSized(Mutex<FxHashMap<TypeId, bool>>);

impl KnownSized {
    fn lock(&self) -> MutexGuard<'_, FxHashMap<TypeId, bool>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Clone for KnownSized {
    fn clone(&self) -> Self {
        Self(Mutex::new(self.lock().clone()))
    }
}

impl Types {
    /// Whether `ty`, or an array element or struct field at any depth in it, passes `test`.
    pub fn contains(&self, ty: TypeId, test: impl Fn(TypeId) -> bool) -> bool {
        if !self.is_aggregate(ty) {
            return test(ty);
        }
        let (mut pending, mut seen) = (vec![ty], FxHashSet::default());
        while let Some(ty) = pending.pop() {
            if test(ty) {
                return true;
            }
            if self.is_aggregate(ty) && seen.insert(ty) {
                pending.extend(self.parts(ty));
            }
        }
        false
    }

    pub fn is_sized(&self, ty: TypeId) -> bool {
        let lacks_size = |part| match &self[part] {
            Type::Void | Type::Label | Type::Metadata | Type::Token | Type::Function(_) => true,
            &Type::Named(id) if self.named[id].body.is_none() => true,
            Type::Target(target) => !target.properties().sized,
            _ => self.mixes_scalable_fields(part),
        };
        if !self.is_aggregate(ty) {
            return !lacks_size(ty);
        }
        if !self.sized.lock().contains_key(&ty) {
            if self.contains(ty, lacks_size) {
                return false;
            }
            let is_scalable = self.is_scalable(ty);
            self.sized.lock().insert(ty, is_scalable);
        }
        true
    }

    /// A struct of scalable vectors has a size only if they are all its fields, and all of one type.
    fn mixes_scalable_fields(&self, ty: TypeId) -> bool {
        let is_scalable_vector = |ty| self.lanes(ty).is_some_and(|lanes| lanes.scalable);
        let is_tuple = |fields: &[TypeId]| {
            fields
                .first()
                .is_some_and(|&first| is_scalable_vector(first) && fields.iter().all(|&f| f == first))
        };
        let is_scalable = |mut field: TypeId| {
            while let Type::Array { element, .. } = self[field] {
                field = element;
            }
            self.structure(field).map_or_else(|| self.is_scalable(field), |body| is_tuple(&body.fields))
        };
        self.structure(ty)
            .is_some_and(|body| !is_tuple(&body.fields) && body.fields.iter().any(|&f| is_scalable(f)))
    }

    /// Whether its size depends on `vscale`.
    pub fn is_scalable(&self, ty: TypeId) -> bool {
        if self.is_aggregate(ty)
            && let Some(&known) = self.sized.lock().get(&ty)
        {
            return known;
        }
        self.contains(ty, |part| match &self[part] {
            Type::Vector { lanes, .. } => lanes.scalable,
            Type::Target(target) => target.properties().scalable,
            _ => false,
        })
    }
}
