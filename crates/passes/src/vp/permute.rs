//! Operations that move lanes by a distance known only at run time. IR has no such shuffle, but compressing
//! a vector to all but its first lanes moves the rest down. The mask only makes lanes poison, so it is ignored.

use irpad_ir::{BinaryOp, Builder, Lanes, TypeId, Value};

use super::length::{covers_all_lanes, lane_count, lanes_below};
use super::{VpCall, rule};

/// Reversing all lanes leaves the wanted ones at the top, as far from lane 0 as the EVL is short.
pub(super) fn expand_reverse(b: &mut Builder, call: &VpCall) -> Value {
    b.rule = rule::PERMUTE;
    let reversed = reverse(b, call.lanes, call.args[0]);
    if covers_all_lanes(b, call) {
        return reversed;
    }
    let count = lane_count(b, call.lanes);
    let unused = b.binary(BinaryOp::Sub, count, call.evl());
    shift_down(b, call.lanes, reversed, unused)
}

/// The end of the first vector moves down to lane 0, and the second vector moves up behind it.
pub(super) fn expand_splice(b: &mut Builder, call: &VpCall) -> Value {
    b.rule = rule::PERMUTE;
    let [first, second, offset, _, first_length] = call.operands();
    let (skipped, taken) = if b.as_int(offset).is_some_and(|offset| offset.is_negative()) {
        let zero = b.zero(TypeId::I32);
        (b.binary(BinaryOp::Add, first_length, offset), b.binary(BinaryOp::Sub, zero, offset))
    } else {
        (offset, b.binary(BinaryOp::Sub, first_length, offset))
    };
    let head = shift_down(b, call.lanes, first, skipped);
    let tail = shift_up(b, call.lanes, second, taken);
    let is_head = lanes_below(b, call.lanes, taken);
    b.select(is_head, head, tail)
}

fn reverse(b: &mut Builder, lanes: Lanes, vector: Value) -> Value {
    if lanes.scalable {
        let ty = b.type_of(vector);
        return b.intrinsic("llvm.vector.reverse", &[ty], &[vector]);
    }
    pick_lanes(b, lanes, vector, |lane| i64::from(lanes.min) - 1 - lane)
}

/// Lane `i` of the result is lane `i + distance`.
fn shift_down(b: &mut Builder, lanes: Lanes, vector: Value, distance: Value) -> Value {
    if let Some(distance) = fixed_distance(b, lanes, distance) {
        return pick_lanes(b, lanes, vector, |lane| lane + distance);
    }
    let dropped = lanes_below(b, lanes, distance);
    let (ty, mask_type) = (b.type_of(vector), b.type_of(dropped));
    let (all, vacated) = (b.int(mask_type, -1), b.poison(ty));
    let kept = b.binary(BinaryOp::Xor, dropped, all);
    b.intrinsic("llvm.experimental.vector.compress", &[ty], &[vector, kept, vacated])
}

/// Lane `i` of the result is lane `i - distance`.
fn shift_up(b: &mut Builder, lanes: Lanes, vector: Value, distance: Value) -> Value {
    if let Some(distance) = fixed_distance(b, lanes, distance) {
        return pick_lanes(b, lanes, vector, |lane| lane - distance);
    }
    let reversed = reverse(b, lanes, vector);
    let shifted = shift_down(b, lanes, reversed, distance);
    reverse(b, lanes, shifted)
}

/// The distance, if a `shufflevector` can move lanes by it.
fn fixed_distance(b: &Builder, lanes: Lanes, distance: Value) -> Option<i64> {
    b.as_u64(distance).filter(|_| !lanes.scalable).map(|distance| distance as i64)
}

/// A shuffle of one fixed vector. A lane whose source is out of range is poison.
fn pick_lanes(b: &mut Builder, lanes: Lanes, vector: Value, source: impl Fn(i64) -> i64) -> Value {
    let range = 0..i64::from(lanes.min);
    let choose = |lane| if range.contains(&lane) { b.int(TypeId::I32, lane) } else { b.poison(TypeId::I32) };
    let choices: Vec<_> = range.clone().map(source).map(choose).collect();
    let (ty, mask_type) = (b.type_of(vector), b.types.vector(TypeId::I32, lanes));
    let (unused, mask) = (b.poison(ty), b.aggregate(mask_type, &choices));
    b.shuffle(vector, unused, mask)
}
