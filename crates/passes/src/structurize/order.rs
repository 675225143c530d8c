//! The order in which a region's nodes are strung together: topological, with each loop in one piece.

use irpad_ir::BlockId;
use rustc_hash::{FxHashMap, FxHashSet};

/// The first node comes last.
pub(super) fn backwards(entry: BlockId, successors: impl Fn(BlockId) -> Vec<BlockId>) -> Vec<BlockId> {
    let (mut order, mut pending) = (Vec::new(), components(entry, &successors));
    pending.reverse();
    while let Some(component) = pending.pop() {
        match component.split_last() {
            // Without the edges to its first node, a cycle falls apart into smaller ones.
            Some((&first, rest)) if rest.len() > 1 => {
                let rest: FxHashSet<_> = rest.iter().collect();
                let within = |node| successors(node).into_iter().filter(|next| rest.contains(next)).collect();
                pending.extend(components(first, within).into_iter().rev());
            }
            _ => order.extend(component),
        }
    }
    order
}

/// Tarjan's strongly connected components, each before those that lead to it, and each with its first node last.
fn components(entry: BlockId, successors: impl Fn(BlockId) -> Vec<BlockId>) -> Vec<Vec<BlockId>> {
    const DONE: usize = usize::MAX;
    let (mut components, mut open) = (Vec::new(), vec![entry]);
    // A node's place in `open`.
    let mut places = FxHashMap::from_iter([(entry, 0)]);
    // For each node on the path: its place, the lowest place that it leads to, and the edges left to follow.
    let mut path = vec![(0, 0, successors(entry).into_iter())];
    while let Some((place, lowest, edges)) = path.last_mut() {
        match edges.next().map(|next| (next, places.get(&next))) {
            Some((_, Some(&known))) => *lowest = known.min(*lowest),
            Some((next, None)) => {
                places.insert(next, open.len());
                path.push((open.len(), open.len(), successors(next).into_iter()));
                open.push(next);
            }
            None => {
                let (place, lowest) = (*place, *lowest);
                path.pop();
                if lowest == place {
                    places.extend(open[place..].iter().map(|&node| (node, DONE)));
                    components.push(open.drain(place..).rev().collect());
                } else if let Some(parent) = path.last_mut() {
                    parent.1 = lowest.min(parent.1);
                }
            }
        }
    }
    components
}
