//! The Share dialog: the link, in the forms that people paste, and the command for LLVM's own tools.

use irpad_protocol::message::{Answer, Query};
use irpad_protocol::sharing::{Reproduction, Sharing};
use irpad_protocol::{TEST_FILE, report::Severity};
use web_sys::{HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

use super::clipboard;
use super::dialog::{self, Dialog};
use super::widgets::{Banner, Icon};
use crate::keep::{Link, address};
use crate::workspace::{Workspace, use_answer};

/// The longest message of each, in characters.
const CHAT_LIMITS: [(usize, &str); 3] = [
    (65_536, "Discord, Slack and GitHub would cut or refuse a link this long."),
    (4_000, "Discord and Slack may cut a link this long."),
    (2_000, "Discord would refuse a link this long."),
];

/// Takes a text, and what to call it.
type Copy = Callback<(String, &'static str)>;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub workspace: Workspace,
    /// To the whole work.
    pub link: Link,
}

#[function_component]
pub fn ShareDialog(Props { workspace, link }: &Props) -> Html {
    let (only, outcome) = (use_state(|| None::<String>), use_state(String::new));
    let answer = use_answer(workspace, "sharing", Query::Sharing { only: (*only).clone() });
    let sharing = match answer.as_deref() {
        Some(Answer::Sharing(sharing)) => Some(&**sharing),
        _ => None,
    };
    let excerpt = sharing.and_then(|sharing| sharing.excerpt.as_ref());
    let excerpt = excerpt.filter(|excerpt| only.as_ref() == Some(&excerpt.function));
    let link = match (&*only, excerpt) {
        (None, _) => link.clone(),
        (_, None) => Link::Pending,
        (_, Some(excerpt)) => excerpt.fragment.clone().map_or_else(Link::Unavailable, Link::Ready),
    };
    let setter = outcome.setter();
    let copy = Copy::from(move |(text, name): (String, &'static str)| {
        let setter = setter.clone();
        clipboard::copy(&text, name, move |said| setter.set(said))
    });
    // Most people want just the link, so that takes one click.
    use_effect_with(link.clone(), {
        let copy = copy.clone();
        move |link| {
            if let Link::Ready(fragment) = link {
                copy.emit((address::full_page(fragment), "link"));
            }
        }
    });
    let choose = only.setter();
    let onchange = move |event: Event| {
        let name = event.target_unchecked_into::<HtmlSelectElement>().value();
        choose.set(Some(name).filter(|name| !name.is_empty()));
    };
    let functions = sharing.map_or(&[][..], |sharing| &sharing.functions);
    html! {
        <Dialog label="Share" class="share" send={&workspace.send}>
            <header>
                <h2>{ "Share" }</h2>
                <p aria-live="polite">{ &*outcome }</p>
                <button class="quiet" aria-label="Close" onclick={|_| dialog::close()}><Icon name="cross" /></button>
            </header>
            <section>{ forms_of(&link, &copy) }</section>
            <section class="row" hidden={functions.len() < 2}>
                <select aria-label="What to share" {onchange}>
                    <option value="" selected=true>{ "The whole test" }</option>
                    for name in functions {
                        <option value={name.clone()}>{ format!("Only {name} and its checks") }</option>
                    }
                </select>
                <p class="hint">{ excerpt.map(|excerpt| excerpt.summary.clone()) }</p>
            </section>
            <section>
                <h3>{ "Reproduce with LLVM 22" }</h3>
                { reproduction(sharing, &copy) }
            </section>
        </Dialog>
    }
}

fn copier(title: &'static str, name: &'static str, text: String, copy: &Copy) -> Html {
    html! { <button onclick={copy.reform(move |_| (text.clone(), name))}>{ title }</button> }
}

fn forms_of(link: &Link, copy: &Copy) -> Html {
    let fragment = match link {
        Link::Ready(fragment) => fragment,
        Link::Pending => return html! { <p class="hint">{ "Making the link…" }</p> },
        Link::Unavailable(reason) => {
            return html! { <Banner severity={Severity::Error} text={format!("There is no link: {reason}.")} /> };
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
            <p class="hint">{ format!("{} characters. The link holds the test itself: nothing is uploaded.", url.len()) }</p>
            if let Some((_, warning)) = warning {
                <Banner severity={Severity::Warning} text={format!("{warning} Share less of the test, or send it as a file.")} />
            }
            <div class="actions">
                { copier("Copy link", "link", url.clone(), copy) }
                { copier("Copy as Markdown", "Markdown", format!("[Open this test in irpad](<{url}>)"), copy) }
                { copier("Copy as <iframe>", "snippet", iframe, copy) }
            </div>
        </>
    }
}

fn reproduction(sharing: Option<&Sharing>, copy: &Copy) -> Html {
    let Reproduction { command, script, not_in_llvm } = match sharing.map(|sharing| &sharing.reproduction) {
        Some(Ok(reproduction)) => reproduction,
        Some(Err(cause)) => return html! { <p class="hint">{ format!("There is no command: {cause}.") }</p> },
        None => return html! { <p class="hint">{ "Working…" }</p> },
    };
    let note = match &not_in_llvm[..] {
        [] => format!("It reads {TEST_FILE}, the downloaded test."),
        lacks => format!("LLVM 22 lacks {}, so this calls irpad's command line.", lacks.join(" and ")),
    };
    html! {
        <>
            <pre class="script">{ command }</pre>
            <p class="hint">{ note }</p>
            <div class="actions">
                { copier("Copy command", "command", command.clone(), copy) }
                { for script.clone().map(|script| copier("Copy with the test", "script", script, copy)) }
            </div>
        </>
    }
}
