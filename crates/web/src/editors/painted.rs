//! Brings the editors' marks and the graphs up to date with the state. It draws only what has changed.

use std::rc::Rc;

use irpad_protocol::editing::EditorId;
use irpad_protocol::encode;
use irpad_protocol::graph::Divergence;
use irpad_protocol::place::Lines;
use irpad_protocol::reading::{After, Reading, Steps};
use irpad_protocol::report::{Report, Variable, View};
use irpad_protocol::toolchain::Comparison;
use irpad_state::{Drawn, Side, State};

use super::{HOVERED, get, graph_frame, help, light_variable, marks};
use crate::scripts;

/// What was drawn last.
#[derive(Default)]
pub struct Painted {
    has_had_verdict: bool,
    report: Option<Rc<Report>>,
    output: Option<Rc<View>>,
    variables: Option<Rc<[Variable]>>,
    selected: Option<usize>,
    after: Option<Rc<After>>,
    hidden: Option<Rc<[Reading; 2]>>,
    divergence: Option<Rc<[Option<Divergence>; 2]>>,
    is_divergence_marked: bool,
    steps: Option<Rc<Steps>>,
    comparison: Option<Rc<Comparison>>,
    drawn: Option<Rc<Drawn>>,
    selected_blocks: [Option<usize>; 2],
    lit_blocks: [Option<Lines>; 2],
    stops: [Option<(EditorId, u32)>; 2],
}

/// Takes the new record, and says whether it is another one.
fn replace<Record: ?Sized>(old: &mut Option<Rc<Record>>, new: Option<&Rc<Record>>) -> bool {
    let is_new = match (&*old, new) {
        (Some(old), Some(new)) => !Rc::ptr_eq(old, new),
        (old, new) => old.is_some() != new.is_some(),
    };
    *old = new.cloned();
    is_new
}

impl Painted {
    pub fn update(&mut self, state: &State) {
        self.paint_results(state);
        self.paint_readings(state);
        self.paint_graphs(state);
        for side in Side::BOTH {
            self.paint_lit_lines(state, side);
        }
        if state.results.is_current && !std::mem::replace(&mut self.has_had_verdict, true) {
            help::start();
            if !state.is_embedded {
                scripts::keep_for_offline_use();
            }
        }
    }

    /// A report that the text has overtaken has wrong places in the test, so the old marks move along instead.
    fn paint_results(&mut self, state: &State) {
        let (results, test, output) = (&state.results, get(EditorId::Test), get(EditorId::Output));
        if replace(&mut self.output, Some(&results.output)) {
            marks::show_output(&output, &results.output);
        }
        let is_new_report = replace(&mut self.report, Some(&results.report));
        let fits_test = results.is_current || results.report.runs.is_empty();
        if is_new_report && fits_test {
            marks::mark_test(&test, &results.report);
        }
        // They come a moment after the report, when the pointer may be on one already.
        if replace(&mut self.variables, Some(&state.variables)) {
            light_variable(HOVERED.get());
        }
        if std::mem::replace(&mut self.selected, results.selected) != results.selected || is_new_report {
            marks::mark_check_in_output(&output, results.check());
            if fits_test {
                marks::mark_check_in_test(&test, results.check());
            }
        }
    }

    fn paint_readings(&mut self, state: &State) {
        if replace(&mut self.after, state.after.as_ref()) {
            scripts::draw_after(&get(EditorId::Test), &get(EditorId::Output), &encode(&state.after));
        }
        if replace(&mut self.hidden, state.hidden.as_ref()) {
            for (index, editor) in [EditorId::Test, EditorId::OwnAfter].into_iter().enumerate() {
                scripts::draw_hidden(
                    &get(editor),
                    &encode(&state.hidden.as_ref().map(|hidden| &hidden[index])),
                );
            }
        }
        if replace(&mut self.divergence, Some(&state.divergence)) {
            let has_marks = state.divergence.iter().any(Option::is_some);
            if std::mem::replace(&mut self.is_divergence_marked, has_marks) || has_marks {
                for side in Side::BOTH {
                    scripts::mark_divergence(&get(side.editor()), &encode(&state.divergence[side as usize]));
                }
            }
        }
        if replace(&mut self.comparison, state.comparison.iter().flatten().next())
            && let Some(Ok((text, reading))) = self.comparison.as_ref().map(|comparison| &comparison.output)
        {
            let editor = get(EditorId::Compared);
            editor.show(text);
            scripts::draw_step(&editor, &encode(reading), true);
        }
        let old_index = self.steps.as_ref().map(|steps| steps.index);
        if replace(&mut self.steps, state.steps.iter().flatten().next())
            && let Some(steps) = &self.steps
        {
            let editor = get(EditorId::Step);
            editor.show(&steps.text);
            scripts::draw_step(&editor, &encode(&steps.reading), old_index != Some(steps.index));
        }
    }

    fn paint_graphs(&mut self, state: &State) {
        let graph = &state.graph;
        let subject = |drawn: &Option<Rc<Drawn>>| {
            drawn.as_ref().map(|drawn| (drawn.kind, drawn.graphs.function.clone()))
        };
        let is_another_subject = subject(&self.drawn) != subject(&graph.drawn);
        let is_new = replace(&mut self.drawn, graph.drawn.as_ref());
        for side in Side::BOTH {
            if is_new {
                let figure = graph.figure(side).map(|figure| (&figure.drawing, &figure.layout));
                scripts::draw_graph(&graph_frame(side), &encode(&figure), is_another_subject);
            }
            let selected = graph.selected[side as usize];
            if std::mem::replace(&mut self.selected_blocks[side as usize], selected) != selected || is_new {
                scripts::select_block(&graph_frame(side), selected);
            }
        }
    }

    fn paint_lit_lines(&mut self, state: &State, side: Side) {
        let block = state.lit_lines(side);
        if std::mem::replace(&mut self.lit_blocks[side as usize], block) != block {
            let lines = block.into_iter().flat_map(|lines| lines.first..=lines.last);
            get(side.editor()).mark_lines("block", lines.map(|line| (line, "line-block")));
        }
        let stop = state.stopped_line(side);
        let old = std::mem::replace(&mut self.stops[side as usize], stop);
        if old != stop {
            old.into_iter().for_each(|(editor, _)| get(editor).mark_lines("step", None));
            stop.into_iter()
                .for_each(|(editor, line)| get(editor).mark_lines("step", Some((line, "line-step"))));
        }
    }
}
