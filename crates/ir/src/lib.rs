//! An LLVM module in memory: typed ids into arenas, with types, constants, names and attributes interned.

#[macro_use]
mod keywords;

pub mod arith;
pub mod asm;
pub mod attributes;
mod body;
mod builder;
mod cfg;
mod constant;
mod control_flow;
mod cycles;
mod data_layout;
mod dominators;
mod effects;
mod fold;
mod global;
mod instruction;
mod int;
pub mod intrinsics;
pub mod metadata;
mod module;
mod names;
mod opcode;
mod origin;
mod phi;
mod pointers;
mod post_dominators;
mod symbols;
pub mod text;
mod types;
mod uses;
mod value;
mod verify;
mod vp;

pub use attributes::{AttrKind, AttrList, AttrSet, Attribute};
pub use body::{Argument, Block};
pub use builder::Builder;
pub use constant::{ConstExpr, Constant, InlineAsm};
pub use control_flow::ControlFlow;
pub use cycles::{Cycle, CycleId, Cycles};
pub use data_layout::DataLayout;
pub use dominators::Dominators;
pub use fold::MAX_WRITTEN_LANES;
pub use global::*;
pub use instruction::*;
pub use int::Int;
pub use intrinsics::Intrinsic;
pub use metadata::{Attachments, MdKind, Metadata, MetadataId};
pub use module::Module;
pub use names::{Name, Names};
pub use opcode::*;
pub use origin::Origin;
pub use pointers::Through;
pub use post_dominators::PostDominators;
pub use types::*;
pub use uses::Use;
pub use value::*;
pub use verify::{reverify, strip_debug_info, verify};
pub use vp::*;

type FxIndexSet<T> = indexmap::IndexSet<T, rustc_hash::FxBuildHasher>;
type FxIndexMap<K, V> = indexmap::IndexMap<K, V, rustc_hash::FxBuildHasher>;
