//! What the comments say to lit and to FileCheck.

use std::ops::Range;

use irpad_filecheck::Kind;
use irpad_lit::Script;

use crate::glossary::Topic;

pub const DEFAULT_PREFIX: &str = "CHECK";

/// Each kind that can be written.
pub const KINDS: [Kind; 8] =
    [Kind::Plain, Kind::Next, Kind::Label, Kind::Same, Kind::Not, Kind::Dag, Kind::Empty, Kind::Count(2)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Head {
    /// Also FileCheck's `COM:`.
    Lit(&'static str),
    Check {
        kind: Kind,
        is_literal: bool,
    },
}

/// Its ranges are offsets in the whole text.
#[derive(Debug)]
pub struct Directive {
    pub head: Head,
    /// From the prefix through the colon.
    pub name: Range<usize>,
    /// The rest of the line.
    pub body: Range<usize>,
}

pub struct Directives<'a> {
    text: &'a str,
    /// Those that the `RUN:` lines use.
    pub prefixes: Vec<String>,
}

pub fn is_word_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '-' | '_')
}

impl<'a> Directives<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut prefixes = Vec::new();
        for run in Script::parse(text).runs {
            for command in run.text.split("FileCheck").skip(1) {
                for prefix in named_prefixes(command) {
                    if !prefixes.contains(&prefix) {
                        prefixes.push(prefix);
                    }
                }
            }
        }
        if prefixes.is_empty() {
            prefixes.push(DEFAULT_PREFIX.into());
        }
        Self { text, prefixes }
    }

    /// The first directive in a line.
    pub fn find(&self, line: Range<usize>) -> Option<Directive> {
        let written = &self.text[line.clone()];
        written.match_indices([':', '.']).find_map(|(mark, _)| {
            let stem = written[..mark].strip_suffix("{LITERAL}").unwrap_or(&written[..mark]);
            let start = stem.trim_end_matches(is_word_char).len();
            let head = match Topic::Lit.find(&written[start..=mark]) {
                Some(entry) => Head::Lit(entry.word),
                None if written[mark..].starts_with('.') => return None,
                None => Head::Check { kind: self.kind(&stem[start..])?, is_literal: stem.len() < mark },
            };
            let end = line.start + mark + 1;
            Some(Directive { head, name: line.start + start..end, body: end..line.end })
        })
    }

    fn kind(&self, word: &str) -> Option<Kind> {
        self.prefixes.iter().find_map(|prefix| {
            let rest = word.strip_prefix(prefix)?;
            let suffix =
                if rest.is_empty() { rest } else { rest.strip_prefix('-').filter(|s| !s.is_empty())? };
            match suffix.strip_prefix("COUNT-") {
                Some(count) => count.parse().ok().map(Kind::Count),
                None => {
                    KINDS.into_iter().find(|kind| kind.suffix() == suffix && !matches!(kind, Kind::Count(_)))
                }
            }
        })
    }

    /// In the order of the text. Only a line with a `;` can hold one.
    pub fn all(&self) -> impl Iterator<Item = Directive> {
        let mut next = 0;
        self.text.split_inclusive('\n').filter_map(move |line| {
            let start = next;
            next += line.len();
            self.find(start + line.find(';')?..start + line.trim_end().len())
        })
    }

    /// Each `{{…}}` and `[[…]]` of a check's pattern. The last may be open.
    pub fn blocks(&self, directive: &Directive) -> Vec<Range<usize>> {
        let (mut blocks, mut at, end) = (Vec::new(), directive.body.start, directive.body.end);
        if !matches!(directive.head, Head::Check { is_literal: false, .. }) {
            return blocks;
        }
        let bytes = &self.text.as_bytes()[..end];
        while at + 1 < end {
            let close = match &bytes[at..] {
                [b'{', b'{', ..] => "}}",
                [b'[', b'[', rest @ ..] if !rest.starts_with(b"[") => "]]",
                _ => {
                    at += 1;
                    continue;
                }
            };
            let length = self.text[at..end].find(close).map_or(end - at, |inside| inside + 2);
            blocks.push(at..at + length);
            at += length;
        }
        blocks
    }

    /// A check's pattern, with a space for each `{{…}}` and `[[…]]`.
    pub fn plain_text(&self, directive: &Directive) -> String {
        let (mut plain, mut at) = (String::new(), directive.body.start);
        for block in self.blocks(directive) {
            plain.extend([&self.text[at..block.start], " "]);
            at = block.end;
        }
        (plain + &self.text[at..directive.body.end]).trim().into()
    }

    /// The variables that a check defines, and those that it uses.
    pub fn variables(&self, directive: &Directive) -> (Vec<String>, Vec<String>) {
        let names = |text: &'a str| {
            let words = text.split(|c: char| !c.is_ascii_alphanumeric() && !"_$@".contains(c));
            words.filter(|word| word.starts_with(|c: char| !c.is_ascii_digit() && c != '@')).map(String::from)
        };
        let (mut defines, mut uses) = (Vec::new(), Vec::new());
        for block in self.blocks(directive) {
            let Some(inside) = self.text[block].strip_prefix("[[") else { continue };
            let numeric = inside.strip_prefix('#');
            let without_format =
                numeric.filter(|numeric| numeric.starts_with('%')).and_then(|it| it.split_once(','));
            let inside = without_format.map_or(inside, |(_, rest)| rest);
            let (defined, used) = match inside.split_once(':') {
                Some((name, expression)) if numeric.is_some() => (name, expression),
                Some((name, _)) => (name, ""),
                None => ("", inside),
            };
            defines.extend(names(defined));
            uses.extend(names(used));
        }
        (defines, uses)
    }
}

/// Those of one `FileCheck`, given what follows its name.
fn named_prefixes(command: &str) -> Vec<String> {
    let values = command.split("-check-prefix").skip(1).filter_map(|rest| {
        let rest = rest.strip_prefix("es").unwrap_or(rest).trim_start_matches(['=', ' ', '"', '\'']);
        rest.split(|c| c != ',' && !is_word_char(c)).next()
    });
    let named: Vec<_> = values
        .flat_map(|list| list.split(','))
        .filter(|prefix| !prefix.is_empty())
        .map(String::from)
        .collect();
    if named.is_empty() { vec![DEFAULT_PREFIX.into()] } else { named }
}

/// Whether what follows these words of a `RUN:` line is part of a pipeline.
pub fn is_in_pipeline(before: &str) -> bool {
    let last =
        ["-passes=", "-passes ", "-p=", "-p "].map(|flag| before.rfind(flag).map(|at| at + flag.len()));
    last.into_iter().flatten().max().is_some_and(|start| match before[start..].split_at_checked(1) {
        Some((quote @ ("'" | "\""), rest)) => !rest.contains(quote),
        _ => !before[start..].contains(' '),
    })
}
