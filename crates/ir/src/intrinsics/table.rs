//! A table is text that is searched where it lies. `cargo xtask tables` writes it:
//!
//! ```text
//! #0 nounwind willreturn memory:100000
//! llvm.vp.load #0 anyvector anyptr+nocapture lanes:0:i1 i32
//! ```
//!
//! A `#` line is a set of function attributes; `memory` has a digit for each [`MemoryLocation`], with 1 for
//! reading and 2 for writing. The other lines are sorted, and hold a name, its set, the result and the
//! parameters. A result of several types has commas between them. `+` adds an attribute to a value.
//!
//! | Type | Means |
//! |---|---|
//! | `i8`, `f32`, `p1`, `v4i32`, `nxv2f64`, `token`, … | That type, spelt as in a name's suffix |
//! | `any`, `anyint`, `anyfloat`, `anyvector`, `anyptr` | The next overload type |
//! | `pointers:N` | The next overload type, with a pointer for each lane of overload `N` |
//! | `same:N`, `element:N` | Overload `N`, or its element |
//! | `wider:N`, `narrower:N`, `bits:N` | It, with scalars of twice or half the width, or as integers |
//! | `split:N:K`, `part:N:K` | It, with each lane split in `K`, or with one `K`th of the lanes |
//! | `lanes:N:T` | `T` in as many lanes as it has |
//! | `...` | Any further arguments |
//!
//! [`MemoryLocation`]: crate::attributes::MemoryLocation

use std::fmt;

#[derive(Clone, Copy)]
pub(super) struct Table(pub &'static str);

/// One intrinsic, with all its overloads.
#[derive(Clone, Copy)]
pub struct Intrinsic {
    name: &'static str,
    /// The rest of its row.
    row: &'static str,
    table: Table,
}

impl Table {
    pub fn intrinsics(self) -> impl Iterator<Item = Intrinsic> {
        self.0.lines().filter_map(move |line| self.row(line))
    }

    /// The intrinsic that a function's name means, type suffixes and all.
    pub fn find(self, name: &[u8]) -> Option<Intrinsic> {
        // As in LLVM, only the longest prefix that begins some row is tried: `llvm.memcpy.element.x` is unknown.
        let mut ends = (0..=name.len()).rev().filter(|&end| name.get(end).is_none_or(|&byte| byte == b'.'));
        let candidate = ends.find_map(|end| self.first_starting_with(&name[..end]))?;
        match name.strip_prefix(candidate.name.as_bytes())? {
            [] => Some(candidate),
            [b'.', ..] if candidate.is_overloaded() => Some(candidate),
            _ => None,
        }
    }

    fn first_starting_with(self, prefix: &[u8]) -> Option<Intrinsic> {
        let text = self.0.as_bytes();
        // Both bounds are starts of lines.
        let (mut low, mut high) = (0, text.len());
        while low < high {
            let middle = low.midpoint(high);
            let start = text[..middle].iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
            if text[start..] < *prefix {
                low =
                    text[middle..].iter().position(|&byte| byte == b'\n').map_or(high, |at| middle + at + 1);
            } else {
                high = start;
            }
        }
        self.row(self.0[low..].lines().next()?).filter(|row| row.name.as_bytes().starts_with(prefix))
    }

    fn row(self, line: &'static str) -> Option<Intrinsic> {
        let (name, row) = line.split_once(' ').filter(|_| line.starts_with("llvm."))?;
        Some(Intrinsic { name, row, table: self })
    }
}

/// A result or a parameter in a row.
#[derive(Clone, Copy)]
pub(super) struct Slot(&'static str);

impl Slot {
    pub fn pattern(self) -> &'static str {
        self.0.split_once('+').map_or(self.0, |(pattern, _)| pattern)
    }

    pub fn attributes(self) -> impl Iterator<Item = &'static str> {
        self.0.split('+').skip(1)
    }
}

impl Intrinsic {
    /// Without type suffixes: `llvm.vp.add`.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// Whether its declarations have type suffixes.
    pub fn is_overloaded(self) -> bool {
        self.row.contains("any")
    }

    /// The result, then the parameters.
    pub(super) fn slots(self) -> impl Iterator<Item = Slot> + Clone {
        self.row.split(' ').skip(1).map(Slot)
    }

    pub(super) fn function_attributes(self) -> impl Iterator<Item = &'static str> {
        let set = self.row.split(' ').next();
        let line = self.table.0.lines().find(|line| line.split(' ').next() == set);
        line.unwrap_or_default().split(' ').skip(1)
    }
}

impl PartialEq for Intrinsic {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Intrinsic {}

impl fmt::Debug for Intrinsic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name)
    }
}
