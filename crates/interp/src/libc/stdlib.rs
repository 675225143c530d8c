//! `<stdlib.h>`, `<ctype.h>` and `<assert.h>`.

use irpad_ir::arith::Float;
use irpad_ir::{FloatKind, Int};

use super::scanf::{LOOKAHEAD, take_float, take_integer};
use super::{Call, Handler, int, is_space, pointer, take_while};
use crate::memory::state;
use crate::stop::{Result, undefined};
use crate::{Datum, Object, Pointer, Scalar, Stop};

pub fn handler(name: &str) -> Option<Handler> {
    Some(match name {
        "malloc" => |call| pointer(allocate(call, call.size(0)?, 16, state::UNDEF)?),
        "_Znwm" | "_Znam" => |call| {
            pointer(call.size(0).and_then(|size| call.world.allocate(Object::Heap, size, 16, state::UNDEF))?)
        },
        "calloc" => |call| match call.size(0)?.checked_mul(call.size(1)?) {
            Some(size) => pointer(allocate(call, size, 16, state::DEFINED)?),
            None => pointer(None),
        },
        "aligned_alloc" => |call| match call.size(0)? {
            align if align.is_power_of_two() && align >> 30 == 0 => {
                pointer(allocate(call, call.size(1)?, align.max(16), state::UNDEF)?)
            }
            _ => pointer(None),
        },
        "realloc" => reallocate,
        "free" | "_ZdlPv" | "_ZdaPv" | "_ZdlPvm" | "_ZdaPvm" => |call| {
            heap_object(call)?.into_iter().for_each(|(object, _)| call.world.memory.release(object));
            int(0)
        },
        "exit" | "_Exit" | "_exit" => |call| Err(Stop::Exit(call.signed(0)? as u8)),
        "abort" => |_| Err(Stop::Abort),
        "__assert_fail" => |call| {
            let message = [b"Assertion `", &call.string(0)?[..], b"' failed.\n"].concat();
            call.world.library.stderr.extend(message);
            Err(Stop::Abort)
        },
        "abs" | "labs" | "llabs" => |call| match call.args.first() {
            Some(Datum::Int(least)) if *least == Int::signed_min(least.bits()) => Ok(Datum::Poison),
            _ => int(call.signed(0)?.wrapping_abs()),
        },
        "atoi" | "atol" | "atoll" => {
            |call| int(convert(call, |text| take_integer(text, 10))?.unwrap_or(0) as i64)
        }
        "strtol" | "strtoll" => |call| to_integer(call, true),
        "strtoul" | "strtoull" => |call| to_integer(call, false),
        "atof" | "strtod" | "strtof" | "strtold" => to_float,
        "srand" => {
            |call| call.signed(0).map(|seed| call.world.library.random = seeded(seed as u32)).and(int(0))
        }
        "rand" => |call| {
            let history = &mut call.world.library.random;
            if history.is_empty() {
                *history = seeded(1);
            }
            int(next_random(history) >> 1)
        },
        "__errno_location" => |call| pointer(table(call, "errno", |call| allocate_zeroed(call, 4))?),
        "toupper" => |call| int(change_case(call.signed(0)?, u8::to_ascii_uppercase)),
        "tolower" => |call| int(change_case(call.signed(0)?, u8::to_ascii_lowercase)),
        "__ctype_b_loc" => |call| character_table(call, "classes", 16, classes),
        "__ctype_toupper_loc" => {
            |call| character_table(call, "upper", 32, |code| change_case(code, u8::to_ascii_uppercase))
        }
        "__ctype_tolower_loc" => {
            |call| character_table(call, "lower", 32, |code| change_case(code, u8::to_ascii_lowercase))
        }
        _ => return class_test(name),
    })
}

/// Absent for a size that no machine has. One that is only past irpad's limit stops the run.
pub fn allocate(call: &mut Call, size: u64, align: u64, state: u8) -> Result<Option<Pointer>> {
    if is_refused(call, size) {
        return Ok(None);
    }
    call.world.allocate(Object::Heap, size, align, state).map(Some)
}

fn is_refused(call: &mut Call, size: u64) -> bool {
    // Even a size that no machine has may succeed, once a pass has removed the allocation.
    let choices = &mut call.world.choices;
    choices.allocation_fails() || size >> 47 != 0 && !choices.leave_open()
}

fn allocate_zeroed(call: &mut Call, size: u64) -> Result<Pointer> {
    call.world.memory.allocate(Object::Heap, size, 16, state::DEFINED)
}

/// The object that the first argument gives back, with its size. Absent for null.
fn heap_object(call: &Call) -> Result<Option<(Pointer, u64)>> {
    let given = call.world.memory.resolve(call.pointer(0)?);
    match (given.object, call.world.memory.object(given)) {
        _ if given.is_null() => Ok(None),
        (Object::Heap, Some(object)) if given.offset == 0 => Ok(Some((given, object.extent()))),
        (Object::Heap, None) => undefined("this memory was already freed"),
        _ => undefined("the pointer to free is not one that malloc returned"),
    }
}

fn reallocate(call: &mut Call) -> Result<Datum> {
    let (old, size) = (heap_object(call)?, call.size(1)?);
    match old {
        None => pointer(allocate(call, size, 16, state::UNDEF)?),
        Some((old, _)) if size == 0 => {
            call.world.memory.release(old);
            pointer(None)
        }
        Some(_) if is_refused(call, size) => pointer(None),
        Some((old, old_size)) => {
            call.world.burn_bytes(size.saturating_sub(old_size))?;
            pointer(call.world.memory.reallocate(old, size, 16)?)
        }
    }
}

/// Reads the first argument with `take`, and tells the second, if there is one, where that stopped.
fn convert<T>(call: &mut Call, take: impl Fn(&mut &[u8]) -> Option<T>) -> Result<Option<T>> {
    let text = call.front(call.pointer(0)?, |_, mut text| {
        take_while(&mut text, is_space);
        take(&mut text);
        text.len() > LOOKAHEAD
    })?;
    let mut rest = &text[..];
    let value = take(&mut rest);
    if call.args.len() > 1 && !call.pointer(1)?.is_null() {
        let end = Datum::Pointer(call.pointer(0)?.plus((text.len() - rest.len()) as u64));
        call.store(call.pointer(1)?, call.pointer_type(), &end)?;
    }
    Ok(value)
}

fn to_integer(call: &mut Call, signed: bool) -> Result<Datum> {
    let (base, bits) = (call.signed(2)? as u32, call.result.scalar()?.bits().min(64));
    let value = convert(call, |text| take_integer(text, base))?.unwrap_or(0);
    let most = (1i128 << (bits - u32::from(signed))) - 1;
    int(if signed {
        value.clamp(-most - 1, most)
    } else if value.abs() > most {
        most
    } else {
        value
    } as i64)
}

fn to_float(call: &mut Call) -> Result<Datum> {
    let kind = if let Scalar::Float(kind) = call.result.scalar()? { kind } else { FloatKind::Double };
    Ok(Datum::Float(convert(call, |text| take_float(text, kind))?.unwrap_or(Float::zero(kind))))
}

/// The last 31 numbers of an additive generator, which gives the sequence that programs see on Linux.
fn seeded(seed: u32) -> Vec<u32> {
    let step = |&last: &u32| Some((i64::from(last as i32) * 16807).rem_euclid(i32::MAX.into()) as u32);
    let mut history: Vec<_> = std::iter::successors(Some(seed.max(1)), step).take(31).collect();
    history.rotate_left(3);
    (0..310).for_each(|_| _ = next_random(&mut history));
    history
}

fn next_random(history: &mut [u32]) -> u32 {
    history[0] = history[0].wrapping_add(history[28]);
    history.rotate_left(1);
    history[30]
}

fn change_case(code: i64, change: fn(&u8) -> u8) -> i64 {
    u8::try_from(code).map_or(code, |byte| change(&byte).into())
}

macro_rules! character_classes {
    ($($name:literal $bit:literal $test:expr,)*) => {
        /// The bits that `<ctype.h>`'s macros test.
        fn classes(code: i64) -> i64 {
            u8::try_from(code).map_or(0, |byte| 0 $(| if $test(&byte) { $bit } else { 0 })*)
        }

        fn class_test(name: &str) -> Option<Handler> {
            match name {
                $($name => Some(|call| int(classes(call.signed(0)?) & $bit)),)*
                _ => None,
            }
        }
    };
}

character_classes! {
    "isblank" 0x1 |byte| b" \t".contains(byte),
    "iscntrl" 0x2 u8::is_ascii_control,
    "ispunct" 0x4 u8::is_ascii_punctuation,
    "isalnum" 0x8 u8::is_ascii_alphanumeric,
    "isupper" 0x100 u8::is_ascii_uppercase,
    "islower" 0x200 u8::is_ascii_lowercase,
    "isalpha" 0x400 u8::is_ascii_alphabetic,
    "isdigit" 0x800 u8::is_ascii_digit,
    "isxdigit" 0x1000 u8::is_ascii_hexdigit,
    "isspace" 0x2000 is_space,
    "isprint" 0x4000 |byte| (b' '..=b'~').contains(byte),
    "isgraph" 0x8000 u8::is_ascii_graphic,
}

/// An object of the library's own, made on its first use.
fn table(
    call: &mut Call,
    name: &'static str,
    make: impl FnOnce(&mut Call) -> Result<Pointer>,
) -> Result<Pointer> {
    if let Some(&(_, known)) = call.world.library.tables.iter().find(|table| table.0 == name) {
        return Ok(known);
    }
    let made = make(call)?;
    call.world.library.tables.push((name, made));
    Ok(made)
}

/// A pointer to a pointer to entry 0 of a table that has entries from -128 to 255.
fn character_table(call: &mut Call, name: &'static str, bits: u32, entry: fn(i64) -> i64) -> Result<Datum> {
    let size = Scalar::Int(bits).size();
    pointer(table(call, name, |call| {
        let (holder, entries) = (allocate_zeroed(call, 8)?, allocate_zeroed(call, 384 * size)?);
        for (index, code) in (0..).zip(-128..256) {
            call.store(entries.plus(index * size), Scalar::Int(bits), &Datum::int(bits, entry(code) as u64))?;
        }
        call.store(holder, call.pointer_type(), &Datum::Pointer(entries.plus(128 * size))).and(Ok(holder))
    })?)
}
