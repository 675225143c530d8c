//! Answers that lie at the end of a chain of nodes, such as the function around a scope.

use std::ops::ControlFlow;

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use crate::MetadataId;

/// Remembers the answer for each node on the way, so that all chains together take linear time.
#[derive(Default)]
pub struct Chains<T: Clone>(SecondaryMap<MetadataId, Option<T>>);

impl<T: Copy + Default> Chains<T> {
    /// A chain that runs in a circle gives the default.
    pub fn follow(
        &mut self,
        mut id: MetadataId,
        step: impl Fn(MetadataId) -> ControlFlow<T, MetadataId>,
    ) -> T {
        let mut passed = SmallVec::<[MetadataId; 8]>::new();
        let answer = loop {
            if let Some(known) = self.0[id] {
                break known;
            }
            self.0[id] = Some(T::default());
            passed.push(id);
            match step(id) {
                ControlFlow::Continue(next) => id = next,
                ControlFlow::Break(answer) => break answer,
            }
        };
        passed.into_iter().for_each(|id| self.0[id] = Some(answer));
        answer
    }
}
