//! What attributes and metadata promise of a value, and what breaking the promise does.

use irpad_ir::{AttrKind, AttrSet, Attribute, Flags, InstId, Int, IntPredicate, MdKind, Module, Value};

use crate::Datum;
use crate::choice::Choices;
use crate::memory::Memory;
use crate::ops::float::{class_bit, with_fast_math};
use crate::stop::{Result, undefined, unsupported};

#[derive(Default, PartialEq)]
pub struct Promise {
    /// Breaking this or `dereferenceable` is undefined behaviour; breaking any other makes poison.
    pub noundef: bool,
    pub dereferenceable: u64,
    pub dereferenceable_or_null: u64,
    pub nonnull: bool,
    pub align: Option<u64>,
    /// It is the address so many bytes lower that is aligned.
    pub misalignment: u64,
    /// It is in one of these, if there are any.
    pub ranges: Vec<(Int, Int)>,
    pub excluded_classes: u64,
    pub fast_math: Flags,
    /// What the value is, for a message.
    pub subject: &'static str,
}

impl Promise {
    pub fn of_attributes(module: &Module, set: AttrSet) -> Self {
        let mut promise = Self::default();
        for attribute in &module.attributes[set] {
            match *attribute {
                Attribute::Flag(AttrKind::NoUndef) => promise.noundef = true,
                Attribute::Flag(AttrKind::NonNull) => promise.nonnull = true,
                Attribute::Int(AttrKind::Alignment, bytes) => promise.align = Some(bytes),
                Attribute::Int(AttrKind::Dereferenceable, bytes) => {
                    (promise.dereferenceable, promise.noundef) = (bytes, true)
                }
                Attribute::Int(AttrKind::DereferenceableOrNull, bytes) => {
                    (promise.dereferenceable_or_null, promise.noundef) = (bytes, true)
                }
                Attribute::Int(AttrKind::NoFpClass, classes) => promise.excluded_classes = classes,
                Attribute::Range(ref range) => promise.ranges.push((**range).clone()),
                _ => {}
            }
        }
        promise
    }

    pub fn of_metadata(module: &Module, inst: InstId) -> Self {
        let node = |kind| module[inst].attachments.get(kind);
        let ints = |kind| {
            let fields = node(kind).and_then(|node| module.metadata.tuple(node)).unwrap_or_default();
            fields.iter().filter_map(|&field| module.metadata_int(field.as_ref()?)).collect::<Vec<_>>()
        };
        let number = |kind| ints(kind).first().and_then(|int| int.to_u64());
        Self {
            noundef: [MdKind::NOUNDEF, MdKind::DEREFERENCEABLE, MdKind::DEREFERENCEABLE_OR_NULL]
                .iter()
                .any(|&kind| node(kind).is_some()),
            dereferenceable_or_null: number(MdKind::DEREFERENCEABLE_OR_NULL).unwrap_or(0),
            dereferenceable: number(MdKind::DEREFERENCEABLE).unwrap_or(0),
            nonnull: node(MdKind::NONNULL).is_some(),
            align: number(MdKind::ALIGN),
            ranges: ints(MdKind::RANGE)
                .chunks_exact(2)
                .map(|pair| (pair[0].clone(), pair[1].clone()))
                .collect(),
            ..Self::default()
        }
    }

    /// What a bundle of `llvm.assume` says of its first operand, if anything.
    pub fn of_bundle(module: &Module, tag: &str, operands: &[Value]) -> Result<Option<Self>> {
        let promise = Self { noundef: true, subject: "an operand of llvm.assume", ..Self::default() };
        let numbers: Vec<_> = operands.iter().map(|&operand| module.as_u64(operand)).collect();
        Ok(Some(match (tag, &numbers[..]) {
            ("ignore" | "cold", _) => return Ok(None),
            ("noundef", [_]) => promise,
            ("nonnull", [_]) => Self { nonnull: true, ..promise },
            ("align", &[_, Some(bytes)]) if bytes.is_power_of_two() => Self { align: Some(bytes), ..promise },
            ("align", &[_, Some(bytes), Some(misalignment)]) if bytes.is_power_of_two() => {
                Self { align: Some(bytes), misalignment, ..promise }
            }
            ("dereferenceable", &[_, Some(bytes)]) => Self { dereferenceable: bytes, ..promise },
            _ => return unsupported(format!("this \"{tag}\" bundle of llvm.assume")),
        }))
    }

    pub fn is_empty(&self) -> bool {
        !self.noundef && !self.needs_memory() && !self.may_poison()
    }

    pub fn needs_memory(&self) -> bool {
        self.dereferenceable != 0 || self.dereferenceable_or_null != 0
    }

    pub fn may_poison(&self) -> bool {
        self.nonnull
            || self.align.is_some()
            || !self.ranges.is_empty()
            || self.excluded_classes != 0
            || !self.fast_math.is_empty()
    }

    pub fn check(&self, datum: &Datum, memory: &Memory, choices: &mut Choices) -> Result<Datum> {
        let mut checked = datum.clone();
        if self.may_poison() {
            let mut keep = |leaf: &Datum| {
                let broken = self.is_broken_by(leaf, choices) || leaf.is_undef() && choices.leave_open();
                if broken { Datum::Poison } else { leaf.clone() }
            };
            checked = with_fast_math(datum.map_leaves(&mut keep), self.fast_math, choices);
        }
        let flawed = |leaf: &Datum| matches!(leaf, Datum::Poison | Datum::Undef);
        match checked {
            _ if self.noundef && checked.any_leaf(flawed) => {
                let flaw =
                    if datum.any_leaf(flawed) { datum.flaw() } else { "outside what is promised of it" };
                undefined(format!("{} is {flaw}, and must be well defined (noundef)", self.subject))
            }
            Datum::Pointer(pointer)
                if self.dereferenceable != 0 && !memory.is_readable(pointer, self.dereferenceable) =>
            {
                undefined(format!("{} is not dereferenceable({})", self.subject, self.dereferenceable))
            }
            Datum::Pointer(pointer)
                if self.dereferenceable_or_null != 0
                    && !pointer.is_null()
                    && !memory.is_readable(pointer, self.dereferenceable_or_null) =>
            {
                undefined(format!(
                    "{} is not dereferenceable_or_null({})",
                    self.subject, self.dereferenceable_or_null
                ))
            }
            _ => Ok(checked),
        }
    }

    fn is_broken_by(&self, leaf: &Datum, choices: &mut Choices) -> bool {
        match leaf {
            Datum::Pointer(pointer) => {
                self.nonnull && pointer.is_null()
                    || self.align.is_some_and(|align| {
                        !Memory::is_aligned(pointer.plus(self.misalignment.wrapping_neg()), align, choices)
                    })
            }
            Datum::Int(int) => {
                let below = |a: &Int, b: &Int| a.compare(IntPredicate::Ult, Flags::empty(), b) == Ok(true);
                let holds = |(low, high): &(Int, Int)| {
                    let (from_low, under_high) = (!below(int, low), below(int, high));
                    if below(high, low) { from_low || under_high } else { from_low && under_high }
                };
                !self.ranges.is_empty() && !self.ranges.iter().any(holds)
            }
            &Datum::Float(float) => {
                // Arithmetic may have given either kind of NaN.
                let is_open =
                    float.is_nan() && matches!(self.excluded_classes & 3, 1 | 2) && choices.leave_open();
                is_open || class_bit(float) & self.excluded_classes != 0
            }
            _ => false,
        }
    }
}
