//! All that one graph says, short of where each part goes.

use irpad_ir::{BlockId, Dominators, GlobalId, InstId, PostDominators, Value};
use irpad_passes::analysis::{Divergent, divergent_values};
use irpad_protocol::graph::{Block, Drawing, Edge, GraphKind, Label, Row};
use rustc_hash::FxHashMap;

use super::masks::Masks;
use super::pane::Pane;
use super::{divergence, edges};

/// The layout's time grows faster than the graph.
const MAX_BLOCKS: usize = 300;
const MAX_EDGES: usize = 600;

/// A longer block shows its first instructions and its terminator.
const MAX_ROWS: usize = 16;
/// A longer text is cut short.
const MAX_COLUMNS: usize = 56;
const MAX_LABEL_COLUMNS: usize = 24;

/// XML has no way to write most control characters, which a quoted name may hold.
fn label(text: &str, columns: usize) -> Label {
    let is_unwritable = |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}');
    let cut = |columns: usize| match text.char_indices().nth(columns) {
        Some((end, _)) => format!("{}…", text[..end].trim_end()).replace(is_unwritable, "\u{fffd}"),
        None => text.replace(is_unwritable, "\u{fffd}"),
    };
    let (shown, full) = (cut(columns), cut(16 * columns));
    Label { full: (full != shown).then_some(full), shown }
}

/// A function, and what is known of it.
struct Subject<'a> {
    pane: &'a Pane<'a>,
    blocks: &'a [BlockId],
    positions: FxHashMap<BlockId, usize>,
    name: &'a dyn Fn(Value) -> String,
    dominators: Dominators,
    divergent: FxHashMap<Value, Divergent>,
    masks: Masks,
}

/// `masks` is called only for a graph that shows them.
pub fn draw(
    pane: &Pane,
    function: GlobalId,
    kind: GraphKind,
    masks: impl FnOnce() -> Masks,
) -> Result<Drawing, String> {
    let (module, name) = (pane.module(), &pane.namer());
    let blocks = &module.function(function).blocks;
    within_limit(blocks.len(), MAX_BLOCKS, "blocks")?;
    let subject = Subject {
        pane,
        blocks,
        positions: blocks.iter().copied().zip(0..).collect(),
        name,
        dominators: Dominators::new(module, function),
        divergent: divergent_values(module, function, name).into_iter().map(|it| (it.value, it)).collect(),
        masks: if matches!(kind, GraphKind::Flow | GraphKind::Blocks) { masks() } else { Masks::default() },
    };
    let mut nodes: Vec<_> =
        blocks.iter().map(|&block| subject.node(block, kind == GraphKind::Flow)).collect();
    let edges = match kind {
        GraphKind::Flow | GraphKind::Blocks => subject.flow(),
        GraphKind::Dominators => {
            subject.tree(|block| Some(subject.positions[&subject.dominators.immediate(block)?]))
        }
        GraphKind::PostDominators => {
            let (tree, exit) = (PostDominators::new(module, function), nodes.len());
            nodes.push(Block { name: label("(exit)", MAX_COLUMNS), ..Block::default() });
            subject.tree(|block| Some(tree.immediate(block).map_or(exit, |above| subject.positions[&above])))
        }
    };
    within_limit(edges.len(), MAX_EDGES, "edges")?;
    Ok(Drawing { nodes, edges })
}

fn within_limit(count: usize, limit: usize, things: &str) -> Result<(), String> {
    if count > limit {
        return Err(format!("This function has {count} {things}, and a graph may have at most {limit}."));
    }
    Ok(())
}

impl Subject<'_> {
    fn node(&self, block: BlockId, has_rows: bool) -> Block {
        Block {
            name: label(&(self.name)(block.into()), MAX_COLUMNS),
            lines: self.pane.block_lines(block),
            rows: if has_rows { self.rows(block) } else { Vec::new() },
            mask: self.masks.get(block, None).map(|formula| label(formula, MAX_COLUMNS)),
            is_unreachable: !self.dominators.graph.is_reachable(block),
            divergent: self.divergent_branch(block).map(|branch| self.why(branch)),
        }
    }

    fn rows(&self, block: BlockId) -> Vec<Row> {
        let mut insts: Vec<_> = self.pane.module().block_insts(block).collect();
        if insts.len() <= MAX_ROWS {
            return insts.into_iter().map(|inst| self.row(inst)).collect();
        }
        let hidden = insts.drain(MAX_ROWS - 2..insts.len() - 1).len();
        let mut rows: Vec<_> = insts.into_iter().map(|inst| self.row(inst)).collect();
        let gap = Row { text: label(&format!("; {hidden} more"), MAX_COLUMNS), divergent: None };
        rows.insert(MAX_ROWS - 2, gap);
        rows
    }

    fn row(&self, inst: InstId) -> Row {
        let written = String::from_utf8_lossy(self.pane.written(inst.into()));
        let lines = written.lines().map(str::trim).filter(|line| !line.starts_with(';'));
        Row {
            text: label(&Vec::from_iter(lines).join(" ").replace('\t', " "), MAX_COLUMNS),
            divergent: self.divergent.get(&inst.into()).map(|divergent| self.why(divergent)),
        }
    }

    fn why(&self, divergent: &Divergent) -> String {
        divergence::sentence(self.pane.module(), divergent, self.name)
    }

    fn divergent_branch(&self, block: BlockId) -> Option<&Divergent> {
        let end = self.pane.module().terminator(block)?;
        self.divergent.get(&end.into()).filter(|divergent| divergent.is_branch)
    }

    fn flow(&self) -> Vec<Edge> {
        let order: FxHashMap<_, usize> = self.dominators.graph.reverse_postorder().zip(0..).collect();
        let edges_from = |&block: &BlockId| {
            let order = &order;
            edges::labelled(self.pane.module(), block, self.name).into_iter().map(move |(target, taken)| {
                Edge {
                    from: self.positions[&block],
                    to: self.positions[&target],
                    // The one way out of a block has that block's mask.
                    mask: (self.masks.get(block, Some(target)).filter(|_| !taken.is_empty()))
                        .map(|formula| label(formula, MAX_COLUMNS)),
                    label: (!taken.is_empty()).then(|| label(&taken, MAX_LABEL_COLUMNS)),
                    is_back: target == block || order.get(&block).is_some_and(|own| order[&target] <= *own),
                    is_divergent: self.divergent_branch(block).is_some(),
                }
            })
        };
        self.blocks.iter().flat_map(edges_from).collect()
    }

    fn tree(&self, parent: impl Fn(BlockId) -> Option<usize>) -> Vec<Edge> {
        let edge =
            |(to, &block): (usize, &BlockId)| Some(Edge { from: parent(block)?, to, ..Edge::default() });
        self.blocks.iter().enumerate().filter_map(edge).collect()
    }
}
