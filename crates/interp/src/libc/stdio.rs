//! `<stdio.h>`, on the three standard streams.

use super::{Call, Handler, Library, int, pointer, printf, scanf};
use crate::stop::{Result, past_limit, undefined};
use crate::{Datum, Object, Pointer, limits};

/// A `FILE *` is one of these addresses.
const STDIN: u64 = 1;
const STDOUT: u64 = 2;
const STDERR: u64 = 3;

/// The value of the variable of this name, if it is a standard stream.
pub fn stream_named(name: &[u8]) -> Option<Datum> {
    let address = match name {
        b"stdin" | b"__stdinp" => STDIN,
        b"stdout" | b"__stdoutp" => STDOUT,
        b"stderr" | b"__stderrp" => STDERR,
        _ => return None,
    };
    Some(Datum::Pointer(Pointer::new(Object::None, address as i64)))
}

pub fn handler(name: &str) -> Option<Handler> {
    Some(match name {
        "printf" => |call| print(call, STDOUT, 0, false),
        "vprintf" => |call| print(call, STDOUT, 0, true),
        "fprintf" => |call| print(call, stream(call, 0)?, 1, false),
        "vfprintf" => |call| print(call, stream(call, 0)?, 1, true),
        "sprintf" => |call| print_into(call, u64::MAX, 1, false),
        "vsprintf" => |call| print_into(call, u64::MAX, 1, true),
        "snprintf" => |call| print_into(call, call.size(1)?, 2, false),
        "vsnprintf" => |call| print_into(call, call.size(1)?, 2, true),
        "puts" => |call| {
            call.string(0)
                .and_then(|text| write(call, STDOUT, &[&text[..], b"\n"].concat()))
                .map(|count| call.loosely(count))
        },
        "fputs" => |call| call.string(0).and_then(|text| write(call, stream(call, 1)?, &text)).and(int(1)),
        "putchar" => |call| put_byte(call, STDOUT),
        "putc" | "fputc" => |call| put_byte(call, stream(call, 1)?),
        "fwrite" => |call| {
            let (start, size) = (call.pointer(0)?, call.size(1)?.saturating_mul(call.size(2)?));
            let bytes = call.world.memory.read(start, size)?.to_vec();
            write(call, stream(call, 3)?, &bytes).and(int(if size == 0 { 0 } else { call.size(2)? }))
        },
        "fflush" | "setvbuf" | "setbuf" => |_| int(0),
        "scanf" => |call| read(call, STDIN, |call, input| int(scanf::scan(call, input, 0)?)),
        "fscanf" => |call| read(call, stream(call, 0)?, |call, input| int(scanf::scan(call, input, 1)?)),
        "sscanf" => |call| int(scanf::scan_string(call)?),
        "getchar" => |call| read(call, STDIN, get_byte),
        "getc" | "fgetc" => |call| read(call, stream(call, 0)?, get_byte),
        "fgets" => |call| read(call, stream(call, 2)?, get_line),
        _ => return None,
    })
}

pub fn check_room(bytes: usize) -> Result<()> {
    if bytes as u64 > limits::MEMORY_BYTES {
        past_limit(limits::MEMORY_BYTES >> 20, "MiB of output")
    } else {
        Ok(())
    }
}

fn stream(call: &Call, index: usize) -> Result<u64> {
    call.pointer(index).map(Pointer::address)
}

/// Gives the number of bytes.
fn write(call: &mut Call, stream: u64, bytes: &[u8]) -> Result<Datum> {
    call.world.burn_bytes(bytes.len() as u64)?;
    let Library { stdout, stderr, .. } = &mut call.world.library;
    check_room(stdout.len() + stderr.len() + bytes.len())?;
    match stream {
        STDOUT => stdout.extend(bytes),
        STDERR => stderr.extend(bytes),
        _ => return undefined("the stream is neither stdout nor stderr"),
    }
    int(bytes.len())
}

fn put_byte(call: &mut Call, stream: u64) -> Result<Datum> {
    let byte = call.signed(0)? as u8;
    write(call, stream, &[byte]).and(int(byte))
}

fn print(call: &mut Call, stream: u64, format: usize, listed: bool) -> Result<Datum> {
    let text = printf::format(call, format, listed)?;
    write(call, stream, &text)
}

fn print_into(call: &mut Call, room: u64, format: usize, listed: bool) -> Result<Datum> {
    let text = printf::format(call, format, listed)?;
    if room != 0 {
        call.write_string(call.pointer(0)?, &text[..(text.len() as u64).min(room - 1) as usize])?;
    }
    int(text.len())
}

/// Lets `take` read from the front of what is left of standard input.
fn read(call: &mut Call, stream: u64, take: fn(&mut Call, &mut &[u8]) -> Result<Datum>) -> Result<Datum> {
    if stream != STDIN {
        return undefined("the stream is not stdin");
    }
    let library = &mut call.world.library;
    let whole = library.read_stdin.take().map_or_else(|| std::mem::take(&mut library.stdin), |read| read());
    let mut rest = &whole[library.consumed..];
    let result = take(call, &mut rest);
    call.world.library.consumed = whole.len() - rest.len();
    call.world.library.stdin = whole;
    result
}

fn get_byte(_: &mut Call, input: &mut &[u8]) -> Result<Datum> {
    int(input.split_off_first().map_or(-1, |&byte| i64::from(byte)))
}

fn get_line(call: &mut Call, input: &mut &[u8]) -> Result<Datum> {
    let Some(room) = usize::try_from(call.signed(1)? - 1).ok().filter(|_| !input.is_empty()) else {
        return pointer(None);
    };
    let window = &input[..input.len().min(room)];
    let line = window.split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default();
    *input = &input[line.len()..];
    call.write_string(call.pointer(0)?, line)?;
    pointer(call.pointer(0)?)
}
