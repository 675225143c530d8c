//! Values, blocks, named types, globals, attribute groups and metadata.

use std::ops::Range;

use irpad_ir::TypeId;
use irpad_syntax::lexer::Kind;

use super::{Item, Place, is_name_char};
use crate::flow::Flow;
use crate::glossary::Topic;
use crate::outline::Entity;
use crate::symbols::{Local, Role};
use crate::typing::Typing;

/// A value that can be used at the cursor.
pub struct Usable {
    pub name: String,
    pub ty: Option<TypeId>,
    pub is_argument: bool,
}

impl Place<'_> {
    pub(super) fn percent_names(&self) -> Vec<Item> {
        let outline = self.outline;
        if outline.expects_type(self.so_far.clone()) {
            return self.entity_names('%');
        }
        let Some(function) = self.function else { return Vec::new() };
        let in_phi = self.opcode() == "phi" && self.is_in_brackets();
        if self.previous() == "label" || in_phi && self.previous() == "," {
            return self.blocks(function, in_phi);
        }
        let typed_operand = outline.first_type(outline.last_operand(self.so_far.clone()));
        let shared = || outline.first_type(self.so_far.clone()).filter(|_| outline.shares_type(&self.so_far));
        let typing = self.typing(typed_operand.or_else(shared));
        let item = |Usable { name, ty, .. }| {
            let detail = ty.map(|ty| typing.module.type_text(ty)).unwrap_or_default();
            Item::new(name, detail).fitting(ty.is_some() && ty == typing.written)
        };
        self.usable(&typing, in_phi).into_iter().map(item).collect()
    }

    pub(super) fn typing(&self, written: Option<Range<usize>>) -> Typing {
        Typing::new(self.outline, self.function, written, Some(self.outline.line(self.offset)))
    }

    /// Those whose definitions dominate the cursor, or for a phi all. The nearest come first.
    pub(super) fn usable(&self, typing: &Typing, in_phi: bool) -> Vec<Usable> {
        let (outline, here) = (self.outline, self.so_far.start);
        let Some(function) = self.function else { return Vec::new() };
        let locals = outline.locals(function);
        let flow = Flow::new(outline, function, &locals);
        let block = flow.block_of(here.saturating_sub(usize::from(self.so_far.is_empty())));
        let dominates = flow.dominators(block);
        let is_usable = |local: &Local| match local.role {
            Role::Block => false,
            _ if in_phi || local.role == Role::Argument => true,
            _ if local.block == block => local.tokens.start < here,
            // An `invoke` has its result only where it returns normally.
            _ if outline.is_terminator(&local.tokens) => {
                dominates[local.block]
                    && flow.first_successor(local.block).is_some_and(|next| dominates[next])
            }
            _ => dominates[local.block],
        };
        let typed = locals.iter().zip(typing.types(outline, &locals));
        let mut usable: Vec<_> = typed.filter(|(local, _)| is_usable(local)).collect();
        usable.sort_by_key(|(local, _)| local.token().abs_diff(here));
        let describe = |(local, ty): (&Local, _)| Usable {
            name: format!("%{}", local.name.spelling()),
            ty,
            is_argument: local.role == Role::Argument,
        };
        usable.into_iter().map(describe).collect()
    }

    /// Nothing may jump to the entry. A phi wants the blocks that jump to its own.
    fn blocks(&self, function: &Entity, in_phi: bool) -> Vec<Item> {
        let locals = self.outline.locals(function);
        let flow = Flow::new(self.outline, function, &locals);
        let here = flow.block_of(self.so_far.start);
        let is_wanted = |local: &&Local| if local.block == 0 { in_phi } else { local.written.is_some() };
        let blocks = locals.iter().filter(|local| local.role == Role::Block).filter(is_wanted);
        let item = |local: &Local| {
            Item::new(format!("%{}", local.name.spelling()), "block")
                .fitting(in_phi && flow.is_edge(local.block, here))
        };
        blocks.map(item).collect()
    }

    pub(super) fn global_names(&self) -> Vec<Item> {
        let is_callee = !self.is_in_brackets() && !self.is_past_callee();
        let has_arguments =
            self.outline.text[self.offset..].trim_start_matches(is_name_char).starts_with('(');
        match self.opcode() {
            "define" if is_callee => Vec::new(),
            "declare" | "call" | "invoke" if is_callee => self.callees(has_arguments),
            _ => self.entity_names('@'),
        }
    }

    pub(super) fn metadata_names(&self) -> Vec<Item> {
        let outline = self.outline;
        if self.typed[1..].starts_with(|c: char| c.is_ascii_digit()) {
            return Vec::new();
        }
        let is_attachment = self.previous() == "," && !self.is_in_brackets();
        let is_node = self.typed.len() > 1 && outline.kind(self.so_far.start) == Kind::MetadataName;
        let suits = |word: &str| if word.starts_with("!DI") { is_node } else { is_attachment };
        Topic::Metadata.entries().filter(|entry| suits(entry.word)).map(Item::from).collect()
    }

    /// Each with the start of its definition.
    pub(super) fn entity_names(&self, sigil: char) -> Vec<Item> {
        let outline = self.outline;
        let item = |entity: &Entity| {
            let name = entity.name.filter(|&name| outline.spelling(name).starts_with(sigil))?;
            let detail = match outline.spelling(entity.tokens.start) {
                "define" | "declare" => "function".into(),
                "attributes" => outline.excerpt(name + 2..entity.tokens.end, MAX_DETAIL),
                _ if sigil == '%' => outline.excerpt(name + 3..entity.tokens.end, MAX_DETAIL),
                _ => "global".into(),
            };
            Some(Item::new(outline.spelling(name), detail))
        };
        outline.entities.iter().filter_map(item).collect()
    }
}

const MAX_DETAIL: usize = 40;
