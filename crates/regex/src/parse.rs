//! Pattern text to a tree.

use crate::anchors::Tally;
use crate::byte_set::ByteSet;
use crate::program::Anchor;
use crate::{Case, Error, bracket};

pub const MAX_DEPTH: usize = 100;
/// POSIX's `RE_DUP_MAX`.
const MAX_COUNT: u32 = 255;

/// Alternatives, each a sequence.
pub type Branches = Vec<Vec<Node>>;

#[derive(Debug)]
pub enum Node {
    Byte(u8),
    Set(ByteSet),
    Anchor(Anchor),
    /// Groups are numbered from 1, in the order in which they open.
    Group(usize, Branches),
    BackReference(usize),
    Repeat {
        body: Box<Node>,
        min: u8,
        max: Option<u8>,
    },
}

pub fn parse(pattern: &[u8], case: Case) -> Result<(Branches, Tally), Error> {
    let mut parser = Parser { rest: pattern, case, tally: Tally::default(), open: Vec::new() };
    Ok((parser.branches()?, parser.tally))
}

/// Steps over `expected` if the text starts with it.
pub fn eat(rest: &mut &[u8], expected: &str) -> bool {
    rest.strip_prefix(expected.as_bytes()).map(|after| *rest = after).is_some()
}

struct Parser<'a> {
    rest: &'a [u8],
    case: Case,
    tally: Tally,
    open: Vec<usize>,
}

impl Parser<'_> {
    fn branches(&mut self) -> Result<Branches, Error> {
        let mut branches = vec![self.sequence()?];
        while eat(&mut self.rest, "|") {
            self.tally.add_states(if branches.len() == 1 { 4 } else { 2 });
            branches.push(self.sequence()?);
        }
        Ok(branches)
    }

    fn sequence(&mut self) -> Result<Vec<Node>, Error> {
        let mut nodes = Vec::new();
        while let [first, after @ ..] = self.rest {
            if *first == b'|' || *first == b')' && !self.open.is_empty() {
                break;
            }
            if self.at_repetition() {
                return Err(Error::Repetition);
            }
            self.rest = after;
            let states_before = self.tally.states;
            let atom = self.atom(*first)?;
            self.count_atom(&atom);
            nodes.extend(self.repeated(atom, states_before)?);
        }
        if nodes.is_empty() { Err(Error::Empty) } else { Ok(nodes) }
    }

    fn atom(&mut self, first: u8) -> Result<Node, Error> {
        Ok(match first {
            b'(' => self.group()?,
            b')' => return Err(Error::Parentheses),
            b'^' => Node::Anchor(Anchor::LineStart),
            b'$' => Node::Anchor(Anchor::LineEnd),
            b'.' => Node::Set(ByteSet::DOT),
            b'[' if eat(&mut self.rest, "[:<:]]") => Node::Anchor(Anchor::WordStart),
            b'[' if eat(&mut self.rest, "[:>:]]") => Node::Anchor(Anchor::WordEnd),
            b'[' => Node::Set(bracket::parse(&mut self.rest, self.case)?),
            b'\\' => match *self.rest.split_off_first().ok_or(Error::TrailingBackslash)? {
                digit @ b'1'..=b'9' => self.back_reference(usize::from(digit - b'0'))?,
                byte => Node::Byte(byte),
            },
            byte => Node::Byte(byte),
        })
    }

    fn count_atom(&mut self, atom: &Node) {
        match *atom {
            Node::Group(number, _) => return self.tally.close_group(number - 1),
            Node::BackReference(number) => return self.tally.add_back_reference(number - 1),
            Node::Anchor(Anchor::LineStart) => self.tally.line_starts += 1,
            Node::Anchor(Anchor::LineEnd) => self.tally.line_ends += 1,
            Node::Anchor(_) => self.tally.has_word_or_copied_anchor = true,
            _ => {}
        }
        self.tally.add_states(1);
    }

    fn group(&mut self) -> Result<Node, Error> {
        if self.rest.is_empty() {
            return Err(Error::Parentheses);
        }
        if self.open.len() == MAX_DEPTH {
            return Err(Error::TooDeep);
        }
        self.tally.open_group();
        let number = self.tally.group_states.len();
        self.open.push(number);
        let branches = if self.rest.starts_with(b")") { vec![Vec::new()] } else { self.branches()? };
        self.open.pop();
        if eat(&mut self.rest, ")") { Ok(Node::Group(number, branches)) } else { Err(Error::Parentheses) }
    }

    fn back_reference(&self, group: usize) -> Result<Node, Error> {
        let is_closed = group <= self.tally.group_states.len() && !self.open.contains(&group);
        if is_closed { Ok(Node::BackReference(group)) } else { Err(Error::BackReference) }
    }

    /// A brace that no digit follows is an ordinary byte.
    fn at_repetition(&self) -> bool {
        matches!(self.rest, [b'*' | b'+' | b'?', ..] | [b'{', b'0'..=b'9', ..])
    }

    /// The atom with the repetition that follows it, if any. `x{0}` leaves nothing.
    fn repeated(&mut self, atom: Node, states_before: u32) -> Result<Option<Node>, Error> {
        if !self.at_repetition() {
            return Ok(Some(atom));
        }
        if matches!(atom, Node::Anchor(Anchor::LineStart)) {
            return Err(Error::Repetition);
        }
        let operator = self.rest.split_off_first();
        let (min, max) = match operator {
            Some(b'*') => (0, None),
            Some(b'+') => (1, None),
            Some(b'?') => (0, Some(1)),
            _ => self.bounds()?,
        };
        let (copies, around) = match max {
            Some(max) => (max, 4 * u32::from(max - min)),
            None if operator == Some(&b'*') => (1, 4),
            None => (min.max(1), if min == 0 { 6 } else { 2 }),
        };
        let body = std::mem::replace(&mut self.tally.states, states_before) - states_before;
        self.tally.add_states(body.saturating_mul(copies.into()).saturating_add(around));
        Ok((max != Some(0)).then(|| Node::Repeat { body: Box::new(atom), min, max }))
    }

    fn bounds(&mut self) -> Result<(u8, Option<u8>), Error> {
        let min = self.count()?.ok_or(Error::Count)?;
        let max = if eat(&mut self.rest, ",") { self.count()? } else { Some(min) };
        if max.is_some_and(|max| max < min) {
            Err(Error::Count)
        } else if eat(&mut self.rest, "}") {
            Ok((min, max))
        } else {
            Err(if self.rest.contains(&b'}') { Error::Count } else { Error::Braces })
        }
    }

    fn count(&mut self) -> Result<Option<u8>, Error> {
        let mut count = None;
        while let [digit @ b'0'..=b'9', after @ ..] = self.rest {
            let longer = u32::from(count.unwrap_or(0)) * 10 + u32::from(digit - b'0');
            if longer > MAX_COUNT {
                return Err(Error::Count);
            }
            (count, self.rest) = (Some(longer as u8), after);
        }
        Ok(count)
    }
}
