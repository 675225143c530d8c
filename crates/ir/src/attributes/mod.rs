//! Attributes of functions, calls, parameters and results.

mod kinds;
mod payloads;
mod text;

use std::ops::Index;

pub use kinds::{AttrKind, Payload, Places};
pub use payloads::*;
use smallvec::SmallVec;
use thin_vec::ThinVec;

use crate::{FxIndexSet, Int, TypeId};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Attribute {
    Flag(AttrKind),
    Type(AttrKind, TypeId),
    /// Alignments and sizes are in bytes; the [`Payload`] of other kinds says what the number means.
    Int(AttrKind, u64),
    /// From the first integer up to the second, which is left out.
    Range(Box<(Int, Int)>),
    Initializes(Box<[(i64, i64)]>),
    /// `"key"="value"`, or `"key"` if the value is empty.
    String(Box<[u8]>, Box<[u8]>),
}

impl Attribute {
    pub fn string(key: impl AsRef<[u8]>, value: impl AsRef<[u8]>) -> Self {
        Self::String(key.as_ref().into(), value.as_ref().into())
    }

    /// Absent for a string attribute.
    pub fn kind(&self) -> Option<AttrKind> {
        match *self {
            Self::Flag(kind) | Self::Type(kind, _) | Self::Int(kind, _) => Some(kind),
            Self::Range(_) => Some(AttrKind::Range),
            Self::Initializes(_) => Some(AttrKind::Initializes),
            Self::String(..) => None,
        }
    }

    /// A set holds one attribute for each key, in this order: kinds, then strings.
    fn key(&self) -> Result<AttrKind, &[u8]> {
        if let Self::String(key, _) = self { Err(key) } else { self.kind().ok_or(&[]) }
    }
}

id! {
    /// An interned set of attributes.
    AttrSet
}

impl AttrSet {
    pub const EMPTY: Self = Self(0);

    pub fn is_empty(self) -> bool {
        self == Self::EMPTY
    }
}

impl Default for AttrSet {
    fn default() -> Self {
        Self::EMPTY
    }
}

/// The attributes of a function or a call.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct AttrList {
    pub function: AttrSet,
    pub ret: AttrSet,
    /// May be shorter than the list of parameters.
    pub params: ThinVec<AttrSet>,
}

impl AttrList {
    pub fn param(&self, index: usize) -> AttrSet {
        self.params.get(index).copied().unwrap_or_default()
    }

    pub fn set_param(&mut self, index: usize, set: AttrSet) {
        if index >= self.params.len() {
            if set.is_empty() {
                return;
            }
            self.params.resize(index + 1, AttrSet::EMPTY);
        }
        self.params[index] = set;
    }
}

/// All attribute sets of a module. Index it with a set for the attributes, in the order that they print.
#[derive(Clone)]
pub struct AttributeSets {
    sets: FxIndexSet<Box<[Attribute]>>,
    /// For each set, a bit for each kind in it: most questions are about a kind that is not there.
    kinds: Vec<u128>,
}

const _: () = assert!(AttrKind::ALL.len() <= u128::BITS as usize);

impl Default for AttributeSets {
    fn default() -> Self {
        Self { sets: [Box::default()].into_iter().collect(), kinds: vec![0] }
    }
}

impl Index<AttrSet> for AttributeSets {
    type Output = [Attribute];

    fn index(&self, set: AttrSet) -> &[Attribute] {
        &self.sets[set.0 as usize]
    }
}

impl AttributeSets {
    /// Of two attributes of one kind, the later wins.
    pub fn intern(&mut self, attributes: impl IntoIterator<Item = Attribute>) -> AttrSet {
        let mut attributes = attributes.into_iter().peekable();
        if attributes.peek().is_none() { AttrSet::EMPTY } else { self.intern_some(attributes.collect()) }
    }

    fn intern_some(&mut self, mut sorted: SmallVec<[Attribute; 8]>) -> AttrSet {
        sorted.reverse();
        sorted.sort_by(|a, b| a.key().cmp(&b.key()));
        sorted.dedup_by(|a, b| a.key() == b.key());
        let index = self.sets.get_index_of(&sorted[..]).unwrap_or_else(|| {
            self.kinds.push(sorted.iter().filter_map(Attribute::kind).map(|kind| 1 << kind as u32).sum());
            self.sets.insert_full(sorted.into_boxed_slice()).0
        });
        AttrSet(index as u32)
    }

    pub fn with(&mut self, set: AttrSet, attribute: Attribute) -> AttrSet {
        self.intern([&self[set], &[attribute][..]].concat())
    }

    /// Where both have an attribute, `second` wins.
    pub fn union(&mut self, first: AttrSet, second: AttrSet) -> AttrSet {
        if first.is_empty() { second } else { self.intern([&self[first], &self[second]].concat()) }
    }

    pub fn retain(&mut self, set: AttrSet, keep: impl Fn(&Attribute) -> bool) -> AttrSet {
        self.intern(self[set].iter().filter(|attribute| keep(attribute)).cloned().collect::<Vec<_>>())
    }

    pub fn get(&self, set: AttrSet, kind: AttrKind) -> Option<&Attribute> {
        self.has(set, kind).then(|| self[set].iter().find(|attribute| attribute.kind() == Some(kind)))?
    }

    pub fn has(&self, set: AttrSet, kind: AttrKind) -> bool {
        self.kinds[set.0 as usize] >> kind as u32 & 1 != 0
    }

    pub fn int(&self, set: AttrSet, kind: AttrKind) -> Option<u64> {
        if let &Attribute::Int(_, value) = self.get(set, kind)? { Some(value) } else { None }
    }

    pub fn ty(&self, set: AttrSet, kind: AttrKind) -> Option<TypeId> {
        if let &Attribute::Type(_, ty) = self.get(set, kind)? { Some(ty) } else { None }
    }

    pub fn string(&self, set: AttrSet, key: &str) -> Option<&[u8]> {
        self[set].iter().find_map(|attribute| match attribute {
            Attribute::String(name, value) if **name == *key.as_bytes() => Some(&**value),
            _ => None,
        })
    }
}
