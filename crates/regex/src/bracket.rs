//! Bracket expressions, such as `[^a-z[:digit:]]`.

use crate::byte_set::ByteSet;
use crate::parse::eat;
use crate::{Case, Error};

/// Reads from just after the `[` to just after the `]`.
pub fn parse(rest: &mut &[u8], case: Case) -> Result<ByteSet, Error> {
    let is_negated = eat(rest, "^");
    let mut set = ByteSet::default();
    if matches!(rest, [b']' | b'-', ..]) {
        set.extend(rest.split_off_first().copied());
    }
    while !eat(rest, "]") {
        if eat(rest, "-]") {
            set.insert(b'-');
            break;
        }
        term(rest, &mut set)?;
    }
    if case == Case::Ignore {
        set = set.with_both_cases();
    }
    Ok(if is_negated { set.negated() } else { set })
}

fn term(rest: &mut &[u8], set: &mut ByteSet) -> Result<(), Error> {
    if rest.starts_with(b"-") {
        return Err(Error::Range);
    } else if eat(rest, "[:") {
        let is_member = class(rest)?;
        set.extend((0..128).filter(is_member));
    } else if eat(rest, "[=") {
        if matches!(rest, [b'-' | b']', ..]) {
            return Err(Error::CollatingElement);
        }
        set.insert(collating_element(rest, b"=]")?);
    } else {
        let first = symbol(rest)?;
        let is_range = matches!(rest, [b'-', next, ..] if *next != b']') && eat(rest, "-");
        let last = if is_range { symbol(rest)? } else { first };
        // LLVM orders bytes as signed `char`s.
        let range = first.cast_signed()..=last.cast_signed();
        if range.is_empty() {
            return Err(Error::Range);
        }
        set.extend(range.map(i8::cast_unsigned));
    }
    Ok(())
}

fn symbol(rest: &mut &[u8]) -> Result<u8, Error> {
    if eat(rest, "[.") {
        return collating_element(rest, b".]");
    }
    rest.split_off_first().copied().ok_or(Error::Brackets)
}

fn class(rest: &mut &[u8]) -> Result<fn(&u8) -> bool, Error> {
    if rest.is_empty() {
        return Err(Error::Brackets);
    }
    let name;
    (name, *rest) = rest.split_at(rest.iter().take_while(|byte| byte.is_ascii_alphabetic()).count());
    let is_member: fn(&u8) -> bool = match name {
        b"alnum" => u8::is_ascii_alphanumeric,
        b"alpha" => u8::is_ascii_alphabetic,
        b"blank" => |byte| matches!(byte, b' ' | b'\t'),
        b"cntrl" => |byte| byte.is_ascii_control() && *byte != 0,
        b"digit" => u8::is_ascii_digit,
        b"graph" => u8::is_ascii_graphic,
        b"lower" => u8::is_ascii_lowercase,
        b"print" => |byte| matches!(byte, b' '..=b'~'),
        b"punct" => u8::is_ascii_punctuation,
        b"space" => |byte| matches!(byte, b' ' | b'\t'..=b'\r'),
        b"upper" => u8::is_ascii_uppercase,
        b"xdigit" => u8::is_ascii_hexdigit,
        _ => return Err(Error::Class),
    };
    match rest.is_empty() {
        true => Err(Error::Brackets),
        false => eat(rest, ":]").then_some(is_member).ok_or(Error::Class),
    }
}

/// One byte or its name, up to and over `closer`.
fn collating_element(rest: &mut &[u8], closer: &[u8]) -> Result<u8, Error> {
    let length = memchr::memmem::find(rest, closer).ok_or(Error::Brackets)?;
    let name = &rest[..length];
    *rest = &rest[length + closer.len()..];
    if let [byte] = name {
        return Ok(*byte);
    }
    let is_named = |names: &str| names.split('/').any(|known| known.as_bytes() == name);
    let numbered = NAMES.iter().flat_map(|&(first, row)| row.split(' ').zip(first..));
    let mut found = numbered.filter(|(names, _)| is_named(names));
    found.next().map(|(_, byte)| byte).ok_or(Error::CollatingElement)
}

/// POSIX's names for runs of consecutive bytes. A slash separates the names of one byte.
const NAMES: &[(u8, &str)] = &[
    (0, "NUL SOH STX ETX EOT ENQ ACK BEL/alert BS/backspace HT/tab LF/newline VT/vertical-tab FF/form-feed"),
    (
        13,
        "CR/carriage-return SO SI DLE DC1 DC2 DC3 DC4 NAK SYN ETB CAN EM SUB ESC IS4/FS IS3/GS IS2/RS IS1/US",
    ),
    (b' ', "space exclamation-mark quotation-mark number-sign dollar-sign percent-sign ampersand apostrophe"),
    (
        b'(',
        "left-parenthesis right-parenthesis asterisk plus-sign comma hyphen/hyphen-minus period/full-stop",
    ),
    (b'/', "slash/solidus zero one two three four five six seven eight nine colon semicolon less-than-sign"),
    (b'=', "equals-sign greater-than-sign question-mark commercial-at"),
    (b'[', "left-square-bracket backslash/reverse-solidus right-square-bracket circumflex/circumflex-accent"),
    (b'_', "underscore/low-line grave-accent"),
    (b'{', "left-brace/left-curly-bracket vertical-line right-brace/right-curly-bracket tilde DEL"),
];
