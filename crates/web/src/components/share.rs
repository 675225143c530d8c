//! The Share dialog: the link, in the forms that people paste, and the command for LLVM's own tools.

use std::rc::Rc;

use irpad_protocol::TEST_FILE;
use irpad_protocol::report::Severity;
use irpad_protocol::sharing::{Reproduction, Sharing};
use irpad_state::{Event, Link, Progress, State};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::dialog::{self, Dialog};
use super::handlers::on_choice;
use super::widgets::{banner, hint, icon, listed, sentence};
use crate::browser::{address, clipboard};

/// The longest message of each, in characters.
const CHAT_LIMITS: [(usize, &str); 3] = [
    (65_536, "Discord, Slack and GitHub would cut or refuse a link this long."),
    (4_000, "Discord and Slack may cut a link this long."),
    (2_000, "Discord would refuse a link this long."),
];

/// Takes a text, and what to call it.
type Copy = Callback<(String, &'static str)>;

pub fn share(state: &State) -> Html {
    let share = &state.share;
    let contents = if share.only.is_some() {
        "that function and its checks".into()
    } else {
        listed(&state.link_contents())
    };
    let is_solved = state.lesson.as_ref().is_some_and(|pane| pane.progress == Some(Progress::Solved));
    html! { <Share link={share.chosen_link()} {contents} {is_solved} offer={share.offer.clone()} /> }
}

#[derive(PartialEq, Properties)]
struct Props {
    link: Link,
    contents: String,
    is_solved: bool,
    offer: Option<Result<Rc<Sharing>, String>>,
}

#[function_component]
fn Share(Props { link, contents, is_solved, offer }: &Props) -> Html {
    let outcome = use_state(String::new);
    let setter = outcome.setter();
    let copy = Copy::from(move |(text, name): (String, &'static str)| {
        let setter = setter.clone();
        clipboard::copy(&text, name, move |said| setter.set(said))
    });
    // Most people want just the link, so that takes one click.
    use_effect_with((link.clone(), outcome.setter()), {
        let copy = copy.clone();
        move |(link, outcome)| match link {
            Link::Ready(fragment) => copy.emit((address::full_page(fragment), "link")),
            _ => outcome.set(String::new()),
        }
    });
    let sharing = offer.iter().flatten().next();
    let functions = sharing.map_or(&[][..], |sharing| &sharing.functions);
    html! {
        <Dialog label="Share" class="share">
            <header>
                <h2>{ "Share" }</h2>
                <p aria-live="polite">{ &*outcome }</p>
                <button class="quiet" aria-label="Close" onclick={|_| dialog::close()}>{ icon("cross") }</button>
            </header>
            <section>
                if *is_solved {
                    { banner(Severity::Warning, "This lesson is solved, and the link opens it so. For students, press Reset first.", Html::default()) }
                }
                { forms_of(link, contents, &copy) }
            </section>
            <section class="row" hidden={functions.len() < 2}>
                <select aria-label="What to share" onchange={on_choice(|name| Event::ShareOnly(Some(name).filter(|name| !name.is_empty())))}>
                    <option value="" selected=true>{ "The whole test" }</option>
                    for name in functions {
                        <option value={name.clone()}>{ format!("Only {name} and its checks") }</option>
                    }
                </select>
                { hint(sharing.and_then(|sharing| sharing.excerpt.as_ref()).map_or("", |excerpt| &excerpt.summary)) }
            </section>
            <section>
                <h3>{ "Reproduce with LLVM 22" }</h3>
                { match offer {
                    Some(Ok(sharing)) => reproduction(&sharing.reproduction, &copy),
                    Some(Err(reason)) => hint(reason),
                    None => hint("Working…"),
                } }
            </section>
        </Dialog>
    }
}

fn copier(title: &'static str, name: &'static str, text: String, copy: &Copy) -> Html {
    html! { <button onclick={copy.reform(move |_| (text.clone(), name))}>{ title }</button> }
}

fn forms_of(link: &Link, contents: &str, copy: &Copy) -> Html {
    let fragment = match link {
        Link::Ready(fragment) => fragment,
        Link::Pending => return hint("Making the link…"),
        Link::Unavailable(reason) => {
            return banner(Severity::Error, &format!("There is no link: {reason}."), Html::default());
        }
    };
    let (url, embedded) = (address::full_page(fragment), address::embedded(fragment));
    let warning = CHAT_LIMITS.iter().find(|(limit, _)| url.len() > *limit);
    let select = |event: FocusEvent| event.target_unchecked_into::<HtmlInputElement>().select();
    let iframe = format!(
        r#"<iframe src="{embedded}" title="irpad" width="100%" height="420" loading="lazy"></iframe>"#
    );
    html! {
        <>
            <input readonly=true aria-label="Link" value={url.clone()} onfocus={select} />
            <p class="hint">{ sentence(&format!("{} characters. The link itself holds {contents}. Nothing is uploaded.", url.len())) }</p>
            if let Some((_, warning)) = warning {
                { banner(Severity::Warning, &format!("{warning} Share less of the test, or send it as a file."), Html::default()) }
            }
            <div class="actions">
                { copier("Copy link", "link", url.clone(), copy) }
                { copier("Copy as Markdown", "Markdown", format!("[Open this test in irpad](<{url}>)"), copy) }
                { copier("Copy as <iframe>", "snippet", iframe, copy) }
            </div>
        </>
    }
}

fn reproduction(reproduction: &Result<Reproduction, String>, copy: &Copy) -> Html {
    let Reproduction { command, script, not_in_llvm } = match reproduction {
        Ok(reproduction) => reproduction,
        Err(cause) => return hint(&format!("There is no command: {cause}.")),
    };
    let note = match &not_in_llvm[..] {
        [] => format!("It reads {TEST_FILE}, the downloaded test."),
        lacks => format!("LLVM 22 lacks {}, so this calls irpad's command line.", listed(lacks)),
    };
    html! {
        <>
            <pre class="script">{ command }</pre>
            { hint(&note) }
            <div class="actions">
                { copier("Copy command", "command", command.clone(), copy) }
                { for script.clone().map(|script| copier("Copy with the test", "script", script, copy)) }
            </div>
        </>
    }
}
