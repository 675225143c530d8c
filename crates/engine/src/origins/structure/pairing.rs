//! Matches the nodes of two versions of a function. Each rule is one walk, and the surer ones go first.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use super::body::{Body, Node, Operation};

/// What one rule finds gives the others more to go on. A fixed number of rounds keeps the time linear.
const ROUNDS: usize = 4;

const OLD: usize = 0;
const NEW: usize = 1;

const EXITS: [&str; 4] = ["ret", "br", "switch", "resume"];

const PHI: Operation = Operation::Instruction { opcode: "phi", callee: None };

/// Each is an old node and a new one.
pub fn pairs(old: &Body, new: &Body) -> Vec<(usize, usize)> {
    let nodes = [&old.nodes[..], &new.nodes[..]];
    let mut pairing =
        Pairing { nodes, partners: nodes.map(|nodes| vec![None; nodes.len()]), pairs: Vec::new() };
    pairing.by_name(Pairing::has_same_operation);
    pairing.by_position(old.arguments, new.arguments);
    for _ in 0..ROUNDS {
        let known = pairing.pairs.len();
        pairing.by_operands(true);
        pairing.by_operands(false);
        pairing.blocks_by_contents();
        pairing.by_name(Pairing::may_replace);
        pairing.by_effect();
        pairing.by_users(Pairing::has_same_operation, Pairing::has_same_operation);
        pairing.by_place(Pairing::gaps);
        pairing.by_place(Pairing::blocks);
        if pairing.pairs.len() == known {
            break;
        }
    }
    pairing.by_users(Pairing::has_same_form, Pairing::shares_an_operand);
    pairing.by_operands(true);
    pairing.pairs
}

/// Each array has the old side's part, and then the new side's.
struct Pairing<'a> {
    nodes: [&'a [Node<'a>]; 2],
    partners: [Vec<Option<usize>>; 2],
    pairs: Vec<(usize, usize)>,
}

/// Of an old node and a new one.
type Test<'a> = fn(&Pairing<'a>, usize, usize) -> bool;

/// For each node of a side, the old node that stands for the stretch that it is in.
type Places<'a> = fn(&Pairing<'a>, usize) -> Vec<Option<usize>>;

impl<'a> Pairing<'a> {
    fn pair(&mut self, old: usize, new: usize) {
        if self.partners[OLD][old].is_none() && self.partners[NEW][new].is_none() {
            (self.partners[OLD][old], self.partners[NEW][new]) = (Some(new), Some(old));
            self.pairs.push((old, new));
        }
    }

    fn unpaired(&self, side: usize) -> impl Iterator<Item = (usize, &'a Node<'a>)> {
        self.nodes[side].iter().enumerate().filter(move |&(index, _)| self.partners[side][index].is_none())
    }

    /// The old one of a pair, from either side.
    fn identity(&self, side: usize, node: usize) -> Option<usize> {
        self.partners[side][node].map(|partner| if side == OLD { node } else { partner })
    }

    /// The arguments, and the entry block.
    fn by_position(&mut self, old_arguments: usize, new_arguments: usize) {
        if old_arguments == new_arguments {
            (0..old_arguments).for_each(|argument| self.pair(argument, argument));
        }
        if self.nodes[OLD].len() > old_arguments && self.nodes[NEW].len() > new_arguments {
            self.pair(old_arguments, new_arguments);
        }
    }

    fn by_name(&mut self, are_alike: Test<'a>) {
        let named: FxHashMap<_, _> =
            self.unpaired(OLD).filter_map(|(old, node)| Some((node.name?, old))).collect();
        for (new, node) in self.nodes[NEW].iter().enumerate() {
            if let Some(&old) = node.name.and_then(|name| named.get(name))
                && are_alike(self, old, new)
            {
                self.pair(old, new);
            }
        }
    }

    /// A pass that replaces an instruction hands its name on. But a name that has fallen free may go to any other.
    fn may_replace(&self, old: usize, new: usize) -> bool {
        let blocks = self.nodes[OLD][old].block.zip(self.nodes[NEW][new].block);
        blocks.is_some_and(|(was, now)| {
            self.partners[OLD][was] == Some(now) || self.shares_an_operand(old, new)
        })
    }

    /// Instructions that do the same to the same values. Several such pair off in order, if both sides have as many.
    fn by_operands(&mut self, in_same_block: bool) {
        let key = |node: &'a Node<'a>| {
            let block = node.block?;
            Some((
                &node.form,
                Vec::from_iter(node.operands.iter().copied().chain(in_same_block.then_some(block))),
            ))
        };
        let [olds, news] = [OLD, NEW]
            .map(|side| groups(self.unpaired(side).filter_map(|(index, node)| Some((key(node)?, index)))));
        // In the order of the text, so that one walk follows a whole chain of uses.
        let mut news = Vec::from_iter(news);
        news.sort_unstable_by_key(|(_, twins)| twins[0]);
        for ((form, operands), twins) in news {
            let operands: Option<Vec<_>> = operands.iter().map(|&new| self.partners[NEW][new]).collect();
            if let Some(olds) = operands.and_then(|operands| olds.get(&(form, operands))) {
                self.pair_off(olds, &twins);
            }
        }
    }

    fn pair_off(&mut self, olds: &[usize], news: &[usize]) {
        if olds.len() == news.len() && olds.iter().zip(news).all(|(&old, &new)| self.may_be_same(old, new)) {
            olds.iter().zip(news).for_each(|(&old, &new)| self.pair(old, new));
        }
    }

    /// Not if the old one uses a value that is still there, and the new one does without. A branch may get a new target.
    fn may_be_same(&self, old: usize, new: usize) -> bool {
        let operands = FxHashSet::from_iter(&self.nodes[NEW][new].operands);
        let values = self.nodes[OLD][old].operands.iter().filter(|&&used| !self.is_block(OLD, used));
        values.filter_map(|&used| self.partners[OLD][used]).all(|used| operands.contains(&used))
    }

    fn is_block(&self, side: usize, node: usize) -> bool {
        self.nodes[side][node].operation == Operation::Block
    }

    /// Blocks that have most of their instructions in common.
    fn blocks_by_contents(&mut self) {
        let sizes = self.nodes.map(|nodes| groups(nodes.iter().filter_map(|node| Some((node.block?, ())))));
        let blocks =
            |&(old, new): &(usize, usize)| self.nodes[OLD][old].block.zip(self.nodes[NEW][new].block);
        for ((old, new), shared) in groups(self.pairs.iter().filter_map(blocks).map(|blocks| (blocks, ()))) {
            if 2 * shared.len() > sizes[OLD][&old].len().max(sizes[NEW][&new].len()) {
                self.pair(old, new);
            }
        }
    }

    /// The exits of a pair of blocks, and their one store or one call of a function that is left over.
    fn by_effect(&mut self) {
        let [olds, news] = [OLD, NEW].map(|side| {
            let key = |node: &'a Node<'a>| {
                let Operation::Instruction { opcode, .. } = node.operation else { return None };
                // The second word tells the two kinds of `br` apart.
                let key = (self.identity(side, node.block?)?, node.operation, node.form.get(1));
                (EXITS.contains(&opcode) || matches!(opcode, "store" | "call" | "invoke"))
                    .then_some((opcode, key))
            };
            groups(self.unpaired(side).filter_map(|(index, node)| Some((key(node)?, index))))
        });
        for (key @ (opcode, _), news) in &news {
            if let (Some(&[old]), &[new]) = (olds.get(key).map(Vec::as_slice), &news[..])
                && (self.shares_an_operand(old, new)
                    || (EXITS.contains(opcode) && self.may_be_same(old, new)))
            {
                self.pair(old, new);
            }
        }
    }

    /// Where a pair has just one value without a partner among its operands on each side, those two do the same job.
    fn by_users(&mut self, are_users_alike: Test<'a>, are_alike: Test<'a>) {
        let mut next = 0;
        while let Some(&(old_user, new_user)) = self.pairs.get(next) {
            next += 1;
            let only_unpaired = |side: usize, user: usize| {
                let operands = self.nodes[side][user].operands.iter().copied();
                let mut unpaired = operands
                    .filter(|&used| self.partners[side][used].is_none() && !self.is_block(side, used));
                unpaired.next().filter(|&first| unpaired.all(|other| other == first))
            };
            if let (Some(old), Some(new)) = (only_unpaired(OLD, old_user), only_unpaired(NEW, new_user))
                && are_users_alike(self, old_user, new_user)
                && are_alike(self, old, new)
            {
                self.pair(old, new);
            }
        }
    }

    fn has_same_operation(&self, old: usize, new: usize) -> bool {
        self.nodes[OLD][old].operation == self.nodes[NEW][new].operation
    }

    fn has_same_form(&self, old: usize, new: usize) -> bool {
        self.nodes[OLD][old].form == self.nodes[NEW][new].form
    }

    /// As a `mul` does with the `shl` that replaces it.
    fn shares_an_operand(&self, old: usize, new: usize) -> bool {
        let operands = &self.nodes[OLD][old].operands;
        operands.iter().any(|&used| self.partners[OLD][used].is_some() && !self.is_block(OLD, used))
            && self.may_be_same(old, new)
    }

    /// In a stretch that has gained nothing but phis, those of an operation pair off if none of them has gone.
    fn by_place(&mut self, places: Places<'a>) {
        let [olds, news] = [OLD, NEW].map(|side| {
            let places = places(self, side);
            groups(
                self.unpaired(side)
                    .filter_map(|(index, node)| Some(((places[index]?, node.operation), index))),
            )
        });
        let has_gained = |(&(place, operation), news): (&(usize, Operation<'a>), &Vec<usize>)| {
            (operation != PHI && news.len() > olds.get(&(place, operation)).map_or(0, Vec::len))
                .then_some(place)
        };
        let grown = FxHashSet::from_iter(news.iter().filter_map(has_gained));
        let mut news = Vec::from_iter(news.iter().filter(|((place, _), _)| !grown.contains(place)));
        news.sort_unstable_by_key(|(_, news)| news[0]);
        for (key, news) in news {
            self.pair_off(olds.get(key).map_or(&[], Vec::as_slice), news);
        }
    }

    /// The stretches from one pair to the next.
    fn gaps(&self, side: usize) -> Vec<Option<usize>> {
        let latest = |latest: &mut Option<usize>, node| {
            *latest = self.identity(side, node).or(*latest);
            Some(*latest)
        };
        (0..self.nodes[side].len()).scan(None, latest).collect()
    }

    fn blocks(&self, side: usize) -> Vec<Option<usize>> {
        self.nodes[side].iter().map(|node| self.identity(side, node.block?)).collect()
    }
}

fn groups<K: Eq + Hash, V>(items: impl Iterator<Item = (K, V)>) -> FxHashMap<K, Vec<V>> {
    let mut groups = FxHashMap::<K, Vec<V>>::default();
    items.for_each(|(key, value)| groups.entry(key).or_default().push(value));
    groups
}
