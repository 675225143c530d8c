//! What follows an attribute's keyword.

use irpad_ir::attributes::{
    ALLOC_KINDS, BitNames, CAPTURE_COMPONENTS, Captures, DENORMAL_MODES, FLOAT_CLASSES, MemoryAccess,
    MemoryEffects, MemoryLocation, Pair, Payload,
};
use irpad_ir::{AttrKind, Attribute, Int};
use irpad_source::Diagnostic;

use super::{Parser, Result, retired};
use crate::lexer::Kind;

fn bits_named(names: BitNames, word: &str) -> Option<u64> {
    names.iter().find(|row| row.0 == word).map(|row| row.1)
}

impl Parser<'_> {
    /// Nothing for an attribute that says nothing.
    pub(super) fn attribute_payload(&mut self, kind: AttrKind, in_group: bool) -> Result<Option<Attribute>> {
        let number = match kind.payload() {
            Payload::None => return Ok(Some(Attribute::Flag(kind))),
            Payload::Type if !self.at(b'(') => {
                let error = Diagnostic::error(self.token.span, "expected '('");
                return Err(self.report(error.with_note_at(self.previous, retired::TYPED_ATTRIBUTE)));
            }
            Payload::Type => return Ok(Some(Attribute::Type(kind, self.parenthesized(Self::ty)?))),
            Payload::Range => return self.parenthesized(Self::range).map(Some),
            Payload::Initializes => return self.parenthesized(Self::initialized_ranges).map(Some),
            Payload::Align if in_group => {
                self.expect(b'=', "expected '=' here")?;
                self.alignment()?.bytes()
            }
            Payload::Align if self.at(b'(') || kind == AttrKind::StackAlignment => {
                self.parenthesized(Self::alignment)?.bytes()
            }
            Payload::Align => self.alignment()?.bytes(),
            Payload::Bytes => {
                let bytes = self.parenthesized(Self::u64)?;
                self.require(bytes != 0, self.previous, "dereferenceable bytes must be non-zero")?;
                bytes
            }
            Payload::AllocKind => self.parenthesized(Self::allocation_kind)?,
            Payload::AllocSize => {
                let (size, count) = self.parenthesized(Self::one_or_two_numbers)?;
                self.require(
                    count != Some(size),
                    self.previous,
                    "'allocsize' indices can't refer to the same parameter",
                )?;
                Pair(size, count.unwrap_or(u32::MAX)).pack()
            }
            Payload::VScaleRange => match self.parenthesized(Self::one_or_two_numbers)? {
                (0, None | Some(0)) => return Ok(None),
                (min, max) => Pair(min, max.unwrap_or(min)).pack(),
            },
            Payload::Captures => self.parenthesized(Self::captures)?.pack(),
            Payload::Denormals => self.parenthesized(Self::denormal_modes)?,
            Payload::Memory => self.parenthesized(Self::memory_effects)?.0,
            Payload::FloatClasses => self.parenthesized(Self::float_classes)?,
            Payload::UnwindTable if self.at(b'(') => {
                let kind = |word: &str| bits_named(&[("sync", 1), ("async", 2)], word);
                self.parenthesized(|parser| parser.keyword(kind, "expected unwind table kind"))?
            }
            Payload::UnwindTable => 2,
        };
        Ok(Some(Attribute::Int(kind, number)))
    }

    fn one_or_two_numbers(&mut self) -> Result<(u32, Option<u32>)> {
        Ok((self.u32()?, self.eat(b',').then(|| self.u32()).transpose()?))
    }

    fn allocation_kind(&mut self) -> Result<u64> {
        self.require(self.token.kind == Kind::String, self.token.span, "expected allockind value")?;
        let text = self.string()?;
        String::from_utf8_lossy(&text).split(',').try_fold(0, |kinds, word| {
            match bits_named(ALLOC_KINDS, word) {
                Some(kind) => Ok(kinds | kind),
                None => self.fail_at(self.previous, format!("unknown allockind {word}")),
            }
        })
    }

    fn float_classes(&mut self) -> Result<u64> {
        if self.token.kind == Kind::Int {
            let mask = self.u64()?;
            self.require((1..=0x3ff).contains(&mask), self.previous, "invalid mask value for 'nofpclass'")?;
            return Ok(mask);
        }
        let mut mask = 0;
        while mask == 0 || !self.at(b')') {
            mask |= self.keyword(|word| bits_named(FLOAT_CLASSES, word), "expected nofpclass test mask")?;
        }
        Ok(mask)
    }

    fn memory_effects(&mut self) -> Result<MemoryEffects> {
        let (mut effects, mut seen_location) = (MemoryEffects(0), false);
        loop {
            let location = self.eat_tag(MemoryLocation::from_keyword);
            if location.is_none() && MemoryLocation::from_keyword(self.token_text()).is_some() {
                self.bump();
                return self.fail("expected ':' after location");
            }
            let expected = match location {
                Some(_) => "expected access kind (none, read, write, readwrite)",
                None => {
                    "expected memory location (argmem, inaccessiblemem, errnomem) or access kind (none, read, write, readwrite)"
                }
            };
            let access = self.keyword(MemoryAccess::from_keyword, expected)?;
            self.require(
                location.is_some() || !seen_location,
                self.previous,
                "default access kind must be specified first",
            )?;
            seen_location |= location.is_some();
            effects =
                location.map_or(MemoryEffects::everywhere(access), |location| effects.with(location, access));
            if !self.eat(b',') {
                return self
                    .require(self.at(b')'), self.token.span, "unterminated memory attribute")
                    .map(|()| effects);
            }
        }
    }

    fn captures(&mut self) -> Result<Captures> {
        // The components for all but the result, then those after `ret:`.
        let mut lists: Vec<Option<u64>> = vec![None];
        loop {
            if self.eat_tag(|word| (word == "ret").then_some(())).is_some() {
                self.require(lists.len() == 1, self.previous, "duplicate 'ret' location")?;
                lists.push(None);
            }
            let component =
                |word: &str| if word == "none" { Some(0) } else { bits_named(CAPTURE_COMPONENTS, word) };
            let expected =
                "expected one of 'none', 'address', 'address_is_null', 'provenance' or 'read_provenance'";
            let bits = self.keyword(component, expected)?;
            let earlier = lists.pop().flatten();
            let mixes_none = earlier.is_some_and(|earlier| earlier == 0 || bits == 0);
            self.require(!mixes_none, self.previous, "cannot use 'none' with other component")?;
            lists.push(Some(earlier.unwrap_or(0) | bits));
            if !self.eat(b',') {
                let other = lists[0].unwrap_or(0);
                return Ok(Captures { other, ret: lists.get(1).copied().flatten().unwrap_or(other) });
            }
        }
    }

    /// `OUTPUT|INPUT, float: OUTPUT|INPUT`, where one mode stands for both and either half may be missing.
    fn denormal_modes(&mut self) -> Result<u64> {
        let pair = |parser: &mut Self| {
            let mode = |parser: &mut Self| {
                let index = |word: &str| DENORMAL_MODES.iter().position(|&mode| mode == word);
                parser.keyword(
                    index,
                    "expected denormal behavior kind (ieee, preservesign, positivezero, dynamic)",
                )
            };
            let output = mode(parser)?;
            Ok((output | if parser.eat(b'|') { mode(parser)? } else { output } << 8) as u64)
        };
        let general = if self.token_text().starts_with("float") { 0 } else { pair(self)? };
        self.eat(b',');
        let for_float = if self.eat_tag(|word| (word == "float").then_some(())).is_some() {
            pair(self)?
        } else {
            general
        };
        Ok(general | for_float << 16)
    }

    fn range(&mut self) -> Result<Attribute> {
        let (span, ty) = (self.token.span, self.ty()?);
        let Some(bits) = self.module.types.int_bits(ty) else {
            return self.fail_at(span, "the range must have integer type!");
        };
        let bound = |parser: &mut Self| {
            let written = parser.big_int()?;
            let int = Int::from_big(bits, &written);
            let fits = int.unsigned() == written || int.signed() == written;
            parser.require(
                fits,
                parser.previous,
                "integer is too large for the bit width of specified type",
            )?;
            Ok(int)
        };
        let lower = bound(self)?;
        self.expect(b',', "expected ','")?;
        let upper = bound(self)?;
        self.require(
            lower != upper || lower.is_zero(),
            self.previous,
            "the range represent the empty set but limits aren't 0!",
        )?;
        Ok(Attribute::Range(Box::new((lower, upper))))
    }

    fn initialized_ranges(&mut self) -> Result<Attribute> {
        let mut ranges = Vec::new();
        while ranges.is_empty() || self.eat(b',') {
            ranges.push(self.parenthesized(|parser| {
                let start = parser.int()? as i64;
                parser.expect(b',', "expected ','")?;
                let end = parser.int()? as i64;
                parser.require(
                    start != end,
                    parser.previous,
                    "the range should not represent the full or empty set!",
                )?;
                Ok((start, end))
            })?);
        }
        let ordered = ranges.iter().flat_map(|&(start, end)| [start, end]).is_sorted_by(|a, b| a < b);
        self.require(ordered, self.previous, "Invalid (unordered or overlapping) range list")?;
        Ok(Attribute::Initializes(ranges.into()))
    }
}
