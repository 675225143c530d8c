//! Directives, FileCheck's variables and the passes of a `RUN:` line.

use std::ops::Range;

use irpad_filecheck::Kind;
use irpad_passes::LISTED_PASSES;
use rustc_hash::FxHashSet;

use super::Item;
use crate::directives::{Directive, Directives, Head, KINDS, is_in_pipeline, is_word_char};
use crate::glossary::{Topic, explain_check};

/// Where the typed word starts, and the items.
pub fn complete(
    text: &str,
    comment: Range<usize>,
    offset: usize,
    is_wanted: bool,
) -> Option<(usize, Vec<Item>)> {
    let directives = Directives::new(text);
    let from = text[..offset].trim_end_matches(is_word_char).len();
    let Some(directive) = directives.find(comment.start..offset) else {
        let (typed, has_colon) = (&text[from..offset], text[offset..].starts_with(':'));
        let is_first_word = text[comment.start..from].trim_start_matches(';').trim().is_empty();
        let mut items = heads(&directives, has_colon);
        // Prose must not bring the list up, so one capital is not enough.
        items.retain(|item| is_wanted || typed.len() > 1 && item.label.starts_with(typed));
        return is_first_word.then_some((from, items));
    };
    let before = &text[directive.body.start..from];
    match directive.head {
        Head::Lit("RUN:") if is_in_pipeline(before) && before.ends_with(['=', ',', '(', '\'', '"']) => {
            Some((from, passes(before)))
        }
        Head::Check { is_literal: false, .. } if before.ends_with("[[") || before.ends_with("[[#") => {
            let is_closed = text[offset..].trim_start_matches(is_word_char).starts_with([']', ':']);
            Some((from, variables(text, &directives, offset, before.ends_with('#'), is_closed)))
        }
        _ => None,
    }
}

fn heads(directives: &Directives, has_colon: bool) -> Vec<Item> {
    let check = |prefix: &String, kind: Kind| {
        let stem = format!("{prefix}-{}", kind.suffix());
        let mut item =
            Item { label: format!("{}:", stem.trim_end_matches('-')), ..explain_check(kind)?.into() };
        if let Kind::Count(count) = kind {
            item.label = format!("{stem}-{count}:");
            item.pieces = vec![stem + "-", count.to_string(), if has_colon { "" } else { ": " }.into()];
        }
        Some(item.fitting(true))
    };
    let checks = directives
        .prefixes
        .iter()
        .flat_map(|prefix| KINDS.into_iter().filter_map(|kind| check(prefix, kind)));
    let finish = |mut item: Item| {
        if item.pieces.is_empty() {
            item.pieces =
                vec![if has_colon { item.label.replace(':', "") } else { format!("{} ", item.label) }];
        }
        item
    };
    checks.chain(Topic::Lit.entries().map(Item::from)).map(finish).collect()
}

fn passes(before: &str) -> Vec<Item> {
    let is_quoted = before.rsplit(' ').next().is_some_and(|word| word.contains(['\'', '"']));
    let item = |pass: &irpad_passes::Pass| Item {
        text: Some(pass.description.into()),
        // The shell would take `<` for a redirection.
        pieces: Vec::from_iter((!is_quoted && pass.name.contains('<')).then(|| format!("'{}'", pass.name))),
        ..Item::new(pass.name, if pass.in_llvm { "pass" } else { "irpad only" })
    };
    LISTED_PASSES.iter().filter(|pass| !pass.description.is_empty()).map(item).collect()
}

/// Those that are defined before the cursor, the latest first.
fn variables(
    text: &str,
    directives: &Directives,
    offset: usize,
    is_numeric: bool,
    is_closed: bool,
) -> Vec<Item> {
    let earlier = directives.all().take_while(|directive: &Directive| directive.name.end <= offset);
    let blocks: Vec<_> = earlier.flat_map(|directive| directives.blocks(&directive)).collect();
    let mut seen = FxHashSet::default();
    let item = |block: Range<usize>| {
        let (head, pattern) = text[block].strip_prefix("[[")?.strip_suffix("]]")?.split_once(':')?;
        let name = head.rsplit(['#', ',']).next()?.trim();
        let is_new = !name.is_empty() && head.starts_with('#') == is_numeric && seen.insert(name);
        let pieces = Vec::from_iter((!is_closed).then(|| format!("{name}]]")));
        is_new.then(|| Item { pieces, ..Item::new(name, pattern) })
    };
    blocks.into_iter().rev().filter(|block| block.end <= offset).filter_map(item).collect()
}
