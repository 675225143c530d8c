//! `echo`, which is lit's own when it stands alone, and the system's in a pipeline.

use super::host::ToolHost;
use super::utilities::Stop;

pub fn echo(args: &[String], host: &mut ToolHost) -> Result<Vec<u8>, Stop> {
    let is_lits = host.invocation.runs_in_shell();
    let is_flag = |arg: &&String| match arg.strip_prefix('-') {
        Some("e" | "n") => true,
        Some(letters) => !is_lits && !letters.is_empty() && letters.chars().all(|c| "neE".contains(c)),
        None => false,
    };
    let (flags, words) = args.split_at(args.iter().take_while(is_flag).count());
    let (flags, mut text) = (flags.concat(), words.join(" "));
    let lacking = if is_lits { Stop::NeedsLit } else { Stop::Lacking };
    if flags.contains('E') || !is_lits && matches!(args, [only] if only == "--help" || only == "--version") {
        return Err(lacking("this flag".into()));
    } else if flags.contains('e') {
        text = unescape(&text, is_lits).ok_or_else(|| lacking("this escape".into()))?;
    }
    text.extend((!flags.contains('n')).then_some('\n'));
    Ok(text.into_bytes())
}

/// The escapes on which Python and the system agree, and for lit the rest of Python's common ones.
fn unescape(mut text: &str, is_lits: bool) -> Option<String> {
    let mut result = String::new();
    // lit reads each byte of another character as a character.
    if is_lits && !text.is_ascii() {
        return None;
    }
    while let Some((before, after)) = text.split_once('\\') {
        result += before;
        let code = |digits: &str, radix| char::from_u32(u32::from_str_radix(digits, radix).ok()?);
        let octal_digits = after.bytes().take(3).take_while(|byte| (b'0'..=b'7').contains(byte)).count();
        let (character, length) = match after.chars().next()? {
            '\\' => ('\\', 1),
            'n' => ('\n', 1),
            'r' => ('\r', 1),
            't' => ('\t', 1),
            _ if !is_lits => return None,
            quote @ ('"' | '\'') => (quote, 1),
            'x' => (code(after.get(1..3)?, 16)?, 3),
            '0'..='7' => (code(&after[..octal_digits], 8)?, octal_digits),
            'a' | 'b' | 'f' | 'v' | 'u' | 'U' | 'N' => return None,
            _ => ('\\', 0),
        };
        result.push(character);
        text = &after[length..];
    }
    Some(result + text)
}
