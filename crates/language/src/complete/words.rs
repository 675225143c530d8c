//! Opcodes, flags, types and other keywords.

use irpad_ir::attributes::Places;
use irpad_ir::{AttrKind, BinaryOp, CastOp, Flags, TailKind};
use rustc_hash::FxHashSet;

use super::{Item, Place};
use crate::glossary::{Topic, explain_family};

fn all(topic: Topic) -> impl Iterator<Item = Item> {
    topic.entries().map(Item::from)
}

fn types() -> impl Iterator<Item = Item> {
    let integer = |word: &str| explain_family(word).map(|entry| Item { label: word.into(), ..entry.into() });
    ["i32", "i64", "i1", "i8", "i16", "i128"].into_iter().filter_map(integer).chain(all(Topic::Type))
}

fn attributes(places: Places) -> impl Iterator<Item = Item> {
    let kinds =
        AttrKind::ALL.iter().filter(move |kind| kind.places().intersects(places) && !kind.is_newer_than_22());
    kinds.filter_map(|kind| Topic::Attribute.find(kind.keyword())).map(Item::from)
}

fn allowed_flags(opcode: &str) -> Flags {
    match opcode {
        "fneg" | "fcmp" | "phi" | "select" | "call" => Flags::FAST,
        "icmp" => Flags::SAMESIGN,
        "getelementptr" => Flags::INBOUNDS | Flags::NUW,
        "load" | "store" | "atomicrmw" => Flags::VOLATILE,
        "cmpxchg" => Flags::WEAK | Flags::VOLATILE,
        _ => (BinaryOp::from_keyword(opcode).map(BinaryOp::allowed_flags))
            .or(CastOp::from_keyword(opcode).map(CastOp::allowed_flags))
            .unwrap_or_default(),
    }
}

impl Place<'_> {
    pub(super) fn words(&self) -> Vec<Item> {
        match (self.function, self.opcode()) {
            (None, "") if self.so_far.is_empty() => {
                let targets = ["target triple", "target datalayout"].map(|words| Item::new(words, "keyword"));
                all(Topic::Entity).chain(targets).collect()
            }
            (None, _) => self.entity_words(),
            (Some(_), "") if TailKind::from_keyword(self.previous()).is_some() => {
                Topic::Instruction.find("call").map(Item::from).into_iter().collect()
            }
            (Some(_), "") => {
                let tails = TailKind::ALL.iter().filter_map(|kind| Topic::Option.find(kind.keyword()));
                let suits =
                    |item: &Item| self.so_far.is_empty() || !self.outline.never_has_result(&item.label);
                let opcodes = all(Topic::Instruction).chain(tails.map(Item::from)).filter(suits);
                opcodes.map(|item| self.preferred(item)).collect()
            }
            (Some(_), opcode) if self.outline.first_type(self.so_far.clone()).is_none() => {
                self.options(opcode)
            }
            (Some(_), opcode) => self.operand_words(opcode),
        }
    }

    /// A line that names no result most likely has none.
    fn preferred(&self, opcode: Item) -> Item {
        let fits = self.outline.never_has_result(&opcode.label) || opcode.label == "call";
        opcode.fitting(fits && self.so_far.is_empty())
    }

    /// What may stand between an opcode and its first type.
    fn options(&self, opcode: &str) -> Vec<Item> {
        let is_written =
            |word: &str| self.so_far.clone().skip(1).any(|index| self.outline.spelling(index) == word);
        let flags =
            Flags::KEYWORDS.iter().filter(|row| allowed_flags(opcode).contains(row.1)).map(|row| row.0);
        let flags = flags.chain(matches!(opcode, "load" | "store").then_some("atomic"));
        let flags = flags.filter(|flag| !is_written(flag)).filter_map(|flag| Topic::Flag.find(flag));
        let mut items: Vec<_> = flags.map(Item::from).collect();
        let needed = match opcode {
            "icmp" => Some(Topic::IntPredicate),
            "fcmp" => Some(Topic::FloatPredicate),
            "atomicrmw" => Some(Topic::AtomicOperation),
            "fence" => Some(Topic::Ordering),
            _ => None,
        };
        match needed.filter(|topic| !topic.has(self.previous())) {
            Some(topic) => items.extend(all(topic).map(|item| item.fitting(true))),
            None => items.extend(types().map(|item| item.fitting(true))),
        }
        if self.outline.is_call(&self.so_far) {
            items.extend(attributes(Places::RETURN));
        }
        items
    }

    fn operand_words(&self, opcode: &str) -> Vec<Item> {
        let is_call = self.outline.is_call(&self.so_far);
        let accesses = matches!(opcode, "load" | "store" | "atomicrmw" | "cmpxchg");
        let mut items = Vec::new();
        if is_call && !self.is_in_brackets() {
            items.extend(attributes(Places::FUNCTION).filter(|_| self.is_past_callee()));
        } else if self.outline.expects_type(self.so_far.clone()) {
            items.extend(types());
            items.extend(
                Topic::Attribute.find("align").filter(|_| accesses || opcode == "alloca").map(Item::from),
            );
        } else if self.previous().starts_with(['%', '@']) {
            items.extend(CastOp::from_keyword(opcode).map(|_| Item::new("to", "keyword")));
            items.extend(all(Topic::Ordering).filter(|_| accesses));
        } else if self.previous() != "label" {
            items.extend(all(Topic::Constant).map(|item| item.fitting(true)));
            items.extend(all(Topic::Ordering).filter(|_| opcode == "cmpxchg"));
            items.extend(attributes(Places::PARAM).filter(|_| is_call));
        }
        items
    }

    fn entity_words(&self) -> Vec<Item> {
        let expects_type = self.outline.expects_type(self.so_far.clone());
        match self.outline.spelling(self.so_far.start) {
            "attributes" => attributes(Places::FUNCTION).collect(),
            "define" | "declare" if self.is_in_brackets() && expects_type => types().collect(),
            "define" | "declare" if self.is_in_brackets() => attributes(Places::PARAM).collect(),
            "define" | "declare" if self.is_past_callee() => {
                attributes(Places::FUNCTION).chain(all(Topic::Keyword)).collect()
            }
            "define" | "declare" => {
                let types = types().map(|item| item.fitting(true));
                types.chain(all(Topic::Keyword)).chain(attributes(Places::RETURN)).collect()
            }
            _ if self.is_in_brackets() && expects_type => types().collect(),
            _ => all(Topic::Keyword).chain(types()).chain(all(Topic::Constant)).collect(),
        }
    }

    /// Those that the text has already, the nearest first.
    pub(super) fn vector_types(&self) -> Vec<Item> {
        let (outline, mut seen) = (self.outline, FxHashSet::default());
        let (earlier, later) = (0..self.so_far.end, self.so_far.end + 1..outline.tokens.len());
        let opens = earlier.rev().chain(later).filter(|&index| outline.spelling(index) == "<");
        let written = opens.filter(|&open| outline.spelling(open + 2) == "x").filter_map(|open| {
            let tokens = open..outline.skip(open, outline.tokens.len().min(open + 12));
            Some(&outline.text[outline.extent(&tokens).range()])
                .filter(|ty| ty.ends_with('>') && !ty.contains('\n'))
        });
        written.filter(|&ty| seen.insert(ty)).map(|ty| Item::new(ty, "type")).collect()
    }
}
