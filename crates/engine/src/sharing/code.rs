//! The IR of a test, and what of it a function needs.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use irpad_language::{Outline, Part, TopLevel, parts, top_level, written_commands};
use irpad_lit::Script;

pub struct Code<'a> {
    /// A part that is not IR has no items.
    parts: Vec<(Part<'a>, Vec<TopLevel<'a>>)>,
}

/// A top-level item, or the whole of a part that the cut leaves alone.
pub struct Piece<'a> {
    pub range: Range<usize>,
    pub name: Option<&'a str>,
    pub is_definition: bool,
    pub is_needed: bool,
}

impl<'a> Code<'a> {
    pub fn new(text: &'a str, script: &Script) -> Self {
        let with_items = |part: Part<'a>| {
            let items = if part.looks_like_ir() { top_level(&Outline::new(part.text)) } else { Vec::new() };
            (part, items)
        };
        Self { parts: parts(text, &written_commands(script)).into_iter().map(with_items).collect() }
    }

    /// With their `@`, each once.
    pub fn functions(&self) -> Vec<String> {
        let definitions = self.parts.iter().flat_map(|(_, items)| items).filter(|item| item.is_definition);
        let mut seen = BTreeSet::new();
        definitions.filter_map(|item| item.name).filter(|name| seen.insert(*name)).map(String::from).collect()
    }

    /// In the order of the text. A part of a `split-file` test that defines none of `functions` may be linked with
    /// one that does, so all of it is needed.
    pub fn pieces(&self, functions: &[&str]) -> Vec<Piece<'a>> {
        let mut pieces = Vec::new();
        for (part, items) in &self.parts {
            let is_root = |item: &TopLevel| item.name.is_some_and(|name| functions.contains(&name));
            if part.name.is_some() && !items.iter().any(|item| item.is_definition && is_root(item)) {
                pieces.push(Piece { range: part.range(), name: None, is_definition: false, is_needed: true });
                continue;
            }
            let needed = needed(items, is_root);
            pieces.extend(items.iter().enumerate().map(|(index, item)| Piece {
                range: part.start + item.span.start as usize..part.start + item.span.end as usize,
                name: item.name,
                is_definition: item.is_definition,
                is_needed: needed.contains(&index),
            }));
        }
        pieces
    }

    /// Where the line that starts each part of a `split-file` test ends.
    pub fn separators(&self) -> impl Iterator<Item = usize> {
        self.parts[1..].iter().map(|(part, _)| part.start - 1)
    }
}

/// The roots, what concerns the whole module, and all that those mention.
fn needed(items: &[TopLevel], is_root: impl Fn(&TopLevel) -> bool) -> BTreeSet<usize> {
    let by_name: BTreeMap<_, _> =
        items.iter().enumerate().filter_map(|(index, item)| Some((item.name?, index))).collect();
    let mut waiting: Vec<_> =
        (0..items.len()).filter(|&index| items[index].name.is_none() || is_root(&items[index])).collect();
    let mut needed = BTreeSet::new();
    while let Some(index) = waiting.pop() {
        if needed.insert(index) {
            let TopLevel { name, mentions, .. } = &items[index];
            let global = name.and_then(|name| name.strip_prefix('@'));
            // A bare `comdat` means the one that has the global's name.
            let comdat = global.map(|name| format!("${name}"));
            // `@1` is printed as `@0` unless that is there too.
            let earlier =
                global.and_then(|name| name.parse::<u32>().ok()?.checked_sub(1)).map(|n| format!("@{n}"));
            let names = mentions.iter().copied().chain(comdat.as_deref()).chain(earlier.as_deref());
            waiting.extend(names.filter_map(|name| by_name.get(name)));
        }
    }
    needed
}
