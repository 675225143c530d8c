//! A lesson's Markdown, which the engine has read, as elements.

use irpad_protocol::lesson::{Prose, Tag};
use yew::prelude::*;

pub fn block(prose: &[Prose]) -> Html {
    html! { <div class="prose">{ inline(prose) }</div> }
}

pub fn inline(prose: &[Prose]) -> Html {
    prose.iter().map(node).collect()
}

fn node(prose: &Prose) -> Html {
    let (tag, children) = match prose {
        Prose::Text(text) => return text.into(),
        Prose::Element(tag, children) => (*tag, children),
    };
    let (name, class) = match tag {
        Tag::Paragraph => ("p", None),
        Tag::Bullets => ("ul", None),
        Tag::Numbered(_) => ("ol", None),
        Tag::Item => ("li", None),
        Tag::Emphasis => ("em", None),
        Tag::Strong => ("strong", None),
        Tag::Code => ("code", None),
        Tag::CodeBlock => ("pre", None),
        Tag::Line => ("span", None),
        Tag::AddedLine => ("span", Some("added")),
        Tag::RemovedLine => ("span", Some("removed")),
    };
    let start = if let Tag::Numbered(start) = tag { Some(start.to_string()) } else { None };
    html! { <@{name} {class} {start}>{ inline(children) }</@> }
}
