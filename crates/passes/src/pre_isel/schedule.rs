//! The order in which calls are expanded.
//!
//! LLVM goes through each declaration's use list in turn, which decides the numbers of new names and the order of
//! new declarations. Names are numbered within a function, so it is enough to keep that order there. Finishing one
//! function before the next keeps it in the processor's cache.

use cranelift_entity::SecondaryMap;
use irpad_ir::{GlobalId, InstId, Module, Origin, Use};
use irpad_source::ColdSort;

use crate::vp::Callee;

pub(super) struct Schedule<'a> {
    by_function: SecondaryMap<GlobalId, Vec<(InstId, &'a Callee)>>,
    /// Each call's place in LLVM's order.
    ranks: SecondaryMap<InstId, u32>,
    old_globals: usize,
}

impl<'a> Schedule<'a> {
    pub fn new(module: &Module, callees: &'a [Callee]) -> Self {
        let (mut by_function, mut ranks) = (SecondaryMap::<_, Vec<_>>::new(), SecondaryMap::new());
        let calls = callees
            .iter()
            .flat_map(|callee| module.uses(callee.function.into()).map(move |at| (at.user, callee)));
        for (rank, (call, callee)) in (0..).zip(calls) {
            by_function[module.function_of(call.into()).expect("a call in a function")].push((call, callee));
            ranks[call] = rank;
        }
        Self { by_function, ranks, old_globals: module.globals().count() }
    }

    pub fn calls(&self) -> impl Iterator<Item = (InstId, &'a Callee)> {
        self.by_function.values().flatten().copied()
    }

    /// Puts each where LLVM would first have needed it.
    pub fn order_new_declarations(&self, module: &mut Module) {
        let moment = |Use { user, .. }| match module.origin(user) {
            Origin::Made { from, .. } => Some((self.ranks[from], user)),
            Origin::Source(_) => None,
        };
        let first_use = |id: GlobalId| (module.uses(id.into()).filter_map(moment).min(), id);
        let mut new: Vec<_> = module.globals().skip(self.old_globals).map(first_use).collect();
        new.cold_sort();
        module.reorder_last_globals(&new.into_iter().map(|(_, id)| id).collect::<Vec<_>>());
    }
}
