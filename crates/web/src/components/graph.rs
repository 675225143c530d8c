//! The Graph view's controls. A script draws each graph into its frame.

use irpad_protocol::graph::{Block, Edge, Function, GraphKind};
use irpad_protocol::place::Lines;
use irpad_state::{Event, Graph, GraphEvent, Side, State, Tab};
use web_sys::Element;
use yew::prelude::*;

use super::handlers::{on_choice, when};
use super::widgets::{flag, memo, toggle};
use crate::editors::graph_frame;
use crate::{scripts, store};

const KINDS: [&str; 4] = ["Control flow", "Blocks only", "Dominators", "Post-dominators"];

const HELP: &str = "Pick a block to see its lines. Drag to pan, and scroll or pinch to zoom. Keys: arrows, Enter, Shift and arrows, + − 0.";

pub fn graph(state: &State) -> Html {
    let (graph, is_enlarged) = (&state.graph, state.is_graph_enlarged());
    let kind = |kind: GraphKind| {
        toggle(KINDS[kind as usize], kind == state.graph_kind(), Event::Graph(GraphEvent::ShowKind(kind)))
    };
    let can_save = graph.problem.is_none() && Side::BOTH.iter().any(|&side| graph.figure(side).is_some());
    let note = graph.latest_block().map(describe);
    html! {
        <div class={classes!("graph", is_enlarged.then_some("enlarged"))} aria-busy={flag(state.is_busy(Tab::Graph))}>
            <div class="graph-bar">
                if let Some(drawn) = &graph.drawn {
                    { memo(drawn.clone(), [0; 2], functions) }
                }
                <div class="kinds" role="group" aria-label="Kind of graph">{ for GraphKind::ALL.map(kind) }</div>
                { toggle("Enlarge", is_enlarged, Event::Graph(GraphEvent::Enlarge(!is_enlarged))) }
                <button class="quiet" disabled={!can_save} onclick={|_| save()}>{ "Save SVG" }</button>
            </div>
            <p class="problem">{ graph.problem.clone() }</p>
            <div class="figures">{ for Side::BOTH.map(|side| figure(graph, side)) }</div>
            <div class="graph-foot hint">
                <p id="graph-note" class={note.is_none().then_some("help")} title={note.clone()}>{ note.as_deref().unwrap_or(HELP) }</p>
                <div class="edge-key">
                    { legend(graph, |edge| edge.is_back, "back", "back edge") }
                    { legend(graph, |edge| edge.is_divergent, "divergent", "threads may part") }
                </div>
            </div>
        </div>
    }
}

fn functions(state: &State) -> Html {
    let Some(drawn) = &state.graph.drawn else { return Html::default() };
    let option = |Function { name, .. }: &Function| {
        html! { <option value={name.clone()} selected={*name == drawn.graphs.function}>{ "@" }{ name }</option> }
    };
    html! {
        <select key={drawn.graphs.function.clone()} aria-label="Function" onchange={on_choice(|name| Event::Graph(GraphEvent::ShowFunction(name)))}>
            { for drawn.graphs.functions.iter().map(option) }
        </select>
    }
}

fn figure(graph: &Graph, side: Side) -> Html {
    let figure = graph.drawn.as_ref().map(|drawn| drawn.figures[side as usize].as_ref());
    let is_block = |block: &&Block| block.name.shown.starts_with('%');
    let about = graph.figure(side).map(|figure| match figure.drawing.nodes.iter().filter(is_block).count() {
        1 => "1 block".into(),
        count => format!("{count} blocks"),
    });
    let zoom = |sign: &str, label: &'static str, steps| {
        html! { <button class="quiet" aria-label={label} title={label} onclick={move |_| scripts::zoom_graph(&graph_frame(side), steps)}>{ sign }</button> }
    };
    let onclick = when(move |event| Some(Event::Graph(GraphEvent::Pick(side, clicked_block(&event)?))));
    let ondblclick =
        when(move |event| clicked_block(&event).and(Some(Event::Graph(GraphEvent::Enter(side)))));
    let selected = graph.selected[side as usize];
    html! {
        <figure class={about.is_none().then_some("blank")} {onclick} {ondblclick} onkeydown={move |event| on_key(&event, side, selected)}>
            <figcaption>
                <b>{ side.pane().title() }</b>
                <span class="hint">{ about }</span>
                <div class="zoom">
                    { zoom("−", "Zoom out", -1) }
                    { zoom("+", "Zoom in", 1) }
                    <button class="quiet" onclick={move |_| scripts::fit_graph(&graph_frame(side))}>{ "Fit" }</button>
                </div>
            </figcaption>
            { Html::VRef(graph_frame(side).into()) }
            <p class="hint message">{ figure.and_then(Result::err).cloned() }</p>
        </figure>
    }
}

fn clicked_block(event: &MouseEvent) -> Option<usize> {
    event
        .target_dyn_into::<Element>()?
        .closest("[data-block]")
        .ok()??
        .get_attribute("data-block")?
        .parse()
        .ok()
}

fn on_key(event: &KeyboardEvent, side: Side, selected: Option<usize>) {
    let is_on_canvas =
        event.target_dyn_into::<Element>().is_some_and(|target| target.class_list().contains("canvas"));
    if !is_on_canvas || event.ctrl_key() || event.meta_key() || event.alt_key() {
        return;
    }
    let (frame, pick) = (graph_frame(side), |index| store::send(Event::Graph(GraphEvent::Pick(side, index))));
    match (event.key().as_str(), event.shift_key()) {
        ("ArrowLeft", true) => scripts::pan_graph(&frame, -1, 0),
        ("ArrowRight", true) => scripts::pan_graph(&frame, 1, 0),
        ("ArrowUp", true) => scripts::pan_graph(&frame, 0, -1),
        ("ArrowDown", true) => scripts::pan_graph(&frame, 0, 1),
        ("ArrowLeft" | "ArrowUp", _) => pick(selected.unwrap_or(0).saturating_sub(1)),
        ("ArrowRight" | "ArrowDown", _) => pick(selected.map_or(0, |at| at + 1)),
        ("Home", _) => pick(0),
        ("End", _) => pick(usize::MAX),
        ("Enter", _) => store::send(Event::Graph(GraphEvent::Enter(side))),
        ("+" | "=", _) => scripts::zoom_graph(&frame, 1),
        ("-", _) => scripts::zoom_graph(&frame, -1),
        ("0", _) => scripts::fit_graph(&frame),
        _ => return,
    }
    event.prevent_default();
}

/// A short piece of a kind of edge, if the graphs have one.
fn legend(graph: &Graph, is_of_kind: fn(&Edge) -> bool, class: &'static str, meaning: &str) -> Html {
    let has_one =
        |&side: &Side| graph.figure(side).is_some_and(|figure| figure.drawing.edges.iter().any(is_of_kind));
    html! {
        if Side::BOTH.iter().any(has_one) {
            <span>
                <svg width="28" height="12" aria-hidden="true"><g class={classes!("edge", class)}>
                    <path class="line" d="M0 6H21" />
                    if class == "divergent" {
                        <path class="stripe" d="M0 6H21" />
                    }
                    <path class="arrow" d="M28 6l-7 -4v8z" />
                </g></svg>
                { meaning }
            </span>
        }
    }
}

fn describe(Block { name, lines, mask, divergent, is_unreachable, .. }: &Block) -> String {
    let place = match *lines {
        Some(Lines { first, last }) if first == last => format!(", line {first}"),
        Some(Lines { first, last }) => format!(", lines {first} to {last}"),
        None => String::new(),
    };
    let mut sentences = vec![format!("{}{place}.", name.shown)];
    sentences.extend(is_unreachable.then(|| "No path from the entry leads here.".into()));
    sentences.extend(
        mask.as_ref().map(|mask| format!("Its mask is {}.", mask.full.as_ref().unwrap_or(&mask.shown))),
    );
    sentences.extend(divergent.clone());
    sentences.join(" ")
}

fn save() {
    let name = store::read(|state| {
        state.graph.drawn.as_ref().map(|drawn| format!("{}-{}", drawn.graphs.function, drawn.kind.name()))
    });
    scripts::save_graphs(&graph_frame(Side::Before), &graph_frame(Side::After), &name.unwrap_or_default());
}
