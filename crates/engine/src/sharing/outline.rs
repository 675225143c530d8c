//! A test's top-level items, found line by line, so that comments keep their places and the IR need not be valid.

use std::ops::Range;

/// A function, a global, a type, a group of attributes or a node of metadata.
pub struct Item<'a> {
    /// With its sigil. `None` for what concerns the whole module, such as the triple and named metadata.
    pub name: Option<&'a str>,
    pub is_definition: bool,
    /// Indices into the lines, without the comments around it.
    pub lines: Range<usize>,
    pub mentions: Vec<&'a str>,
}

const KEYWORDS: [&str; 6] = ["define", "declare", "attributes", "target", "source_filename", "module"];
const SIGILS: [char; 5] = ['@', '%', '$', '!', '#'];

pub fn items<'a>(lines: &[&'a str]) -> Vec<Item<'a>> {
    let (mut items, mut depth) = (Vec::<Item>::new(), 0);
    for (index, line) in lines.iter().enumerate() {
        let words = words(line);
        let Some(&first) = words.first() else { continue };
        if depth == 0
            && (KEYWORDS.contains(&first) || (first.starts_with(SIGILS) && words.get(1) == Some(&"=")))
        {
            let name = match first {
                "define" | "declare" => words.iter().copied().find(|word| word.starts_with('@')),
                "attributes" => words.get(1).copied(),
                _ if first.strip_prefix('!').is_some_and(|name| name.parse::<u32>().is_err()) => None,
                _ => Some(first).filter(|first| first.starts_with(SIGILS)),
            };
            items.push(Item {
                name,
                is_definition: first == "define",
                lines: index..index,
                mentions: Vec::new(),
            });
        }
        let count = |brace| words.iter().filter(|word| **word == brace).count();
        depth = (depth + count("{")).saturating_sub(count("}"));
        if let Some(item) = items.last_mut() {
            item.lines.end = index + 1;
            item.mentions.extend(words.iter().filter(|word| word.starts_with(SIGILS)));
        }
    }
    items
}

/// Names, strings and single marks, up to a comment.
fn words(line: &str) -> Vec<&str> {
    let (mut words, mut rest) = (Vec::new(), line.trim());
    while let Some(first) = rest.chars().next().filter(|&first| first != ';') {
        let body = rest.strip_prefix(SIGILS).unwrap_or(rest);
        let after = match body.strip_prefix('"') {
            Some(quoted) => quoted.split_once('"').map_or("", |(_, after)| after),
            None => body.trim_start_matches(is_in_name),
        };
        let (word, after) = rest.split_at((rest.len() - after.len()).max(first.len_utf8()));
        words.push(word);
        rest = after.trim_start();
    }
    words
}

pub fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || "-$._".contains(c)
}
