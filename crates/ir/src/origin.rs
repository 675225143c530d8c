//! Where each instruction comes from.

use cranelift_entity::EntityRef;
use irpad_source::Span;

use crate::{InstId, Module};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Source(Span),
    /// Made for `from`, which may since have been erased, by the rule of this name.
    Made {
        from: InstId,
        rule: &'static str,
    },
}

/// A third of an [`Origin`]'s size: a span's ends, or an instruction and `MADE` plus the number of a rule.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PackedOrigin(u32, u32);

/// Beyond the end of any text that is read.
const MADE: u32 = 1 << 31;

impl Module {
    pub fn origin(&self, inst: InstId) -> Origin {
        let PackedOrigin(first, second) = self[inst].origin;
        match second.checked_sub(MADE) {
            Some(rule) => Origin::Made { from: InstId::new(first as usize), rule: self.rules[rule as usize] },
            None => Origin::Source(Span { start: first, end: second }),
        }
    }

    pub fn set_origin(&mut self, inst: InstId, origin: Origin) {
        self[inst].origin = self.pack_origin(origin);
    }

    #[inline]
    pub(crate) fn pack_origin(&mut self, origin: Origin) -> PackedOrigin {
        match origin {
            Origin::Source(span) => PackedOrigin(span.start, span.end),
            Origin::Made { from, rule } => {
                // The rules are a few dozen constants, so their addresses tell them apart.
                let known = self.rules.iter().position(|&known| std::ptr::eq(known, rule));
                let number = known.unwrap_or_else(|| {
                    self.rules.push(rule);
                    self.rules.len() - 1
                });
                PackedOrigin(from.index() as u32, MADE + number as u32)
            }
        }
    }

    /// For when the text has moved: gives all that has a place in it a new one.
    pub fn move_spans(&mut self, moved: &dyn Fn(Span) -> Span) {
        for inst in self.insts.keys() {
            if let Origin::Source(span) = self.origin(inst) {
                self.set_origin(inst, Origin::Source(moved(span)));
            }
        }
        let records = self.insts.values_mut().flat_map(|inst| &mut inst.records);
        let spans = (self.globals.values_mut().map(|global| &mut global.span))
            .chain(self.arguments.values_mut().map(|argument| &mut argument.span))
            .chain(self.blocks.values_mut().map(|block| &mut block.span))
            .chain(records.map(|record| &mut record.span))
            .chain(self.metadata.spans_mut());
        for span in spans {
            *span = moved(*span);
        }
    }

    /// The text that an instruction was read from, or that of the instruction it was made for.
    pub fn source_span(&self, mut inst: InstId) -> Span {
        loop {
            match self.origin(inst) {
                Origin::Source(span) => return span,
                Origin::Made { from, .. } => inst = from,
            }
        }
    }
}
