//! Removes references to metadata nodes and attribute groups that the text does not define.

use std::ops::Range;

use irpad_syntax::lexer::Kind;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::text::edited;
use crate::tokens::Tokens;

/// Also gives how many went.
pub fn remove_dangling(text: &str) -> (String, usize) {
    let tokens = Tokens::new(text);
    let is_group = |&index: &usize| tokens.word_before(index) == "attributes";
    let groups: FxHashSet<&str> = tokens.indices().filter(is_group).map(|index| tokens.word(index)).collect();
    let nodes = whole_nodes(&tokens);
    let dangles = |index: usize| node_at(&tokens, index).is_some_and(|node| !nodes.contains(node));
    let mut removals = Vec::new();
    for line in tokens.lines() {
        let is_attached =
            |index: usize| index > line.start + 1 && tokens.kind(index - 1) == Kind::MetadataName;
        // A node, a debug record or a call that takes the node is nothing without it.
        let needs_node = line.clone().any(|index| dangles(index) && !is_attached(index));
        if needs_node && !tokens.word(line.start).starts_with('%') {
            removals.push(whole_line(text, &tokens, &line));
            continue;
        }
        let after = |index: usize| tokens.range(index).end;
        for index in line.clone().skip(1) {
            if dangles(index) && is_attached(index) {
                let kept = index - 2 - usize::from(tokens.word(index - 2) == "," && index > line.start + 2);
                removals.push(after(kept)..after(index + 1));
            } else if tokens.kind(index) == Kind::AttributeGroup && !groups.contains(tokens.word(index)) {
                removals.push(after(index - 1)..after(index));
            }
        }
    }
    let count = removals.len();
    (edited(text, removals.into_iter().map(|range| (range, ""))), count)
}

/// The digits of a `!12` that starts here.
fn node_at<'a>(tokens: &Tokens<'a>, index: usize) -> Option<&'a str> {
    (tokens.kind(index) == Kind::Punct(b'!') && tokens.kind(index + 1) == Kind::Int)
        .then(|| tokens.word(index + 1))
}

/// Those that are defined, as is every node that they lead to.
fn whole_nodes<'a>(tokens: &Tokens<'a>) -> FxHashSet<&'a str> {
    let (mut whole, mut users) = (FxHashSet::default(), FxHashMap::<&str, Vec<&str>>::default());
    for line in tokens.lines().filter(|line| tokens.word(line.start + 2) == "=") {
        let Some(node) = node_at(tokens, line.start) else { continue };
        whole.insert(node);
        for used in line.skip(1).filter_map(|index| node_at(tokens, index)) {
            users.entry(used).or_default().push(node);
        }
    }
    let mut broken = Vec::from_iter(users.keys().copied().filter(|node| !whole.contains(node)));
    while let Some(node) = broken.pop() {
        broken.extend(users.remove(node).into_iter().flatten().filter(|user| whole.remove(user)));
    }
    whole
}

fn whole_line(text: &str, tokens: &Tokens, line: &Range<usize>) -> Range<usize> {
    let (start, end) = (tokens.range(line.start).start, tokens.range(line.end - 1).end);
    let start = memchr::memrchr(b'\n', &text.as_bytes()[..start]).map_or(0, |at| at + 1);
    start..memchr::memchr(b'\n', &text.as_bytes()[end..]).map_or(text.len(), |length| end + length + 1)
}
