//! Words that were meant as directives and are none.

use irpad_source::{Diagnostic, Span, nearest};
use rustc_hash::FxHashMap;

use super::escapes;
use super::prefixes::Prefixes;
use crate::Kind;
use crate::parse::{Cursor, Head, head, is_word_byte};

/// Words that stand before a colon in tests for other reasons.
const NOT_PREFIXES: &[&str] = &[
    "BUG",
    "DEFINE",
    "END",
    "FIXME",
    "HACK",
    "NB",
    "NOTE",
    "REDEFINE",
    "REQUIRES",
    "RUN",
    "TODO",
    "UNSUPPORTED",
    "UTC_ARGS",
    "WARNING",
    "XFAIL",
    "XXX",
];
/// After a bare prefix, these show that the comment talks about the checks.
const PROSE: &[&str] =
    &["and", "are", "directive", "directives", "is", "line", "lines", "prefix", "that", "the"];
/// A word that is used more often than this is a prefix in its own right, not a slip.
const MAX_SLIPS: usize = 2;

pub fn lint(text: &[u8], prefixes: &Prefixes) -> Vec<Diagnostic> {
    let mut is_notable = [false; 256];
    let initials =
        prefixes.checks.iter().chain(&prefixes.comments).filter_map(|prefix| prefix.bytes().next());
    for byte in (b'A'..=b'Z').chain(*b";#/").chain(initials) {
        is_notable[usize::from(byte)] = true;
    }
    let mut linter = Linter { prefixes, is_notable, lints: Vec::new(), strangers: FxHashMap::default() };
    let mut unread = Cursor::new(text, 0..text.len());
    while !unread.is_empty() {
        linter.line(unread.take(memchr::memchr2(b'\n', b'\r', unread.rest).unwrap_or(unread.rest.len())));
        unread.take(unread.rest.len().min(1));
    }
    for (prefix, uses) in std::mem::take(&mut linter.strangers) {
        linter.stranger(prefix, &uses);
    }
    linter.lints
}

struct Linter<'a> {
    prefixes: &'a Prefixes,
    /// The capitals, the comment signs and the first byte of each prefix. Most lines of a program have none.
    is_notable: [bool; 256],
    lints: Vec<Diagnostic>,
    /// Words in the place of a prefix that no command names.
    strangers: FxHashMap<&'a str, Vec<Stranger>>,
}

struct Stranger {
    span: Span,
    /// It has a suffix, or its text looks like a pattern.
    is_like_directive: bool,
}

impl<'a> Linter<'a> {
    /// A directive is expected at the start of a line or of a comment, though FileCheck takes one anywhere.
    fn line(&mut self, mut text: Cursor<'a>) {
        let can_matter = |&byte: &u8| self.is_notable[usize::from(byte)];
        if !text.rest.iter().any(can_matter) {
            return;
        }
        let mut is_first = true;
        loop {
            let gap = text.take_while(|byte| !byte.is_ascii_alphanumeric()).rest.trim_ascii_end();
            let start = text;
            let word = text.take_while(is_word_byte).rest;
            if word.is_empty() || self.is_recognised(word, start) {
                return;
            }
            let starts_comment = matches!(gap, [.., b';' | b'#'] | [.., b'/', b'/' | b'*']);
            // Without a comment sign, `check:` is a label of the program.
            if starts_comment || is_first && gap.is_empty() && is_shouted(word) {
                self.suspect(str::from_utf8(word).unwrap_or_default(), start.up_to(text).into(), text);
            }
            is_first = false;
        }
    }

    /// Whether FileCheck reads a directive or a comment here, under one command or another.
    fn is_recognised(&mut self, word: &[u8], start: Cursor) -> bool {
        if !self.is_notable[usize::from(word[0])] {
            return false;
        }
        let after =
            |prefix: &String| Cursor { rest: &start.rest[prefix.len()..], at: start.at + prefix.len() };
        for prefix in self.prefixes.checks.iter().filter(|prefix| word.starts_with(prefix.as_bytes())) {
            let mut pattern = after(prefix);
            match head(&mut pattern) {
                Some(Head::Directive { is_literal: false, .. }) => escapes::lint(pattern, &mut self.lints),
                Some(_) => {}
                None => continue,
            }
            return true;
        }
        self.prefixes
            .comments
            .iter()
            .any(|prefix| word == prefix.as_bytes() && after(prefix).starts_with(":"))
    }

    fn suspect(&mut self, word: &'a str, span: Span, mut rest: Cursor) {
        rest.eat("{LITERAL}");
        let (prefix, has_suffix) = without_suffix(word).map_or((word, false), |prefix| (prefix, true));
        if word == "RUN" {
            self.lints.extend(run_without_colon(span, rest));
        } else if self.is_known(word.trim_end_matches('-'))
            && let Some((suffix, end)) = detached_suffix(rest)
        {
            let written = format!("{word}{}", rest.up_to(end));
            self.misspelt(
                span.to(Span::at(end.at)),
                &written,
                format!("{}-{suffix}", word.trim_end_matches('-')),
            );
        } else if self.is_known(prefix) {
            self.lints.extend(missing_colon(word, has_suffix, span, rest));
        } else if rest.starts_with(":")
            && let Some(meant) = self.with_suffix_mended(word)
        {
            self.misspelt(span, word, meant);
        } else if rest.starts_with(":") && !NOT_PREFIXES.contains(&prefix) {
            let is_like_directive = has_suffix || prefix.starts_with("CHECK") || has_blocks(rest);
            let span = Span { end: span.start + prefix.len() as u32, ..span };
            self.strangers.entry(prefix).or_default().push(Stranger { span, is_like_directive });
        }
    }

    fn is_known(&self, prefix: &str) -> bool {
        self.prefixes.checks.iter().any(|known| known == prefix)
    }

    /// For `CHECK-LABLE`, `CHECK-next`, `CHECKNEXT` and `CHECK-COUNT3`.
    fn with_suffix_mended(&self, word: &str) -> Option<String> {
        self.prefixes.checks.iter().find_map(|prefix| {
            let written = word.strip_prefix(prefix)?.trim_start_matches(['-', '_']).to_ascii_uppercase();
            let count = written.strip_prefix("COUNT").map(|count| count.trim_start_matches(['-', '_']));
            if let Some(count) = count.and_then(|count| count.parse::<u32>().ok()) {
                return Some(format!("{prefix}-COUNT-{count}"));
            }
            let is_word = written.bytes().all(|byte| byte.is_ascii_alphabetic());
            let suffix = nearest(&written, Kind::NAMED.map(Kind::suffix)).filter(|_| is_word)?;
            Some(format!("{prefix}-{suffix}"))
        })
    }

    fn misspelt(&mut self, span: Span, written: &str, meant: String) {
        let message = format!("FileCheck ignores `{written}`; did you mean `{meant}`?");
        self.lints.push(Diagnostic::warning(span, message).with_fix(span, meant));
    }

    fn stranger(&mut self, prefix: &str, uses: &[Stranger]) {
        let is_like_directive = uses.iter().any(|usage| usage.is_like_directive);
        // `GFX9` is no slip for `GFX8`.
        let letters = |word: &str| word.replace(|c: char| c.is_ascii_digit(), "");
        let known = self.prefixes.checks.iter().filter(|known| letters(known) != letters(prefix));
        let meant = nearest(&prefix.to_ascii_uppercase(), known).filter(|known| {
            let is_mostly_upper = prefix.bytes().filter(u8::is_ascii_uppercase).count() * 2 > prefix.len();
            (is_like_directive || is_mostly_upper && known.len() > 3) && uses.len() <= MAX_SLIPS
        });
        if let Some(meant) = meant {
            uses.iter().for_each(|usage| self.misspelt(usage.span, prefix, meant.clone()));
        } else if is_like_directive && is_shouted(prefix.as_bytes()) && self.prefixes.is_complete {
            let ignored = match uses.len() {
                1 => "this directive is".into(),
                count => format!("its {count} directives are"),
            };
            let message = format!("no RUN line uses the prefix `{prefix}`, so {ignored} never checked");
            self.lints.push(Diagnostic::warning(uses[0].span, message));
        }
    }
}

/// Prose about a `RUN` line names no `%s`.
fn run_without_colon(span: Span, mut rest: Cursor) -> Option<Diagnostic> {
    let mut after = rest;
    let has_colon = after.skip_blanks().eat(":");
    let slip = if has_colon {
        rest.up_to(after).into()
    } else {
        Span::new(rest.at, rest.at + usize::from(rest.eat(";")))
    };
    let is_command = after.rest.windows(2).any(|pair| pair == b"%s") && !after.starts_with("line");
    (is_command && !rest.starts_with(":")).then(|| {
        Diagnostic::warning(span, "lit ignores this line, as no colon follows `RUN`").with_fix(slip, ":")
    })
}

fn missing_colon(word: &str, has_suffix: bool, span: Span, rest: Cursor) -> Option<Diagnostic> {
    let mut after = rest;
    let gap = Span::from(rest.up_to(*after.skip_blanks()));
    if after.starts_with(":") {
        let message = format!("FileCheck ignores `{word}` with a space before its colon");
        return Some(Diagnostic::warning(span, message).with_fix(gap, ""));
    }
    let next_word = { after }.take_while(|byte| byte.is_ascii_alphabetic()).rest;
    let is_prose = PROSE.iter().any(|prose| prose.as_bytes() == next_word)
        || matches!(rest.peek(), Some(b',' | b'.' | b'\'' | b'/' | b')'));
    // A prefix such as `AVX` also starts sentences.
    let is_meant = has_suffix
        || !after.is_empty()
            && (word.starts_with("CHECK") || has_blocks(after) || after.find(b'%').is_some());
    let slip = Span::new(rest.at, rest.at + usize::from(rest.starts_with(";")));
    (is_meant && !is_prose).then(|| {
        Diagnostic::warning(span, format!("FileCheck ignores `{word}` without a colon")).with_fix(slip, ":")
    })
}

/// The suffix in `CHECK=LABEL:` or `CHECK -NEXT:`, and the colon after it.
fn detached_suffix(mut rest: Cursor<'_>) -> Option<(&'static str, Cursor<'_>)> {
    rest.take_while(|byte| b" \t-=.".contains(&byte));
    let kind = Kind::NAMED.into_iter().find(|kind| rest.eat(kind.suffix()))?;
    rest.starts_with(":").then_some((kind.suffix(), rest))
}

fn without_suffix(word: &str) -> Option<&str> {
    let (prefix, suffix) = word.rsplit_once('-')?;
    match suffix.parse::<u32>() {
        Ok(_) => prefix.strip_suffix("-COUNT"),
        Err(_) => Kind::NAMED.iter().any(|kind| kind.suffix() == suffix).then_some(prefix),
    }
}

fn is_shouted(word: &[u8]) -> bool {
    word.first().is_some_and(u8::is_ascii_uppercase) && !word.get(1).is_some_and(u8::is_ascii_lowercase)
}

fn has_blocks(text: Cursor) -> bool {
    text.rest.windows(2).any(|pair| pair == b"{{" || pair == b"[[")
}
