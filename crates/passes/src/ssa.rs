//! Turns a variable with definitions in several blocks into SSA values, adding phis where definitions meet.

use irpad_ir::{BlockId, InstId, Module, Origin, TypeId, Use, Value};
use rustc_hash::FxHashMap;

/// One variable. It reads the graph anew for each question, so it needs no dominator tree. Where no definition
/// reaches, the variable is poison.
pub struct SsaUpdater {
    ty: TypeId,
    origin: Origin,
    at_ends: FxHashMap<BlockId, Value>,
    /// The phis made so far.
    pub phis: Vec<InstId>,
}

impl SsaUpdater {
    /// New phis get `origin`.
    pub fn new(ty: TypeId, origin: Origin) -> Self {
        Self { ty, origin, at_ends: FxHashMap::default(), phis: Vec::new() }
    }

    /// Sets the variable's value at the end of a block.
    pub fn define(&mut self, block: BlockId, value: Value) {
        self.at_ends.insert(block, value);
    }

    pub fn is_defined(&self, block: BlockId) -> bool {
        self.at_ends.contains_key(&block)
    }

    /// A phi that already merges the right values is used again, and a new one lists its blocks as its
    /// neighbours do.
    pub fn at_end(&mut self, module: &mut Module, block: BlockId) -> Value {
        if let Some(&value) = self.at_ends.get(&block) {
            return value;
        }
        let mut slice = self.slice(module, block, |block| match module.phis(block).next() {
            Some(phi) => module.incoming(phi).map(|(_, from)| from).collect(),
            None => module.predecessors(block).collect(),
        });
        slice.find_joins(false);
        let (mut made, poison) = (Vec::new(), module.poison(self.ty));
        for node in slice.joins().rev().collect::<Vec<_>>() {
            if slice.nodes[node].value.is_none() && !slice.reuse(module, node, poison) {
                made.push(self.add_phi(module, &mut slice, node));
            }
        }
        made.reverse();
        let value = self.finish(module, &slice, &made);
        for &node in &slice.order {
            self.at_ends.entry(slice.nodes[node].block).or_insert(slice.value(node).unwrap_or(value));
        }
        value
    }

    /// The value before the block's own definition, if it has one. Every join on the way gets a new phi, even
    /// one that merges equal values; an edge from an unreachable block makes no join.
    pub fn at_start(&mut self, module: &mut Module, block: BlockId) -> Value {
        let mut slice = self.slice(module, block, |block| module.predecessors(block).collect());
        let entry = module.function(module[block].function).blocks[0];
        slice.find_joins(self.is_defined(entry) || !slice.numbers.contains_key(&entry));
        let joins: Vec<_> = slice.joins().collect();
        let made: Vec<_> = joins.into_iter().map(|node| self.add_phi(module, &mut slice, node)).collect();
        self.finish(module, &slice, &made)
    }

    /// Makes a use read the variable. It must come after any definition in its block.
    pub fn rewrite(&mut self, module: &mut Module, Use { user, index }: Use) {
        let block = match module.as_phi(user.into()) {
            Some(phi) => module.operands(phi)[index + 1].as_block(),
            None => module[user].block(),
        };
        let value = self.at_end(module, block.expect("a user in a block"));
        module.set_operand(user, index, value);
    }

    fn slice(&self, module: &Module, block: BlockId, sources: impl Fn(BlockId) -> Vec<BlockId>) -> Slice {
        let mut slice = Slice::behind(block, &self.at_ends, sources);
        slice.sort(module);
        slice
    }

    fn add_phi(&self, module: &mut Module, slice: &mut Slice, node: usize) -> (usize, InstId) {
        let phi = module.prepend_phi(slice.nodes[node].block, self.ty, self.origin);
        slice.nodes[node].value = Some(phi.into());
        (node, phi)
    }

    /// Fills in the new phis, and gives the value that was asked for.
    fn finish(&mut self, module: &mut Module, slice: &Slice, made: &[(usize, InstId)]) -> Value {
        let poison = module.poison(self.ty);
        for &(node, phi) in made {
            let entry = |&source: &usize| (slice.value(source).unwrap_or(poison), slice.nodes[source].block);
            module.add_incoming(phi, slice.nodes[node].sources.iter().map(entry));
            self.phis.push(phi);
        }
        slice.value(0).unwrap_or(poison)
    }
}

struct Node {
    block: BlockId,
    /// Empty for a definition.
    sources: Vec<usize>,
    /// The definition or join whose value reaches its end. Absent if there is none.
    reaching: Option<usize>,
    /// Of a definition or a join.
    value: Option<Value>,
}

/// The blocks between the start of one block, which is node 0, and the definitions that reach it.
struct Slice {
    nodes: Vec<Node>,
    /// The node for the end of each block.
    numbers: FxHashMap<BlockId, usize>,
    /// The nodes that definitions reach, each after at least one of its sources.
    order: Vec<usize>,
}

impl Slice {
    fn behind(
        block: BlockId,
        defined: &FxHashMap<BlockId, Value>,
        sources: impl Fn(BlockId) -> Vec<BlockId>,
    ) -> Self {
        let mut nodes = vec![Node { block, sources: Vec::new(), reaching: None, value: None }];
        let mut numbers = FxHashMap::from_iter((!defined.contains_key(&block)).then_some((block, 0)));
        let mut pending = vec![0];
        while let Some(node) = pending.pop() {
            for block in sources(nodes[node].block) {
                let source = *numbers.entry(block).or_insert(nodes.len());
                if source == nodes.len() {
                    let value = defined.get(&block).copied();
                    nodes.push(Node { block, sources: Vec::new(), reaching: value.map(|_| source), value });
                    pending.extend(value.is_none().then_some(source));
                }
                nodes[node].sources.push(source);
            }
        }
        Self { nodes, numbers, order: Vec::new() }
    }

    fn sort(&mut self, module: &Module) {
        let mut met: Vec<_> = self.nodes.iter().map(|node| node.value.is_some()).collect();
        let mut stack: Vec<_> = (0..met.len()).filter(|&node| met[node]).map(|node| (node, false)).collect();
        while let Some((node, is_finished)) = stack.pop() {
            if is_finished {
                self.order.push(node);
                continue;
            }
            stack.extend(self.nodes[node].value.is_none().then_some((node, true)));
            for target in module.successors(self.nodes[node].block) {
                let next = if target == self.nodes[0].block { Some(&0) } else { self.numbers.get(&target) };
                let unmet = next.filter(|&&next| !std::mem::replace(&mut met[next], true));
                stack.extend(unmet.map(|&next| (next, false)));
            }
        }
        self.order.reverse();
    }

    /// Passes definitions forward. A node whose sources then disagree is a join, which defines a value of its own.
    fn find_joins(&mut self, ignores_undefined: bool) {
        let mut ranks = vec![0; self.nodes.len()];
        self.order.iter().zip(1..).for_each(|(&node, rank)| ranks[node] = rank);
        loop {
            for &node in &self.order {
                let earlier = self.nodes[node].sources.iter().filter(|&&source| ranks[source] < ranks[node]);
                self.nodes[node].reaching = self.meet(node, earlier, ignores_undefined);
            }
            let is_missed_join = |&node: &usize| {
                self.meet(node, self.nodes[node].sources.iter(), ignores_undefined)
                    != self.nodes[node].reaching
            };
            let missed: Vec<_> = self.order.iter().copied().filter(is_missed_join).collect();
            if missed.is_empty() {
                return;
            }
            missed.into_iter().for_each(|node| self.nodes[node].reaching = Some(node));
        }
    }

    /// What reaches a node from these sources. Once a join, it stays one.
    fn meet<'a>(
        &self,
        node: usize,
        sources: impl Iterator<Item = &'a usize>,
        ignores_undefined: bool,
    ) -> Option<usize> {
        let arriving = sources.map(|&source| self.nodes[source].reaching);
        let mut arriving = arriving.filter(|reaching| reaching.is_some() || !ignores_undefined);
        let first = arriving.next().flatten();
        if self.nodes[node].reaching != Some(node) && arriving.all(|other| other == first) {
            first
        } else {
            Some(node)
        }
    }

    fn joins(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.order.iter().copied().filter(|&node| self.nodes[node].reaching == Some(node))
    }

    fn value(&self, node: usize) -> Option<Value> {
        self.nodes[self.nodes[node].reaching?].value
    }

    /// Gives a join a value that exists already, if one will do.
    fn reuse(&mut self, module: &Module, join: usize, poison: Value) -> bool {
        let known =
            |&source: &usize| self.nodes[source].reaching.map_or(Some(poison), |_| self.value(source));
        let mut arriving = self.nodes[join].sources.iter().map(known);
        let first = arriving.next().flatten();
        if first.is_some() && arriving.all(|other| other == first) {
            self.nodes[join].value = first;
            return true;
        }
        let web = module.phis(self.nodes[join].block).find_map(|phi| self.matching_web(module, join, phi));
        web.map(|web| web.into_iter().for_each(|(node, phi)| self.nodes[node].value = Some(phi.into())))
            .is_some()
    }

    /// If `phi` is right for `join`: the phi that is then right for each join that it depends on.
    fn matching_web(&self, module: &Module, join: usize, phi: InstId) -> Option<FxHashMap<usize, InstId>> {
        let (mut web, mut pending) = (FxHashMap::from_iter([(join, phi)]), vec![phi]);
        while let Some(phi) = pending.pop() {
            for (value, from) in module.incoming(phi) {
                let Some(source) = self.nodes[*self.numbers.get(&from)?].reaching else {
                    module.is_poison(value).then_some(())?;
                    continue;
                };
                let Node { block, value: known, .. } = self.nodes[source];
                match known.or(web.get(&source).map(|&phi| phi.into())) {
                    Some(known) => (known == value).then_some(())?,
                    None => {
                        let inner =
                            module.as_phi(value).filter(|&inner| module[inner].block() == Some(block))?;
                        web.insert(source, inner);
                        pending.push(inner);
                    }
                }
            }
        }
        Some(web)
    }
}
