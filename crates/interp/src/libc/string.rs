//! `<string.h>`.

use memchr::{memchr, memmem, memrchr};

use super::stdlib::allocate;
use super::{Call, FIRST_PIECE, Handler, int, pointer};
use crate::memory::state;
use crate::stop::Result;
use crate::{Datum, Pointer};

pub fn handler(name: &str) -> Option<Handler> {
    Some(match name {
        "memcpy" => |call| copy(call, false),
        "memmove" => |call| copy(call, true),
        "memset" => |call| {
            let byte = Datum::int(8, call.size(1)?);
            call.world.fill(call.pointer(0)?, &byte, call.size(2)?).and(pointer(call.pointer(0)?))
        },
        "memcmp" | "bcmp" => |call| {
            let size = call.size(2)?;
            for start in [call.pointer(0)?, call.pointer(1)?] {
                call.world.memory.check_readable(start, size)?;
            }
            compare(call, size, |call, start, length| {
                call.world.burn_bytes(length)?;
                Ok(call.world.memory.read(start, length)?.to_vec())
            })
        },
        "memchr" => |call| {
            let (start, size) = (call.pointer(0)?, call.size(2)?);
            let before = call.bytes_until(start, call.signed(1)? as u8, size)?.len() as u64;
            pointer((before < size).then(|| start.plus(before)))
        },
        "strlen" => |call| int(call.string(0)?.len()),
        "strnlen" => |call| int(prefix(call, 0, 1)?.len()),
        "strcmp" | "strcoll" => |call| compare(call, u64::MAX, text),
        "strncmp" => |call| compare(call, call.size(2)?, text),
        "strcasecmp" => |call| {
            compare(call, u64::MAX, |call, start, most| Ok(text(call, start, most)?.to_ascii_lowercase()))
        },
        "strcpy" => |call| call.string(1).and_then(|text| put(call, 0, &text)),
        "stpcpy" => {
            |call| call.string(1).and_then(|text| put(call, 0, &text).and(at(call, Some(text.len()))))
        }
        "strncpy" => |call| {
            let (text, start) = (prefix(call, 1, 2)?, call.pointer(0)?);
            call.world.fill(start, &Datum::int(8, 0), call.size(2)?)?;
            call.world.memory.write(start, &text).and(pointer(start))
        },
        "strcat" => |call| call.string(1).and_then(|text| append(call, &text)),
        "strncat" => |call| prefix(call, 1, 2).and_then(|text| append(call, &text)),
        "strdup" => |call| call.string(0).and_then(|text| duplicate(call, &text)),
        "strndup" => |call| prefix(call, 0, 1).and_then(|text| duplicate(call, &text)),
        "strchr" => |call| {
            let wanted = call.signed(1)? as u8;
            let text = call.front(call.pointer(0)?, |_, text| text.contains(&wanted))?;
            at(call, memchr(wanted, &[text, vec![0]].concat()))
        },
        "strrchr" => |call| {
            let text = [call.string(0)?, vec![0]].concat();
            at(call, memrchr(call.signed(1)? as u8, &text))
        },
        "strstr" => |call| {
            let word = call.string(1)?;
            let text = call.front(call.pointer(0)?, |_, text| memmem::find(text, &word).is_some())?;
            at(call, memmem::find(&text, &word))
        },
        "strspn" => |call| int(span(call, call.pointer(0)?, true)?.0),
        "strcspn" => |call| int(span(call, call.pointer(0)?, false)?.0),
        "strpbrk" => |call| {
            let (length, is_whole) = span(call, call.pointer(0)?, false)?;
            at(call, (!is_whole).then_some(length))
        },
        "strtok" => next_token,
        _ => return None,
    })
}

fn copy(call: &mut Call, may_overlap: bool) -> Result<Datum> {
    call.world.copy(call.pointer(0)?, call.pointer(1)?, call.size(2)?, may_overlap)?;
    pointer(call.pointer(0)?)
}

/// The string in one argument, up to the length in another.
fn prefix(call: &mut Call, string: usize, length: usize) -> Result<Vec<u8>> {
    text(call, call.pointer(string)?, call.size(length)?)
}

/// A pointer this far into the first argument, or null.
fn at(call: &Call, offset: Option<usize>) -> Result<Datum> {
    let start = call.pointer(0)?;
    pointer(offset.map(|offset| start.plus(offset as u64)))
}

fn put(call: &mut Call, offset: usize, text: &[u8]) -> Result<Datum> {
    call.write_string(call.pointer(0)?.plus(offset as u64), text)?;
    at(call, Some(0))
}

fn append(call: &mut Call, text: &[u8]) -> Result<Datum> {
    let end = call.string(0)?.len();
    put(call, end, text)
}

fn duplicate(call: &mut Call, text: &[u8]) -> Result<Datum> {
    let copy = allocate(call, text.len() as u64 + 1, 16, state::UNDEF)?;
    copy.map_or(Ok(()), |copy| call.write_string(copy, text)).and(pointer(copy))
}

fn text(call: &mut Call, start: Pointer, most: u64) -> Result<Vec<u8>> {
    call.bytes_until(start, 0, most)
}

/// Compares up to `most` bytes of the first two arguments. `read` gives fewer than it is asked for at a string's end.
fn compare(
    call: &mut Call,
    most: u64,
    read: fn(&mut Call, Pointer, u64) -> Result<Vec<u8>>,
) -> Result<Datum> {
    let mut length = FIRST_PIECE.min(most);
    loop {
        let (a, b) = (read(call, call.pointer(0)?, length)?, read(call, call.pointer(1)?, length)?);
        let same = a.iter().zip(&b).take_while(|(a, b)| a == b).count();
        if (same as u64) < length || length == most {
            let first_other = |text: &[u8]| text.get(same).map_or(0, |&byte| i64::from(byte));
            return int(first_other(&a) - first_other(&b)).map(|result| call.loosely(result));
        }
        length = most.min(2 * length);
    }
}

/// How many leading bytes are in the second argument, or with `inside` false, are not; and whether that is all.
fn span(call: &mut Call, start: Pointer, inside: bool) -> Result<(usize, bool)> {
    let set = call.string(1)?;
    let end = |text: &[u8]| text.iter().position(|byte| set.contains(byte) != inside);
    let text = call.front(start, |_, text| end(text).is_some())?;
    Ok(end(&text).map_or((text.len(), true), |length| (length, false)))
}

fn next_token(call: &mut Call) -> Result<Datum> {
    let saved = call.world.library.next_token.take();
    let Some(start) = Some(call.pointer(0)?).filter(|given| !given.is_null()).or(saved) else {
        return pointer(None);
    };
    let token = start.plus(span(call, start, true)?.0 as u64);
    let (length, is_last) = span(call, token, false)?;
    if !is_last {
        call.write_string(token.plus(length as u64), b"")?;
        call.world.library.next_token = Some(token.plus(length as u64 + 1));
    }
    pointer((length > 0).then_some(token))
}
