//! The toolchains: choosing one, loading LLVM, and what the user's own tools and file need to be told.

use irpad_protocol::meaning::Finding;
use irpad_protocol::report::Severity;
use irpad_protocol::toolchain::Toolchain;
use irpad_state::{Event, FileStatus, Popup, Solver, State, ToolsEvent};
use web_sys::HtmlSelectElement;
use yew::prelude::*;

use super::dialog::{self, Dialog};
use super::handlers::{on, when};
use super::widgets::{banner, button, hint, icon, one_node, sentence};
use crate::scripts;

fn action(class: &'static str, title: &str, event: ToolsEvent) -> Html {
    button(class, title, Event::Tools(event))
}

fn megabytes(bytes: u32) -> u32 {
    bytes.div_ceil(1_000_000)
}

pub fn opener(state: &State) -> Html {
    let leaves_page = matches!(state.tools.chosen, Toolchain::Explorer(_));
    html! {
        <button class={classes!("quiet", "toolchain", leaves_page.then_some("is-warning"))} onclick={on(Event::ShowPopup(Some(Popup::Tools)))}>
            { "Tools" }<span>{ state.tools.chosen.title() }</span>{ icon("chevron") }
        </button>
    }
}

pub fn dialog(state: &State) -> Html {
    let tools = &state.tools;
    let choose = |chosen: Option<Toolchain>| ToolsEvent::Choose(chosen.unwrap_or_default());
    html! {
        <Dialog label="Tools" class="share tools">
            <header>
                <h2>{ "Tools" }</h2><p />
                <button class="quiet" aria-label="Close" onclick={|_| dialog::close()}>{ icon("cross") }</button>
            </header>
            <section>
                { chooser("Run the test with", tools.choices(), Some(&tools.chosen), false, choose) }
                <p class="hint">{ about(&tools.chosen) }</p>
                { chooser("Compare it with", tools.choices(), tools.other.as_ref(), true, ToolsEvent::CompareWith) }
                <p class="hint">{ tools.other.as_ref().map(about) }</p>
            </section>
            if tools.session.is_none() {
                <section>
                    <h3>{ "Your own LLVM" }</h3>
                    <p class="hint">{ sentence("Run `irpad serve --tools build/bin test.ll`, and open the address that it prints.") }</p>
                </section>
            }
            <section>
                <h3>{ "Compiler Explorer" }</h3>
                { hint("It has llc, and other versions of opt. Once you pick one above, the test leaves the page: its IR is sent to godbolt.org after each edit, until you pick another or open other work.") }
                { explorer_status(state) }
            </section>
        </Dialog>
    }
}

fn chooser(
    label: &'static str,
    choices: Vec<Toolchain>,
    chosen: Option<&Toolchain>,
    is_optional: bool,
    choose: fn(Option<Toolchain>) -> ToolsEvent,
) -> Html {
    let option = |(index, choice): (usize, &Toolchain)| html! { <option value={index.to_string()} selected={Some(choice) == chosen}>{ choice.title() }</option> };
    let (options, key) = (one_node(choices.iter().enumerate().map(option)), choices.len());
    let onchange = when(move |event: yew::Event| {
        let index = event.target_unchecked_into::<HtmlSelectElement>().value().parse::<usize>().ok();
        Some(Event::Tools(choose(index.and_then(|index| choices.get(index).cloned()))))
    });
    html! {
        <label>
            { label }
            <select {key} {onchange}>
                if is_optional {
                    <option value="" selected={chosen.is_none()}>{ "Nothing" }</option>
                }
                { options }
            </select>
        </label>
    }
}

fn about(toolchain: &Toolchain) -> String {
    match toolchain {
        Toolchain::BuiltIn => {
            "irpad's own opt and passes. A line that needs more of LLVM offers to load it.".into()
        }
        Toolchain::BuiltInThenLlvm => {
            "irpad's own opt and passes, and LLVM 22 in the page for the rest.".into()
        }
        Toolchain::Llvm => format!(
            "LLVM's own passes, even where irpad has its own. It takes one download of {} MB.",
            megabytes(scripts::llvm_download_bytes())
        ),
        Toolchain::Served(tools) => {
            format!("The {} programs in that folder, on this computer.", tools.programs.len())
        }
        Toolchain::Explorer(_) => "The test is sent to godbolt.org.".into(),
    }
}

fn explorer_status(state: &State) -> Html {
    let list = html! { <div class="actions">{ action("", "Ask godbolt.org for its versions", ToolsEvent::ListExplorer) }</div> };
    match &state.tools.explorer {
        None => list,
        Some(Err(cause)) => {
            html! { <>{ banner(Severity::Error, &format!("There is no list: {cause}."), Html::default()) }{ list }</> }
        }
        Some(Ok(tools)) if tools.is_empty() => hint("Asking…"),
        Some(Ok(_)) => hint("Its versions are in the lists above."),
    }
}

pub fn llvm_button() -> Html {
    action(
        "primary",
        &format!("Load LLVM ({} MB)", megabytes(scripts::llvm_download_bytes())),
        ToolsEvent::LoadLlvm,
    )
}

/// For a test that has a line which LLVM in the page would run.
pub fn llvm_offer(state: &State) -> Html {
    html! {
        <div class="llvm-offer">
            { llvm_button() }
            { match &state.tools.download_failure {
                Some(cause) => html! { <p class="is-error" role="alert">{ format!("LLVM did not load: {cause}.") }</p> },
                None => hint("LLVM 22 then runs in this page, offline too. Nothing is uploaded."),
            } }
        </div>
    }
}

/// Beside the badge, where a proof would say more than the search has.
pub fn solver_offer(state: &State) -> Html {
    let refinement = state.meaning.refinement.as_deref();
    let is_open =
        refinement.is_some_and(|found| matches!(found.finding, Finding::NoCounterexample | Finding::Unknown));
    let load = |label: &str, title: String| html! { <button class="quiet prove" {title} onclick={on(Event::Tools(ToolsEvent::LoadSolver))}>{ label }</button> };
    match &state.tools.solver {
        Solver::Loading(percent) => {
            action("quiet prove", &format!("Loading Z3, {percent}%. Cancel"), ToolsEvent::CancelSolver)
        }
        Solver::Absent if is_open => load(
            &format!("Prove ({} MB)", megabytes(scripts::solver_download_bytes())),
            "Loads Z3, which then answers for all inputs, in this page.".into(),
        ),
        Solver::NotLoaded(cause) => load("Z3 did not load. Try again", format!("The cause: {cause}.")),
        Solver::Kept if refinement.is_some_and(|found| !found.wanted.is_empty()) => {
            html! { <span class="hint prove">{ "proving…" }</span> }
        }
        _ => Html::default(),
    }
}

/// In the place of an output that a toolchain has yet to make.
pub fn progress(state: &State) -> Html {
    match state.tools.download {
        Some((done, total)) => html! {
            <div class="request">
                <h3>{ "Loading LLVM…" }</h3>
                <progress aria-label="Download of LLVM" max="100" value={(total > 0).then(|| (u64::from(done) * 100 / u64::from(total)).to_string())} />
                <div class="actions">{ action("", "Cancel", ToolsEvent::CancelLlvm) }</div>
            </div>
        },
        None if state.results.is_stale => Html::default(),
        None => html! { <p class="empty">{ "Running…" }</p> },
    }
}

pub fn banners(state: &State) -> Html {
    let conflict = state.file_status().and_then(|(name, status)| {
        if let FileStatus::Conflict(unreadable) = status { Some((name, unreadable)) } else { None }
    });
    html! {
        <>
            if let Some(cause) = &state.tools.lost_session {
                { banner(Severity::Error, &format!("Your tools are out of reach: {cause}."), button("", "Try again", Event::Retry)) }
            }
            if let Some((name, unreadable)) = conflict {
                { file_conflict(name, unreadable) }
            }
            if let Some(commands) = state.commands_to_agree_to() {
                <div class="consent" role="group" aria-label="Commands that would run">
                    { banner(
                        Severity::Warning,
                        "This text came from a link. Its commands, below, would run programs on your computer, so read them first.",
                        action("", "Run these commands", ToolsEvent::Agree),
                    ) }
                    <pre tabindex="0">{ commands.join("\n") }</pre>
                </div>
            }
        </>
    }
}

fn file_conflict(name: &str, unreadable: Option<String>) -> Html {
    match unreadable {
        Some(cause) => banner(
            Severity::Warning,
            &format!("{name} cannot be read any more: {cause}."),
            action("", "Save mine in its place", ToolsEvent::KeepOwnVersion),
        ),
        None => banner(
            Severity::Warning,
            &format!(
                "{name} has changed both here and on disk. The version that you do not choose becomes a draft."
            ),
            html! { <>{ action("", "Save mine", ToolsEvent::KeepOwnVersion) }{ action("", "Take the one on disk", ToolsEvent::TakeDiskVersion) }</> },
        ),
    }
}
