//! Where a match could start. Skipping the rest of the text is most of the matcher's speed.

use std::ops::Range;

use irpad_source::{Fuel, OutOfFuel};

use crate::matcher::Attempt;
use crate::program::{Anchor, Step};
use crate::{Matcher, Regex, find_literal};

impl Matcher {
    /// The leftmost-longest match. Back-references can make it burn `fuel` twice over.
    pub fn find(
        &mut self,
        regex: &Regex,
        text: &[u8],
        fuel: &mut Fuel,
    ) -> Result<Option<Range<usize>>, OutOfFuel> {
        let mut reserve = fuel.clone();
        match self.search(regex, text, fuel) {
            // If even a looser, linear pattern fails, the answer is known after all.
            Err(OutOfFuel)
                if regex.has_back_references
                    && self.search(&regex.loosened(), text, &mut reserve)?.is_none() =>
            {
                Ok(None)
            }
            result => result,
        }
    }

    fn search(
        &mut self,
        regex: &Regex,
        text: &[u8],
        fuel: &mut Fuel,
    ) -> Result<Option<Range<usize>>, OutOfFuel> {
        let mut attempt = Attempt::new(self, regex, text, fuel);
        let first = regex.steps.iter().find(|step| !step.is_mark());
        let mut required = required_texts(regex).cycle();
        let mut from = 0;
        while from <= text.len() {
            // The required texts take turns, so the rarest of them sets the pace.
            let Some(window) = window(regex, text, from, required.next()) else { break };
            while let Some(start) = next_start(regex, first, text, from.max(window.start)..window.end) {
                if let Some(end) = attempt.longest_from(start)? {
                    return Ok(Some(start..end));
                }
                from = start + 1;
            }
            from = window.end + 1;
        }
        Ok(None)
    }
}

/// The texts that every match holds, last first: those are the least likely to be boilerplate.
fn required_texts(regex: &Regex) -> impl Iterator<Item = &[u8]> + Clone {
    let outside_choices = regex.steps.iter().rev().scan(false, |in_choice, step| {
        *in_choice ^= matches!(step, Step::Gather | Step::Longest(_));
        Some(match *step {
            Step::Text { start, end } if !*in_choice => Some(regex.text(start, end)),
            _ => None,
        })
    });
    outside_choices.flatten()
}

/// The next stretch, from `from` on, in which a match could start.
fn window(regex: &Regex, text: &[u8], from: usize, required: Option<&[u8]>) -> Option<Range<usize>> {
    let Some(required) = required else { return Some(from..text.len()) };
    let hit = from + find_literal(&text[from..], required, regex.case)?;
    let newline = if regex.spans_lines { None } else { memchr::memrchr(b'\n', &text[from..hit]) };
    Some(newline.map_or(from, |newline| from + newline + 1)..hit)
}

/// The first position in `starts`, or at its end, that suits the pattern's first step.
fn next_start(regex: &Regex, first: Option<&Step>, text: &[u8], starts: Range<usize>) -> Option<usize> {
    let reaching = |length: usize| &text[starts.start..text.len().min(starts.end + length)];
    if starts.start > starts.end {
        return None;
    }
    let skipped = match first {
        Some(&Step::Text { start, end }) => {
            let first = regex.text(start, end);
            find_literal(reaching(first.len()), first, regex.case)?
        }
        Some(&Step::Run { set, min: 1.., .. }) => {
            reaching(1).iter().position(|&byte| regex.sets[set as usize].contains(byte))?
        }
        Some(Step::Anchor(Anchor::LineStart)) if !Anchor::LineStart.holds(text, starts.start) => {
            memchr::memchr(b'\n', reaching(0))? + 1
        }
        _ => 0,
    };
    Some(starts.start + skipped)
}
