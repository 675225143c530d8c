//! A variable or an expression has no value.

use super::{Detective, Finding};
use crate::Kind;
use crate::checks::{Capture, Piece};
use crate::explain::nearest::Template;
use crate::explain::wording::quoted;
use crate::numeric::{Fault, Number};

impl Detective<'_, '_> {
    pub(super) fn invalid(&mut self, (piece, fault): (Piece, Fault)) -> Finding {
        let checks = self.checks();
        let nearest =
            Template::new(self.directive(), self.searcher).and_then(|template| self.near_miss(&template));
        let Fault::Undefined(name) = fault else {
            let expression = quoted(checks.bytes(piece.span));
            let cause = match fault {
                Fault::TooWide => format!("{expression} has {}.", Number::TooWide),
                _ => format!(
                    "{expression} has no value: it divides by zero, or is negative in an unsigned format."
                ),
            };
            return Finding { nearest, ..cause.into() };
        };
        let variable =
            checks.reads(&piece).into_iter().find(|&(_, span)| span == name).map(|(variable, _)| variable);
        let definer = self.definer(|other| Some(other.capture) == variable.map(Capture::Variable));
        let (name, mut is_knock_on) = (checks.string(name), false);
        let cause = match definer {
            Some(index) if index >= self.event.directive => {
                format!("`{name}` is defined only later, by {}.", self.mention(index))
            }
            Some(index)
                if checks.options.scope_variables
                    && !name.starts_with('$')
                    && self.has_label_since(index) =>
            {
                let definer = self.mention(index);
                format!(
                    "`{name}`, from {definer}, was cleared at a label by --enable-var-scope; \
                     `${name}` would be kept."
                )
            }
            Some(index) => {
                is_knock_on = self.event.is_provisional;
                format!(
                    "`{name}` has no value, because {}, which defines it, has not matched.",
                    self.mention(index)
                )
            }
            None => self.never_defined(&name),
        };
        Finding { nearest, related: definer, is_knock_on, ..cause.into() }
    }

    /// The last directive before this one that has such a piece or, failing that, the first from here on.
    fn definer(&mut self, is_wanted: impl Fn(&Piece) -> bool) -> Option<usize> {
        let (checks, here) = (self.checks(), self.event.directive);
        let mut order = (0..here).rev().chain(here..checks.directives.len());
        order.find(|&index| {
            self.effort.burn(1).is_ok() && checks.pieces_of(&checks.directives[index]).iter().any(&is_wanted)
        })
    }

    fn has_label_since(&self, index: usize) -> bool {
        self.checks().directives[index..self.event.directive]
            .iter()
            .any(|directive| directive.kind == Kind::Label)
    }

    fn never_defined(&mut self, name: &str) -> String {
        let checks = self.checks();
        if self.effort.burn(checks.pieces.len() as u64 * 8).is_err() {
            return format!("`{name}` has no value.");
        }
        let defined = checks.pieces.iter().filter_map(|piece| match piece.capture {
            Capture::Variable(variable) => Some(checks.variable_name(variable)),
            _ => None,
        });
        match irpad_source::nearest(name, defined) {
            Some(other) if other == name => {
                format!("`{name}` is defined with a `#` and used without, or the other way round.")
            }
            Some(other) => format!("No directive defines `{name}`; did you mean `{other}`?"),
            None => format!("No directive defines `{name}`."),
        }
    }
}
