//! The pattern matches, but not where it must; or its line is not there at all.

use std::ops::Range;

use super::{A_FEW_LINES, BYTES_PER_STEP, Detective, Finding};
use crate::Kind;
use crate::explain::nearest::Template;
use crate::explain::wording::describe;

impl Detective<'_, '_> {
    pub(super) fn wrong_line(&mut self, found: &Range<usize>) -> Finding {
        let (directive, line) = (self.directive(), self.line(found.start));
        let expected = self.expected_line().unwrap_or(line);
        let place = match line.checked_sub(expected) {
            None => "on the same line as the previous match".into(),
            Some(0) => "after a lone carriage return, which counts as a line break".into(),
            Some(1) => format!("one line further down, on input line {line}"),
            Some(late) => format!("{late} lines further down, on input line {line}"),
        };
        let mut cause = format!("It matches {place}, but this is {}.", self.checks().name(directive));
        if line > expected
            && !self.follower_suits(line + 1)
            && let Some(dropped) = self.dropped_line()
        {
            return Finding {
                cause: format!("{} {cause}", dropped.cause),
                elsewhere: Some(found.clone()),
                ..dropped
            };
        }
        let template = Template::new(directive, self.searcher);
        let nearest = template.and_then(|template| self.on_expected_line(&template));
        let is_changed = match (self.follower_suits(expected + 1), self.follower_suits(line + 1)) {
            (true, false) => true,
            (false, true) => false,
            _ => {
                line > expected + A_FEW_LINES || self.follower_matches(self.event.searched.start..found.start)
            }
        };
        if let Some(near) = nearest.as_ref().filter(|_| is_changed) {
            cause = format!("{} {cause}", describe(near, self.line(near.line.start), self.searcher));
        }
        Finding { nearest, elsewhere: Some(found.clone()), resumes_elsewhere: !is_changed, ..cause.into() }
    }

    /// Whether this `NEXT` is followed by another that suits the given input line.
    fn follower_suits(&mut self, line: u32) -> bool {
        let follower = self.checks().directives.get(self.event.directive + 1);
        let follower = follower.filter(|follower| [follower.kind, self.directive().kind] == [Kind::Next; 2]);
        let template = follower.and_then(|follower| Template::new(follower, self.searcher));
        template
            .and_then(|template| self.compare_with_line(&template, line))
            .is_some_and(|near| near.differences.is_empty())
    }

    fn follower_matches(&mut self, range: Range<usize>) -> bool {
        let follower = self.checks().directives.get(self.event.directive + 1);
        follower.is_some_and(|follower| self.searcher.find_with(follower, range, self.effort).is_ok())
    }

    /// When the line that a `NEXT` wanted belongs to its follower, any likeness to that line is chance.
    pub(super) fn dropped_line(&mut self) -> Option<Finding> {
        let (line, follower) = (self.expected_line()?, self.event.directive + 1);
        (self.follower_suits(line) && !self.follower_suits(line + 1)).then(|| {
            let cause = format!(
                "Its line is missing: input line {line} is already what {} expects.",
                self.mention(follower)
            );
            Finding { related: Some(follower), ..cause.into() }
        })
    }

    fn probe(&mut self, range: Range<usize>) -> Option<Range<usize>> {
        self.effort.burn(1).ok()?;
        let found = self.searcher.find_with(self.directive(), range.clone(), self.effort).ok();
        let scanned = found.as_ref().map_or(range.end, |found| found.end) - range.start;
        _ = self.effort.burn(scanned as u64 / BYTES_PER_STEP);
        found
    }

    /// The last match that starts before the range, if it is recent or there is nothing better to offer.
    pub(super) fn too_early(&mut self, only_if_recent: bool) -> Option<Finding> {
        let searched = self.event.searched.clone();
        let start_line = self.line(searched.start);
        let recent = self.lines.line_span(start_line.saturating_sub(A_FEW_LINES).max(1)).start as usize;
        let end = (self.lines.line_span(start_line).end as usize).clamp(searched.start, searched.end);
        let mut found =
            self.probe(recent..end).or_else(|| if only_if_recent { None } else { self.probe(0..end) })?;
        while let Some(later) =
            Some(found.end + 1).filter(|&next| next < end).and_then(|next| self.probe(next..end))
        {
            found = later;
        }
        let related =
            self.previous.clone().filter(|(_, range)| range.end == searched.start).map(|(index, _)| index);
        let bound = match related {
            Some(index) => format!("after the match of {}", self.mention(index)),
            None => format!("on input line {start_line}"),
        };
        let cause = format!(
            "It matches earlier, on input line {}, but the search starts {bound}.",
            self.line(found.start)
        );
        Some(Finding { elsewhere: Some(found), related, ..cause.into() })
    }

    pub(super) fn too_late(&mut self) -> Option<Finding> {
        let (searched, directives) = (self.event.searched.clone(), &self.checks().directives);
        let label = (self.event.directive + 1..directives.len())
            .take_while(|_| self.effort.burn(1).is_ok())
            .find(|&index| directives[index].kind == Kind::Label)?;
        let last_line = self.lines.line_span(self.line(searched.end)).start as usize;
        let found = self.probe(last_line.max(searched.start)..self.searcher.input.len())?;
        let cause = format!(
            "It matches on input line {}, but {} ends the search before that.",
            self.line(found.start),
            self.mention(label)
        );
        Some(Finding { elsewhere: Some(found), related: Some(label), ..cause.into() })
    }
}
