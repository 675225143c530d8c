//! Lists of attributes, and the `#0` groups that stand for them.

use irpad_ir::attributes::{MemoryAccess, MemoryEffects, MemoryLocation, Places};
use irpad_ir::{Align, AttrKind, AttrSet, Attribute, GlobalId, GlobalKind, InstId};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Id, Parser, Result};
use crate::lexer::Kind;

pub type GroupNumbers = SmallVec<[u32; 2]>;

pub struct FunctionAttributes {
    pub set: AttrSet,
    pub groups: GroupNumbers,
}

#[derive(Clone, Copy)]
pub enum Holder {
    Global(GlobalId),
    Call(InstId),
}

/// Groups are defined at the end of a file, so their uses wait until then.
#[derive(Default)]
pub struct Groups {
    defined: FxHashMap<u32, AttrSet>,
    uses: Vec<(Holder, u32)>,
}

impl Groups {
    pub fn refer(&mut self, holder: Holder, numbers: GroupNumbers) {
        self.uses.extend(numbers.into_iter().map(|number| (holder, number)));
    }
}

/// What a keyword from before `memory(…)` allows a function.
fn old_memory_attribute(word: &str) -> Option<MemoryEffects> {
    let only = |locations: &[MemoryLocation]| {
        locations
            .iter()
            .fold(MemoryEffects(0), |effects, &location| effects.with(location, MemoryAccess::ReadWrite))
    };
    Some(match word {
        "readnone" => MemoryEffects::everywhere(MemoryAccess::None),
        "readonly" => MemoryEffects::everywhere(MemoryAccess::Read),
        "writeonly" => MemoryEffects::everywhere(MemoryAccess::Write),
        "argmemonly" => only(&[MemoryLocation::Argument]),
        "inaccessiblememonly" => only(&[MemoryLocation::Inaccessible]),
        "inaccessiblemem_or_argmemonly" => only(&[MemoryLocation::Argument, MemoryLocation::Inaccessible]),
        _ => return None,
    })
}

impl Parser<'_> {
    /// Those of a parameter, an argument or a result.
    pub(super) fn value_attributes(&mut self, place: Places) -> Result<AttrSet> {
        if !matches!(self.token.kind, Kind::Word | Kind::String) {
            return Ok(AttrSet::EMPTY);
        }
        let mut attributes = SmallVec::<[_; 4]>::new();
        loop {
            if self.eat_word("nocapture") {
                attributes.push(Attribute::Int(AttrKind::Captures, 0));
            } else if let Some(attribute) = self.attribute(place, false)? {
                attributes.extend(attribute);
            } else {
                return Ok(self.module.attributes.intern(attributes));
            }
        }
    }

    pub(super) fn function_attributes(&mut self, in_group: bool) -> Result<FunctionAttributes> {
        let (mut attributes, mut groups, mut old_memory) = (Vec::new(), GroupNumbers::new(), None);
        loop {
            if self.token.kind == Kind::AttributeGroup {
                self.require(
                    !in_group,
                    self.token.span,
                    "cannot have an attribute group reference in an attribute group",
                )?;
                groups.push(self.group_number()?);
            } else if let Some(MemoryEffects(allowed)) = self.eat_keyword(old_memory_attribute) {
                *old_memory.get_or_insert(allowed) &= allowed;
            } else if let Some(attribute) = self.attribute(Places::FUNCTION, in_group)? {
                attributes.extend(attribute);
            } else {
                attributes.extend(old_memory.map(|effects| Attribute::Int(AttrKind::Memory, effects)));
                return Ok(FunctionAttributes { set: self.module.attributes.intern(attributes), groups });
            }
        }
    }

    /// Nothing if no attribute stands here; `Some(None)` for one that says nothing, such as `range` over all.
    fn attribute(&mut self, place: Places, in_group: bool) -> Result<Option<Option<Attribute>>> {
        if self.token.kind == Kind::String {
            let key = self.string()?;
            let value = if self.eat(b'=') { self.string()? } else { Default::default() };
            return Ok(Some(Some(Attribute::string(key, value))));
        }
        let Some(kind) = self.eat_keyword(AttrKind::from_keyword) else { return Ok(None) };
        let span = self.previous;
        if kind.is_newer_than_22() {
            self.newer_form(span, kind.keyword());
        }
        let attribute = self.attribute_payload(kind, in_group)?;
        let message = match place {
            Places::FUNCTION => "this attribute does not apply to functions",
            Places::PARAM => "this attribute does not apply to parameters",
            _ => "this attribute does not apply to return values",
        };
        self.require(kind.places().contains(place) || kind == AttrKind::Alignment, span, message)?;
        Ok(Some(attribute))
    }

    fn group_number(&mut self) -> Result<u32> {
        match self.id()? {
            Id::Number(number) => Ok(number),
            Id::Name(_) => Err(super::Failed),
        }
    }

    /// `attributes #0 = { … }`.
    pub(super) fn attribute_group(&mut self) -> Result {
        let start = self.bump();
        self.require(
            self.token.kind == Kind::AttributeGroup,
            self.token.span,
            "expected attribute group id",
        )?;
        let number = self.group_number()?;
        self.expect(b'=', "expected '=' here")?;
        self.expect(b'{', "expected '{' here")?;
        let set = self.function_attributes(true)?.set;
        if !self.eat(b'}') {
            return self.fail_suggesting(
                "unterminated attribute group",
                AttrKind::ALL.iter().map(|kind| kind.keyword()),
            );
        }
        self.groups.defined.insert(number, set);
        self.require(!set.is_empty(), start, "attribute group has no attributes")
    }

    /// As in LLVM, a group that is never defined is empty: people paste functions without them.
    pub(super) fn apply_attribute_groups(&mut self) {
        for (holder, number) in std::mem::take(&mut self.groups.uses) {
            let Some(&group) = self.groups.defined.get(&number) else { continue };
            let Some(&mut own) = self.own_attributes(holder) else { continue };
            let merged = self.module.attributes.union(own, group);
            self.own_attributes(holder).into_iter().for_each(|own| *own = merged);
            if let Holder::Global(global) = holder {
                self.take_alignment_attribute(global);
            }
        }
    }

    fn own_attributes(&mut self, holder: Holder) -> Option<&mut AttrSet> {
        match holder {
            Holder::Call(inst) => Some(&mut self.module[inst].op.as_call_mut()?.attributes.function),
            Holder::Global(global) => match &mut self.module[global].kind {
                GlobalKind::Function(function) => Some(&mut function.attributes.function),
                GlobalKind::Variable(variable) => Some(&mut variable.attributes),
                _ => None,
            },
        }
    }

    /// A function's `align` reads like an attribute, but is a property of its own.
    pub(super) fn take_alignment_attribute(&mut self, global: GlobalId) {
        let Some(set) = self.module[global].as_function().map(|function| function.attributes.function) else {
            return;
        };
        if let Some(bytes) = self.module.attributes.int(set, AttrKind::Alignment) {
            self.module[global].align = Align::new(bytes);
            let rest =
                self.module.attributes.retain(set, |attribute| attribute.kind() != Some(AttrKind::Alignment));
            self.module.function_mut(global).attributes.function = rest;
        }
    }
}
