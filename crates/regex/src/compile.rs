//! A tree to a program.

use crate::byte_set::ByteSet;
use crate::parse::{Node, parse};
use crate::program::{Anchor, Step};
use crate::{Case, Error, Regex};

/// Counted repetitions are unrolled, so a short pattern can ask for a huge program.
pub const MAX_STEPS: usize = 100_000;

impl Regex {
    pub fn new(pattern: &[u8], case: Case) -> Result<Self, Error> {
        let (branches, mut tally) = parse(pattern, case)?;
        let groups = vec![None; tally.group_states.len()];
        let regex = Regex { groups, ..Regex::empty(case) };
        let mut compiler = Compiler { regex, in_choice: false, landing: 0 };
        compiler.branches(&branches)?;
        let steps = &compiler.regex.steps;
        let count =
            |kind| steps.iter().filter(|step| matches!(step, Step::Anchor(it) if *it == kind)).count();
        tally.has_word_or_copied_anchor |= compiler.regex.tally.has_word_or_copied_anchor
            || count(Anchor::LineStart) > tally.line_starts as usize
            || count(Anchor::LineEnd) > tally.line_ends as usize;
        let is_escaped =
            |before: &[u8]| before.iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1;
        let ends_in_brace = pattern.strip_suffix(b"{").is_some_and(|before| !is_escaped(before));
        Ok(Regex { tally, ends_in_brace, starts_with_digit: pattern[0].is_ascii_digit(), ..compiler.regex })
    }
}

type Compiled = Result<(), Error>;

struct Compiler {
    regex: Regex,
    in_choice: bool,
    /// Where the latest forward jump lands. Text there must not merge with the text before it.
    landing: usize,
}

impl Compiler {
    fn node(&mut self, node: &Node) -> Compiled {
        if self.regex.steps.len() > MAX_STEPS {
            return Err(Error::TooLarge);
        }
        match *node {
            Node::Byte(byte) => self.byte(byte),
            Node::Set(set) => self.run(set, 1, Some(1)),
            Node::Anchor(anchor) => _ = self.emit(Step::Anchor(anchor)),
            Node::BackReference(group) => self.regex.refer_to(group as u8),
            Node::Group(number, ref branches) => self.group(number - 1, branches)?,
            Node::Repeat { ref body, min, max } => match self.single_byte(body) {
                Some(set) => self.run(set, min, max),
                None => self.repeat(body, min, max)?,
            },
        }
        Ok(())
    }

    fn group(&mut self, index: usize, branches: &[Vec<Node>]) -> Compiled {
        let Some(original) = self.regex.groups[index].clone() else {
            let start = self.regex.mark();
            self.branches(branches)?;
            self.regex.groups[index] = Some(start..self.regex.mark());
            return Ok(());
        };
        self.emit(Step::CopiedMark(self.regex.steps.len() as u32 - original.start.0));
        self.branches(branches)?;
        self.emit(Step::CopiedMark(self.regex.steps.len() as u32 - original.end.0));
        Ok(())
    }

    fn byte(&mut self, byte: u8) {
        if self.landing == self.regex.steps.len() {
            let start = self.regex.bytes.len() as u32;
            self.emit(Step::Text { start, end: start });
        }
        self.regex.push_text(&[byte]);
    }

    fn single_byte(&self, node: &Node) -> Option<ByteSet> {
        match *node {
            Node::Set(set) => Some(set),
            Node::Byte(byte) => {
                let mut set = ByteSet::default();
                set.insert(byte);
                Some(if self.regex.case == Case::Ignore { set.with_both_cases() } else { set })
            }
            _ => None,
        }
    }

    fn run(&mut self, set: ByteSet, min: u8, max: Option<u8>) {
        self.regex.spans_lines |= set.contains(b'\n');
        self.emit(Step::Run { set: self.regex.sets.len() as u32, min, max });
        self.regex.sets.push(set);
    }

    fn sequence(&mut self, nodes: &[Node]) -> Compiled {
        nodes.iter().try_for_each(|node| self.node(node))
    }

    fn branches(&mut self, branches: &[Vec<Node>]) -> Compiled {
        let Some((last, others @ [_, ..])) = branches.split_last() else {
            return self.sequence(&branches[0]);
        };
        self.choice(|this| {
            let mut exits = Vec::new();
            for branch in others {
                let fork = this.emit(Step::Fail);
                this.sequence(branch)?;
                exits.push(this.emit(Step::Fail));
                this.land(fork, Step::Fork);
            }
            this.sequence(last)?;
            exits.into_iter().for_each(|exit| this.land(exit, Step::Skip));
            Ok(())
        })
    }

    /// Unrolls as LLVM does, since each copy takes its longest match in turn: `x{2,4}` is `x x? x? x`.
    fn repeat(&mut self, body: &Node, min: u8, max: Option<u8>) -> Compiled {
        if min == 0 {
            return self.optional(|this| this.repeat(body, 1, max));
        }
        (1..min).try_for_each(|_| self.node(body))?;
        let Some(max) = max else {
            return self.choice(|this| {
                let start = this.emit(Step::Mark);
                this.node(body)?;
                this.emit(Step::Loop((this.regex.steps.len() - start) as u32));
                Ok(())
            });
        };
        (min..max).try_for_each(|_| self.optional(|this| this.node(body)))?;
        self.node(body)
    }

    fn optional(&mut self, body: impl FnOnce(&mut Self) -> Compiled) -> Compiled {
        self.choice(|this| {
            let fork = this.emit(Step::Fail);
            body(this)?;
            this.land(fork, Step::Fork);
            Ok(())
        })
    }

    /// Only an outermost choice needs its ends in order: what happens inside it cannot be seen.
    fn choice(&mut self, body: impl FnOnce(&mut Self) -> Compiled) -> Compiled {
        if self.in_choice {
            return body(self);
        }
        let start = self.emit(Step::Fail);
        self.in_choice = true;
        body(self)?;
        self.in_choice = false;
        self.land(start, Step::Longest);
        self.emit(Step::Gather);
        Ok(())
    }

    fn emit(&mut self, step: Step) -> usize {
        self.regex.steps.push(step);
        self.regex.steps.len() - 1
    }

    /// Replaces the placeholder at `from` with a jump to the next step.
    fn land(&mut self, from: usize, jump: fn(u32) -> Step) {
        self.landing = self.regex.steps.len();
        self.regex.steps[from] = jump((self.landing - from) as u32);
    }
}
