//! What each name refers to.

use std::borrow::Cow;
use std::ops::Range;

use irpad_source::Span;
use irpad_syntax::lexer::{Kind, unescape};
use rustc_hash::FxHashSet;

use crate::outline::{Entity, Outline};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Name<'a> {
    Text(Cow<'a, [u8]>),
    Number(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Space {
    /// The values and blocks of the function that starts at this token.
    Local(usize),
    Type,
    Global,
    Comdat,
    AttributeGroup,
    Metadata,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Symbol<'a> {
    pub space: Space,
    pub name: Name<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Argument,
    Block,
    Result,
}

/// An argument, a block or a result, whether or not its name is written.
pub(crate) struct Local<'a> {
    pub role: Role,
    pub name: Name<'a>,
    pub written: Option<usize>,
    /// The parameter, the label or the instruction. A block without a label has its first statement.
    pub tokens: Range<usize>,
    /// The place of its block among the function's blocks.
    pub block: usize,
}

impl Local<'_> {
    pub fn token(&self) -> usize {
        self.written.unwrap_or(self.tokens.start)
    }
}

impl Name<'_> {
    /// With quotes if it needs them.
    pub fn spelling(&self) -> String {
        match self {
            Self::Number(number) => number.to_string(),
            Self::Text(text) => {
                let mut written = Vec::new();
                irpad_ir::text::write_name(&mut written, text);
                String::from_utf8_lossy(&written).into_owned()
            }
        }
    }
}

/// An outline, with what it takes to tell `%name` the type from `%name` the value.
pub(crate) struct Symbols<'a> {
    pub outline: &'a Outline<'a>,
    types: FxHashSet<Name<'a>>,
}

impl<'a> Outline<'a> {
    pub(crate) fn name(&self, index: usize) -> Option<Name<'a>> {
        let spelling = self.spelling(index);
        let bare = match self.kind(index) {
            Kind::Label | Kind::LabelNumber => &spelling[..spelling.len() - 1],
            Kind::Local | Kind::LocalNumber | Kind::Global | Kind::GlobalNumber => &spelling[1..],
            Kind::Comdat | Kind::AttributeGroup | Kind::MetadataName => &spelling[1..],
            _ => return None,
        };
        Some(bare.parse().map_or_else(|_| Name::Text(unescape(bare.as_bytes())), Name::Number))
    }

    /// Whether it is the `%block` of `@function, %block`.
    pub(crate) fn names_foreign_block(&self, index: usize) -> bool {
        self.before(index, 4) == "blockaddress" || self.before(index, 3) == "uselistorder_bb"
    }

    /// In the order of the text, which is that of their numbers.
    pub(crate) fn locals(&self, function: &Entity) -> Vec<Local<'a>> {
        let (mut locals, mut next, mut blocks) = (Vec::new(), 0_u32, 0_usize);
        let mut add = |role, written: Option<usize>, tokens: &Range<usize>| {
            let name = written.and_then(|index| self.name(index));
            let name = name.filter(|name| *name != Name::Text(Cow::default())).unwrap_or(Name::Number(next));
            if let Name::Number(number) = name {
                next = number.saturating_add(1);
            }
            blocks += usize::from(role == Role::Block);
            locals.push(Local {
                role,
                name,
                written,
                tokens: tokens.clone(),
                block: blocks.saturating_sub(1),
            });
        };
        for tokens in self.parameters(function) {
            let is_name = |&last: &usize| {
                last > tokens.start && matches!(self.kind(last), Kind::Local | Kind::LocalNumber)
            };
            add(Role::Argument, Some(tokens.end - 1).filter(is_name), &tokens);
        }
        let mut is_open = false;
        for statement in function.statements().iter().filter(|tokens| self.opcode(tokens) != "uselistorder") {
            let label = Some(statement.start).filter(|&first| self.is_label(first));
            if label.is_some() || !is_open {
                add(Role::Block, label, statement);
            }
            if self.has_result(statement) {
                add(Role::Result, self.result(statement), statement);
            }
            is_open = !self.is_terminator(statement);
        }
        locals
    }
}

impl<'a> Symbols<'a> {
    pub fn new(outline: &'a Outline<'a>) -> Self {
        let names = outline.entities.iter().filter_map(|entity| entity.name);
        let types = names.filter(|&name| outline.spelling(name).starts_with('%'));
        Self { outline, types: types.filter_map(|name| outline.name(name)).collect() }
    }

    pub fn at(&self, index: usize) -> Option<Symbol<'a>> {
        let (outline, name) = (self.outline, self.outline.name(index)?);
        let space = match outline.kind(index) {
            Kind::Global | Kind::GlobalNumber => Space::Global,
            Kind::Comdat => Space::Comdat,
            Kind::AttributeGroup => Space::AttributeGroup,
            // `!dbg` names a kind of attachment.
            Kind::MetadataName if matches!(name, Name::Text(_)) && outline.spelling(index + 1) != "=" => {
                return None;
            }
            Kind::MetadataName => Space::Metadata,
            // `line:` names a field.
            Kind::Label | Kind::LabelNumber => {
                outline.statement_of(index).filter(|statement| statement.start == index)?;
                Space::Local(outline.entity_of(index)?.tokens.start)
            }
            _ => self.space_of_percent(index, &name)?,
        };
        Some(Symbol { space, name })
    }

    fn space_of_percent(&self, index: usize, name: &Name) -> Option<Space> {
        let outline = self.outline;
        if outline.names_foreign_block(index) {
            let wanted = outline.name(index - 2);
            let is_owner = |entity: &&Entity| entity.name.and_then(|name| outline.name(name)) == wanted;
            return Some(Space::Local(outline.functions().find(is_owner)?.tokens.start));
        }
        let entity = outline.entity_of(index)?;
        let has_locals = matches!(outline.spelling(entity.tokens.start), "define" | "declare");
        let is_type = || {
            let in_type_place = |statement: Range<usize>| outline.expects_type(statement.start..index);
            outline.spelling(index + 1) != "=" && outline.statement_of(index).is_none_or(in_type_place)
        };
        let is_local = has_locals && !(self.types.contains(name) && is_type());
        Some(if is_local { Space::Local(entity.tokens.start) } else { Space::Type })
    }

    /// Each token that names a symbol, its definition included.
    pub fn mentions(&self, symbol: &Symbol) -> Vec<usize> {
        let outline = self.outline;
        let is_it = |&index: &usize| {
            outline.name(index).is_some_and(|name| name == symbol.name)
                && self.at(index).as_ref() == Some(symbol)
        };
        (0..outline.tokens.len()).filter(is_it).collect()
    }

    /// The entity that defines a symbol other than a local. Of several, as `split-file` allows, the nearest.
    pub fn entity(&self, symbol: &Symbol, near: usize) -> Option<&'a Entity> {
        let defines = |entity: &&Entity| entity.name.and_then(|name| self.at(name)).as_ref() == Some(symbol);
        self.outline.entities.iter().filter(defines).min_by_key(|entity| entity.tokens.start.abs_diff(near))
    }

    /// Of two with one name, a use means the one before it.
    pub fn local(&self, symbol: &Symbol, near: usize) -> Option<Local<'a>> {
        let Space::Local(function) = symbol.space else { return None };
        let locals = self.outline.locals(self.outline.entity_of(function)?).into_iter();
        let named = locals.filter(|local| local.name == symbol.name);
        named.min_by_key(|local| (local.token() > near, local.token().abs_diff(near)))
    }
}

/// The name that a cursor touches, wherever it stands.
#[derive(Debug, PartialEq, Eq)]
pub struct Occurrences {
    /// Empty where a value or a block has its number without it being written.
    pub definition: Option<Span>,
    pub uses: Vec<Span>,
}

pub fn occurrences(outline: &Outline, offset: usize) -> Option<Occurrences> {
    let (symbols, index) = (Symbols::new(outline), outline.token_at(offset)?);
    let symbol = symbols.at(index)?;
    let definition = match symbols.local(&symbol, index) {
        Some(Local { written: None, tokens, .. }) => {
            Some(Span::at(outline.span(tokens.start).start as usize))
        }
        Some(local) => Some(outline.span(local.token())),
        None => symbols.entity(&symbol, index).and_then(|entity| entity.name).map(|name| outline.span(name)),
    };
    let mentions = symbols.mentions(&symbol).into_iter().map(|index| outline.span(index));
    Some(Occurrences { definition, uses: mentions.filter(|&span| Some(span) != definition).collect() })
}
