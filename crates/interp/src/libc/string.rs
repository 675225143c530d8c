//! `<string.h>`.

use super::stdlib::allocate;
use super::{Call, Handler, int, pointer};
use crate::Datum;
use crate::memory::state;
use crate::stop::Result;

pub fn handler(name: &str) -> Option<Handler> {
    Some(match name {
        "memcpy" => |call| copy(call, false),
        "memmove" => |call| copy(call, true),
        "memset" => |call| {
            let byte = Datum::int(8, call.size(1)?);
            call.world.fill(call.pointer(0)?, &byte, call.size(2)?).and(pointer(call.pointer(0)?))
        },
        "memcmp" | "bcmp" => |call| {
            let (a, b, size) = (call.pointer(0)?, call.pointer(1)?, call.size(2)?);
            call.world.burn_bytes(size)?;
            let first = call.world.memory.read(a, size)?.to_vec();
            let second = call.world.memory.read(b, size)?.to_vec();
            difference([first, second], call)
        },
        "memchr" => |call| {
            let (start, size) = (call.pointer(0)?, call.size(2)?);
            let before = call.bytes_until(start, call.signed(1)? as u8, size)?.len() as u64;
            pointer((before < size).then(|| start.plus(before)))
        },
        "strlen" => |call| int(call.string(0)?.len()),
        "strnlen" => |call| int(prefix(call, 0, 1)?.len()),
        "strcmp" | "strcoll" => |call| difference([call.string(0)?, call.string(1)?], call),
        "strncmp" => |call| difference([prefix(call, 0, 2)?, prefix(call, 1, 2)?], call),
        "strcasecmp" => |call| {
            difference([call.string(0)?.to_ascii_lowercase(), call.string(1)?.to_ascii_lowercase()], call)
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
        "strchr" => |call| find_byte(call, false),
        "strrchr" => |call| find_byte(call, true),
        "strstr" => |call| {
            let (text, word) = (call.string(0)?, call.string(1)?);
            call.world.burn_bytes((text.len() as u64).saturating_mul(word.len() as u64))?;
            at(call, (0..=text.len()).find(|&start| text[start..].starts_with(&word)))
        },
        "strspn" => |call| int(span(&call.string(0)?, &call.string(1)?, true)),
        "strcspn" => |call| int(span(&call.string(0)?, &call.string(1)?, false)),
        "strpbrk" => |call| {
            let text = call.string(0)?;
            let found = span(&text, &call.string(1)?, false);
            at(call, (found < text.len()).then_some(found))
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
    call.bytes_until(call.pointer(string)?, 0, call.size(length)?)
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

fn difference([a, b]: [Vec<u8>; 2], call: &mut Call) -> Result<Datum> {
    let byte = |text: &[u8], at: usize| text.get(at).map_or(0, |&byte| i64::from(byte));
    let same = a.iter().zip(&b).take_while(|(a, b)| a == b).count();
    int(byte(&a, same) - byte(&b, same)).map(|result| call.loosely(result))
}

fn find_byte(call: &mut Call, last: bool) -> Result<Datum> {
    let (text, wanted) = ([call.string(0)?, vec![0]].concat(), call.signed(1)? as u8);
    let is_wanted = |&byte: &u8| byte == wanted;
    at(call, if last { text.iter().rposition(is_wanted) } else { text.iter().position(is_wanted) })
}

/// How many leading bytes are in `set`, or with `inside` false, are not.
fn span(text: &[u8], set: &[u8], inside: bool) -> usize {
    text.iter().take_while(|byte| set.contains(byte) == inside).count()
}

fn next_token(call: &mut Call) -> Result<Datum> {
    let saved = call.world.library.next_token.take();
    let Some(start) = Some(call.pointer(0)?).filter(|given| !given.is_null()).or(saved) else {
        return pointer(None);
    };
    let (text, separators) = (call.bytes_until(start, 0, u64::MAX)?, call.string(1)?);
    let first = span(&text, &separators, true);
    let end = first + span(&text[first..], &separators, false);
    if end < text.len() {
        call.write_string(start.plus(end as u64), b"")?;
        call.world.library.next_token = Some(start.plus(end as u64 + 1));
    }
    pointer((first < end).then(|| start.plus(first as u64)))
}
