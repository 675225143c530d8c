//! A text's top-level items and the names in each, from which one can tell what a function needs.

use irpad_source::Span;
use irpad_syntax::lexer::Kind;

use crate::outline::{Entity, Outline};

/// A function, a global, a type, a group of attributes or a node of metadata. Names have their sigils.
pub struct TopLevel<'a> {
    /// `None` for what concerns the whole module, such as the triple and named metadata.
    pub name: Option<&'a str>,
    pub is_definition: bool,
    pub span: Span,
    pub mentions: Vec<&'a str>,
}

pub fn top_level<'a>(outline: &Outline<'a>) -> Vec<TopLevel<'a>> {
    let is_named_metadata = |index| {
        outline.kind(index) == Kind::MetadataName && outline.spelling(index)[1..].parse::<u32>().is_err()
    };
    let item = |Entity { tokens, name, body }: &Entity| TopLevel {
        name: name.filter(|&name| !is_named_metadata(name)).map(|name| outline.spelling(name)),
        is_definition: body.is_some(),
        span: outline.extent(tokens),
        mentions: tokens
            .clone()
            .filter(|&at| outline.name(at).is_some())
            .map(|at| outline.spelling(at))
            .collect(),
    };
    outline.entities.iter().map(item).collect()
}
