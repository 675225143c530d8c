//! What attributes and metadata promise of a value.

use irpad_interp::Scalar;
use irpad_interp::decoded::Promise;

use super::Encoder;
use super::float::Float;
use crate::Result;
use crate::term::Term;
use crate::value::{Lane, Value};

impl<'t> Encoder<'t> {
    pub(super) fn check(&mut self, promise: &Promise, value: &Value<'t>) -> Result<Value<'t>> {
        let broken =
            value.lanes().into_iter().map(|lane| self.breaks(promise, lane)).collect::<Result<Vec<_>>>()?;
        let mut broken = broken.into_iter();
        let value = value.map(&mut |lane| broken.next().map_or(lane, |broken| lane.or_poison(broken)));
        let mut value = self.with_fast_math(&value, promise.fast_math)?;
        if promise.noundef {
            value = value.map(&mut |lane| self.definite(lane));
        }
        if let Value::Lane(pointer @ Lane { scalar: Scalar::Pointer(_), .. }) = value {
            let lacks = |bytes: u64| {
                self.terms.bool(bytes != 0) & !self.is_readable(pointer, self.world.offset(bytes))
            };
            self.undefined_if(
                lacks(promise.dereferenceable)
                    | lacks(promise.dereferenceable_or_null) & !self.is_null(pointer),
            );
        }
        Ok(value)
    }

    fn breaks(&self, promise: &Promise, lane: Lane<'t>) -> Result<Term<'t>> {
        let terms = self.terms;
        Ok(match lane.scalar {
            Scalar::Pointer(_) => {
                terms.bool(promise.nonnull) & self.is_null(lane)
                    | !self.is_aligned(
                        lane.plus(self.world.offset(promise.misalignment.wrapping_neg())),
                        promise.align.unwrap_or(1),
                    )
            }
            Scalar::Int(_) if !promise.ranges.is_empty() => {
                !terms.any(promise.ranges.iter().map(|(low, high)| {
                    let [low, high] = [low, high].map(|bound| terms.constant(bound.clone()));
                    (lane.bits - low).below(high - low)
                }))
            }
            Scalar::Float(_) if promise.excluded_classes != 0 => {
                Float::of(lane)?.is_in(promise.excluded_classes)
            }
            _ => terms.bool(false),
        })
    }
}
