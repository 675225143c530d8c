//! What follows a heading, and the functions or blocks in it.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::text::{lines, starts_entity};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Module,
    /// Without the rest of their module.
    Functions,
    /// A loop's blocks, with those around it.
    Fragment,
    Machine,
    /// Of `-print-changed=diff`: a function's blocks, each line with a marker.
    Diff,
}

#[derive(Clone, Copy)]
pub struct Body<'a> {
    pub form: Form,
    pub text: &'a str,
}

/// A text in pieces of the dump, so that a step copies nothing.
#[derive(Clone, Default)]
pub struct Pieces<'a>(pub Vec<&'a str>);

/// A function or a block: its name, and where it lies.
pub type Part<'a> = (&'a str, Range<usize>);

const MACHINE_START: &str = "# Machine code for function ";

impl<'a> Body<'a> {
    /// What a later pass prints follows a dump with no mark between, so this ends where its form does.
    pub fn of(section: &'a str) -> Option<Self> {
        let is_preface = |line: &str| line.is_empty() || line.starts_with(" (");
        let (Range { start, .. }, first) = lines(section).find(|(_, line)| !is_preface(line))?;
        let rest = &section[start..];
        let length_while = |belongs: &dyn Fn(&str) -> bool| {
            let taken = lines(rest).take_while(|(_, line)| line.is_empty() || belongs(line));
            taken.filter(|(_, line)| !line.is_empty()).last().map(|(range, line)| range.start + line.len())
        };
        let (form, length) = if first.starts_with(MACHINE_START) {
            (Form::Machine, length_while(&|line| !line.starts_with("# End machine code"))?)
        } else if ["; Preheader:", "; Loop:"].contains(&first) {
            (Form::Fragment, length_while(&|line| line.starts_with([' ', ';']) || label_of(line).is_some())?)
        } else if first.starts_with([' ', '+', '-']) || first.starts_with("*** IR for function") {
            (Form::Diff, length_while(&|line| line.starts_with([' ', '+', '-', '*']))?)
        } else {
            (if first.starts_with("; ModuleID") { Form::Module } else { Form::Functions }, ir_length(rest)?)
        };
        Some(Self { form, text: &rest[..length] })
    }

    /// The functions, or a fragment's blocks, each with its name.
    pub fn parts(&self) -> Vec<Part<'a>> {
        match self.form {
            Form::Module | Form::Functions => functions(self.text).collect(),
            Form::Fragment => blocks(self.text),
            Form::Machine => {
                let name = self.text[MACHINE_START.len()..].split([':', '\n']).next().unwrap_or_default();
                vec![(name, 0..self.text.len())]
            }
            Form::Diff => Vec::new(),
        }
    }

    /// Of a diff: the side that lacks the lines with this marker.
    pub fn without(&self, marker: char) -> Pieces<'a> {
        let kept = self.text.split_inclusive('\n').filter(|line| !line.starts_with([marker, '*']));
        Pieces(kept.map(|line| line.strip_prefix([' ', '+', '-']).unwrap_or(line)).collect())
    }
}

fn ir_length(text: &str) -> Option<usize> {
    let (mut headers, mut is_in_function, mut end) = (FxHashSet::default(), false, None);
    for (range, line) in lines(text) {
        if is_in_function {
            is_in_function = line != "}";
        } else if line.starts_with("define ") {
            is_in_function = headers.insert(line);
            if !is_in_function {
                break;
            }
        } else if line.is_empty()
            || (line.starts_with(';') && (range.start == 0 || !line.starts_with("; ModuleID")))
        {
            continue;
        } else if !starts_entity(line) {
            break;
        }
        end = Some(range.start + line.len());
    }
    end
}

/// Each definition, with the comment above it.
fn functions(ir: &str) -> impl Iterator<Item = Part<'_>> {
    let (mut comment, mut open) = (None, None);
    lines(ir).filter_map(move |(Range { start: at, .. }, line)| {
        let start = std::mem::replace(&mut comment, line.starts_with("; Function Attrs:").then_some(at));
        if line.starts_with("define ") {
            let name = line.split_once('@')?.1;
            let name =
                name.strip_prefix('"').map_or(name.split('(').next(), |quoted| quoted.split('"').next())?;
            open = Some((name, start.unwrap_or(at)));
        }
        open.take_if(|_| line == "}").map(|(name, start)| (name, start..at + 1))
    })
}

/// Of a function or a fragment. An entry block may have the empty name.
pub fn blocks(text: &str) -> Vec<Part<'_>> {
    let (mut blocks, mut is_open) = (Vec::<Part>::new(), false);
    for (Range { start, .. }, line) in lines(text) {
        let (label, end) = (label_of(line), start + line.len());
        match blocks.last_mut() {
            Some((_, range)) if is_open && line.starts_with(' ') => range.end = end,
            _ if label.is_some() || line.starts_with(' ') => {
                blocks.push((label.unwrap_or_default(), start..end))
            }
            _ => {}
        }
        is_open = label.is_some() || line.starts_with(' ');
    }
    blocks
}

fn label_of(line: &str) -> Option<&str> {
    let (label, rest) = line.split_once(':')?;
    let is_name = !label.is_empty() && (!label.contains([' ', ';']) || label.starts_with('"'));
    (is_name && (rest.is_empty() || rest.trim_start().starts_with(';'))).then_some(label)
}

impl Pieces<'_> {
    pub fn text(&self) -> String {
        self.0.concat() + "\n"
    }

    /// A function that is printed alone numbers its metadata otherwise than within its module.
    pub fn is_same(&self, other: &Self) -> bool {
        let (one, other) = (self.text(), other.text());
        one == other || renumbered(&one).eq(renumbered(&other))
    }
}

/// The text between one `!` and the next, with any number there counted from the start of its function.
fn renumbered(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut numbers = FxHashMap::default();
    text.split('!').map(move |piece| {
        let (digits, rest) = piece.split_at(piece.bytes().take_while(u8::is_ascii_digit).count());
        let count = numbers.len();
        let number = if digits.is_empty() { usize::MAX } else { *numbers.entry(digits).or_insert(count) };
        if rest.contains("\n}") {
            numbers = FxHashMap::default();
        }
        (number, rest)
    })
}
