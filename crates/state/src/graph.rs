//! The Graph view: which graphs are drawn, and the block that is selected in each.

use std::rc::Rc;

use irpad_protocol::graph::{Block, Drawing, GraphKind, Graphs, Layout};
use irpad_protocol::message::Query;
use irpad_protocol::place::Lines;

use crate::{Effect, Side, Spot, State, Tab};

#[derive(Clone, Debug)]
pub enum GraphEvent {
    ShowKind(GraphKind),
    ShowFunction(String),
    Enlarge(bool),
    /// Selects a block by its index, or the last, and lights its lines.
    Pick(Side, usize),
    /// Puts the cursor in the selected block's text.
    Enter(Side),
}

#[derive(Default)]
pub struct Graph {
    /// The last graphs stay in sight while the text is half typed.
    pub drawn: Option<Rc<Drawn>>,
    /// Why those are not of the work as it is now.
    pub problem: Option<String>,
    pub selected: [Option<usize>; 2],
    /// Whether the selected block was picked in the graph, and not by the cursor.
    is_picked: [bool; 2],
    /// The side whose block was selected last.
    latest: Option<Side>,
    /// Graphs that wait for their layouts.
    unplaced: Option<Rc<Graphs>>,
    /// The line of each editor's cursor.
    cursors: [u32; 2],
    /// Whether the lines in the graphs still hold.
    pub(crate) is_current: bool,
}

pub struct Drawn {
    pub graphs: Rc<Graphs>,
    pub kind: GraphKind,
    /// An error says why there is none.
    pub figures: [Result<Figure, String>; 2],
}

pub struct Figure {
    pub drawing: Rc<Drawing>,
    pub layout: Rc<Layout>,
}

impl Graph {
    pub fn figure(&self, side: Side) -> Option<&Figure> {
        self.drawn.as_ref()?.figures[side as usize].as_ref().ok()
    }

    /// The block that the user has come to.
    pub fn latest_block(&self) -> Option<&Block> {
        self.block(self.latest?)
    }

    fn block(&self, side: Side) -> Option<&Block> {
        self.figure(side)?.drawing.nodes.get(self.selected[side as usize]?)
    }

    fn select(&mut self, side: Side, index: Option<usize>, is_picked: bool) {
        (self.selected[side as usize], self.is_picked[side as usize]) = (index, is_picked);
        self.latest = Some(side);
    }

    fn select_at_cursor(&mut self, side: Side) {
        let line = self.cursors[side as usize];
        let holds_cursor = |block: &Block| block.lines.is_some_and(|lines| lines.contains(line));
        let index = self.figure(side).and_then(|figure| figure.drawing.nodes.iter().position(holds_cursor));
        self.select(side, index, false);
    }
}

impl State {
    pub fn graph_kind(&self) -> GraphKind {
        let named =
            GraphKind::ALL.into_iter().find(|kind| Some(kind.name()) == self.shown.view.graph.as_deref());
        named.unwrap_or_default()
    }

    pub fn is_graph_enlarged(&self) -> bool {
        self.shown.view.enlarged && self.tab() == Some(Tab::Graph)
    }

    /// The graphs of a dump's step have no lines in the editors.
    fn is_graph_of_panes(&self) -> bool {
        self.tab() == Some(Tab::Graph) && !self.is_printout()
    }

    /// The lines of the block that was picked in a side's graph.
    pub fn lit_lines(&self, side: Side) -> Option<Lines> {
        let is_lit = self.graph.is_picked[side as usize] && self.is_graph_of_panes();
        self.graph.block(side).filter(|_| is_lit)?.lines
    }

    pub(crate) fn on_graph(&mut self, event: GraphEvent) {
        match event {
            GraphEvent::ShowKind(kind) => self.shown.view.graph = Some(kind.name().into()),
            GraphEvent::ShowFunction(function) => self.shown.view.function = Some(function),
            GraphEvent::Enlarge(is_enlarged) => self.shown.view.enlarged = is_enlarged,
            GraphEvent::Pick(side, index) => {
                let last =
                    self.graph.figure(side).and_then(|figure| figure.drawing.nodes.len().checked_sub(1));
                self.graph.select(side, last.map(|last| index.min(last)), true);
                if let Some(Lines { first, last }) = self.lit_lines(side) {
                    self.effects.push(Effect::Reveal(side.editor(), Spot::Line(last.min(first + 3))));
                }
            }
            GraphEvent::Enter(side) => {
                if let Some(lines) =
                    self.graph.block(side).and_then(|block| block.lines).filter(|_| self.is_graph_of_panes())
                {
                    self.shown.view.enlarged = false;
                    self.put_cursor(side, Spot::Line(lines.first));
                }
            }
        }
    }

    pub(crate) fn on_graphs(&mut self, graphs: Result<Rc<Graphs>, String>) {
        match graphs {
            Ok(graphs) => {
                self.scheduler.ask(Query::Layouts(graphs.drawings.clone().map(Result::ok)));
                (self.graph.unplaced, self.graph.is_current) = (Some(graphs), true);
            }
            Err(reason) => {
                self.scheduler.drop_all(&|query| matches!(query, Query::Layouts(_)));
                self.graph.problem = Some(reason);
            }
        }
    }

    pub(crate) fn on_layouts(&mut self, layouts: Result<[Option<Rc<Layout>>; 2], String>) {
        let Some(graphs) = self.graph.unplaced.take() else { return };
        let figures = Side::BOTH.map(|side| {
            let drawing = graphs.drawings[side as usize].clone()?;
            Ok(Figure { drawing, layout: layouts.clone()?[side as usize].clone().unwrap_or_default() })
        });
        self.graph.drawn = Some(Rc::new(Drawn { graphs, kind: self.graph_kind(), figures }));
        (self.graph.problem, self.graph.selected) = (None, [None; 2]);
        if self.graph.is_current && !self.is_printout() {
            self.graph.select_at_cursor(Side::After);
            self.graph.select_at_cursor(Side::Before);
        }
    }

    /// The cursor marks its block, and takes the view along to another function.
    pub(crate) fn follow_cursor_in_graph(&mut self, side: Side, line: u32) {
        self.graph.cursors[side as usize] = line;
        let is_followed = self.graph.is_current && self.is_graph_of_panes();
        let Some(drawn) = self.graph.drawn.clone().filter(|_| is_followed) else { return };
        let mut functions = drawn.graphs.functions.iter();
        match functions
            .find(|function| function.lines[side as usize].is_some_and(|lines| lines.contains(line)))
        {
            Some(other) if other.name != drawn.graphs.function => {
                self.shown.view.function = Some(other.name.clone())
            }
            _ => self.graph.select_at_cursor(side),
        }
    }
}
