//! The kinds of change, the most sweeping first. Each takes away the sites at which it is made, so all come to an end.
//! A change may leave the module invalid, and is then not kept.

mod blocks;
mod details;
mod globals;
mod values;

use std::ops::Range;

use irpad_ir::{Constant, GlobalId, InstId, Module};

pub use self::globals::remove_body;

#[derive(Clone, Copy)]
pub enum Stage {
    /// Removes `RUN:` lines and directives.
    Head,
    Ir(fn(&mut Module, &mut Sites)),
}

pub const STAGES: [Stage; 23] = {
    use Stage::*;
    [
        Head,
        Ir(details::strip_debug_info),
        Ir(globals::remove_bodies),
        Ir(globals::remove_initializers),
        Ir(globals::remove_unused),
        Ir(blocks::return_early),
        Ir(blocks::take_first_successor),
        Ir(blocks::take_last_successor),
        Ir(blocks::remove_cases),
        Ir(values::replace_by_zero),
        Ir(values::replace_by_operand),
        Ir(values::replace_by_argument),
        Ir(blocks::merge),
        Ir(blocks::skip_empty),
        Ir(values::zero_operands),
        Ir(values::return_nothing),
        Ir(values::return_value),
        Ir(values::remove_arguments),
        Ir(details::remove_metadata),
        Ir(details::remove_attributes),
        Ir(details::remove_flags),
        Ir(details::remove_properties),
        Ir(values::promote_slots),
    ]
};

/// Numbers the places at which a stage could make its change, and says at which it is to.
pub struct Sites {
    chosen: Range<usize>,
    count: usize,
}

impl Sites {
    pub fn new(chosen: Range<usize>) -> Self {
        Self { chosen, count: 0 }
    }

    /// For the next site.
    pub fn takes(&mut self) -> bool {
        self.count += 1;
        self.chosen.contains(&(self.count - 1))
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// The chosen ones among these sites.
    fn among<T>(&mut self, sites: impl IntoIterator<Item = T>) -> Vec<T> {
        sites.into_iter().filter(|_| self.takes()).collect()
    }

    /// Resets a value, if that is a change and a chosen one.
    fn reset<T: Default + PartialEq>(&mut self, value: &mut T) {
        if *value != T::default() && self.takes() {
            *value = T::default();
        }
    }
}

fn instructions(module: &Module) -> impl Iterator<Item = InstId> {
    module.definitions().flat_map(|function| module.function_insts(function))
}

/// The definitions that may lose blocks, as no `blockaddress` names one.
pub fn free_definitions(module: &Module) -> Vec<GlobalId> {
    let addressed = module.constant_ids().filter_map(|id| match module.constant(id.into())? {
        &Constant::BlockAddress(block) => Some(module[block].function),
        _ => None,
    });
    let addressed: rustc_hash::FxHashSet<_> = addressed.collect();
    module.definitions().filter(|function| !addressed.contains(function)).collect()
}
