//! lit's `diff`, as far as its status goes. It prints no patch, but names the first difference in the log.

use irpad_tools::{Host, stand_in};

use super::host::ToolHost;
use super::invocation::{STDERR, STDOUT};
use super::utilities::{Stop, at, flags_and_paths};

const STRIP_CR: &str = "--strip-trailing-cr";

pub fn diff(args: &[String], host: &mut ToolHost) -> Result<Vec<u8>, Stop> {
    let (flags, paths) = flags_and_paths(args);
    let letters: String = flags.iter().filter(|&&flag| flag != STRIP_CR).map(|flag| &flag[1..]).collect();
    match letters.chars().find(|&letter| !"wbu".contains(letter)) {
        Some(letter @ ('I' | 'U' | 'r')) => return Err(Stop::Lacking(format!("flag '-{letter}'"))),
        Some(_) => return Err(Stop::Failed(format!("in lit, it does not take '{}'", flags.join(" ")))),
        None => {}
    }
    let [one, other] = paths[..] else { return Err(Stop::Failed("expected two files".into())) };
    let (old, new) = (host.input(one).map_err(at(one))?, host.input(other).map_err(at(other))?);
    if old == new {
        return Ok(Vec::new());
    } else if stand_in::to_text(&old).or(stand_in::to_text(&new)).is_some() {
        // A stand-in holds the name of its file, and bitcode does not.
        return Err(Stop::Lacking("bitcode as the input".into()));
    }
    let is_text = str::from_utf8(&old).is_ok() && str::from_utf8(&new).is_ok();
    let compared = |line: &[u8]| {
        let words = line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
        match line.strip_suffix(b"\r\n") {
            _ if !is_text => line.to_vec(),
            _ if letters.contains('w') => words.collect::<Vec<_>>().concat(),
            _ if letters.contains('b') => words.collect::<Vec<_>>().join(&b' '),
            Some(line) if flags.contains(&STRIP_CR) => [line, b"\n"].concat(),
            _ => line.to_vec(),
        }
    };
    let [old, new] = [&old, &new].map(|text| text.split_inclusive(|&byte| byte == b'\n').collect::<Vec<_>>());
    let same = old.iter().zip(&new).take_while(|(old, new)| compared(old) == compared(new)).count();
    let invocation = host.invocation;
    if same == old.len().max(new.len()) {
        return Ok(Vec::new());
    } else if invocation.may_fail && invocation.is_read(STDOUT) {
        // Without `-u`, the system's patch has another form than lit's.
        let stop = if letters == "u" { Stop::Lacking } else { Stop::NeedsLit };
        return Err(stop("the output".into()));
    } else if invocation.is_read(STDERR) {
        return Err(Stop::Failed(String::new()));
    }
    let [old, new] =
        [old, new].map(|lines| String::from_utf8_lossy(lines.get(same).unwrap_or(&&[][..]).trim_ascii_end()));
    Err(Stop::Failed(format!("{one} and {other} differ, first at line {}:\n< {old}\n> {new}", same + 1)))
}
