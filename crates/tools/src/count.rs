//! `count N`: succeeds when standard input has exactly N lines.

use crate::{Host, Output, Record};

pub fn count(args: &[String], host: &mut dyn Host) -> Output<Record> {
    let expected = match args {
        [number] => number.parse::<usize>().ok(),
        _ => None,
    };
    let Some(expected) = expected else {
        return Output::failure(2, "usage: count <expected line count>").in_own_words("count", host);
    };
    match host.stdin().map(|input| input.iter().filter(|&&byte| byte == b'\n').count()) {
        Ok(lines) if lines == expected => Output::default(),
        Ok(lines) => Output::failure(1, format_args!("Expected {expected} lines, got {lines}.")),
        Err(error) => Output::failure(3, format_args!("count: error reading stdin: {error}")),
    }
}
