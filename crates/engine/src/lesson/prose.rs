//! The Markdown that a lesson may use. All else comes out as it was typed.
//!
//! CommonMark's other constructs cannot be switched off, and some swallow text. So the parser reads a copy in which
//! their marks are masked, byte for byte, and the words are taken from the original by their offsets.

use irpad_protocol::lesson::{Prose, Tag};
use pulldown_cmark::{self as cmark, CodeBlockKind, Event, OffsetIter, Parser};

/// An element takes three of the 128 levels that JSON's reader allows. A deeper one stays as it was typed.
const MAX_DEPTH: usize = 24;

/// It means nothing, and is punctuation, as are the marks that it hides. That decides where emphasis may start.
const MASK: &str = "%";

/// Those of HTML, quotes, links, entities, escapes, headings, and other spellings of fences, lists and emphasis.
const OTHER_MARKS: [char; 11] = ['<', '>', '[', '&', '\\', '#', '=', '~', '+', ')', '_'];

const FENCE: &str = "```";

pub fn blocks(text: &str) -> Vec<Prose> {
    read(text, &text.split('\n').map(masked).collect::<Vec<_>>().join("\n"))
}

/// One line, which starts no list and no block of code.
pub fn inline(line: &str) -> Vec<Prose> {
    let mut copy = masked_marks(line).replace(['-', '.'], MASK);
    mask_fence(&mut copy);
    match &mut read(line, &copy)[..] {
        [Prose::Element(Tag::Paragraph, words)] => std::mem::take(words),
        _ => vec![Prose::Text(line.into())],
    }
}

/// A fence is any line that starts with three backticks, and no other, as for the lesson's sections and its diffs.
fn masked(line: &str) -> String {
    if line.starts_with(FENCE) {
        return FENCE.to_owned() + &" ".repeat(line.len() - FENCE.len());
    }
    let mut copy = masked_marks(line);
    mask_fence(&mut copy);
    let is_rule = |mark| line.chars().all(|letter| letter == mark || letter == ' ');
    if is_rule('-') || is_rule('*') { copy.replace(['-', '*'], MASK) } else { copy }
}

/// A star on its own would be a bullet. A lone carriage return would end the line.
fn masked_marks(line: &str) -> String {
    let copy = line.replace(OTHER_MARKS, MASK).replace('\r', " ");
    let pieces = copy.split_inclusive([' ', '\t']);
    pieces
        .map(|piece| if piece.trim_end() == "*" { piece.replace('*', MASK) } else { piece.into() })
        .collect()
}

/// Hides a fence that only indentation or a list's mark precedes.
fn mask_fence(line: &mut String) {
    let rest = line.trim_start_matches(|letter: char| letter.is_ascii_digit() || " \t-.".contains(letter));
    let (start, length) = (line.len() - rest.len(), rest.len() - rest.trim_start_matches('`').len());
    if length >= FENCE.len() {
        line.replace_range(start..start + length, &MASK.repeat(length));
    }
}

fn read(text: &str, copy: &str) -> Vec<Prose> {
    Reader { text, events: Parser::new(copy).into_offset_iter() }.children(0)
}

struct Reader<'a> {
    text: &'a str,
    events: OffsetIter<'a>,
}

impl Reader<'_> {
    /// Reads to the end of the open element.
    fn children(&mut self, depth: usize) -> Vec<Prose> {
        let mut children = Vec::new();
        while let Some((event, range)) = self.events.next() {
            let typed = &self.text[range];
            let child = match event {
                Event::End(_) => break,
                Event::Start(start) => self.element(start, typed, depth),
                Event::Code(_) => code(typed),
                Event::SoftBreak | Event::HardBreak => Prose::Text(" ".into()),
                _ => Prose::Text(typed.into()),
            };
            match (children.last_mut(), child) {
                (Some(Prose::Text(text)), Prose::Text(more)) => *text += &more,
                (_, child) => children.push(child),
            }
        }
        children
    }

    fn element(&mut self, start: cmark::Tag, typed: &str, depth: usize) -> Prose {
        let tag = match start {
            cmark::Tag::Paragraph => Some(Tag::Paragraph),
            cmark::Tag::List(None) => Some(Tag::Bullets),
            cmark::Tag::List(Some(first)) => Some(Tag::Numbered(first as u32)),
            cmark::Tag::Item => Some(Tag::Item),
            cmark::Tag::Emphasis => Some(Tag::Emphasis),
            cmark::Tag::Strong => Some(Tag::Strong),
            _ => None,
        };
        if let Some(tag) = tag.filter(|&tag| depth < MAX_DEPTH || tag == Tag::Item) {
            return Prose::Element(tag, self.children(depth + 1));
        }
        self.skip_children();
        match start {
            cmark::Tag::CodeBlock(CodeBlockKind::Fenced(_)) => code_block(typed),
            cmark::Tag::Emphasis | cmark::Tag::Strong => Prose::Text(one_line(typed)),
            _ => holding(Tag::Paragraph, one_line(typed)),
        }
    }

    fn skip_children(&mut self) {
        let mut open = 1;
        while open > 0 {
            match self.events.next() {
                Some((Event::Start(_), _)) => open += 1,
                Some((Event::End(_), _)) | None => open -= 1,
                Some(_) => {}
            }
        }
    }
}

fn code(typed: &str) -> Prose {
    holding(Tag::Code, one_line(typed).trim_matches('`').into())
}

fn code_block(typed: &str) -> Prose {
    let is_diff = typed.lines().next() == Some("```diff");
    let line = |line: &str| {
        let tag = match line.as_bytes().first() {
            Some(b'+') if is_diff => Tag::AddedLine,
            Some(b'-') if is_diff => Tag::RemovedLine,
            _ => Tag::Line,
        };
        holding(tag, format!("{line}\n"))
    };
    let lines = typed.lines().skip(1).take_while(|line| !line.starts_with(FENCE));
    Prose::Element(Tag::CodeBlock, lines.map(line).collect())
}

fn holding(tag: Tag, text: String) -> Prose {
    Prose::Element(tag, vec![Prose::Text(text)])
}

fn one_line(typed: &str) -> String {
    typed.lines().map(str::trim).collect::<Vec<_>>().join(" ")
}
