//! The constraint string of inline assembly.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Output,
    Input,
    Clobber,
    Label,
}

#[derive(Clone, Copy, Debug)]
pub struct Constraint {
    pub role: Role,
    /// Whether the operand is the address of the value.
    pub indirect: bool,
}

/// Absent if the string is malformed.
pub fn constraints(text: &[u8]) -> Option<Vec<Constraint>> {
    let mut all = Vec::new();
    // For each output and alternative, the input that is tied to it.
    let mut ties = rustc_hash::FxHashMap::default();
    for item in text.split(|&byte| byte == b',').filter(|_| !text.is_empty()) {
        let (constraint, mut codes) = prefix(item)?;
        let mut alternative = 0;
        while let Some(&first) = codes.first() {
            let length = match first {
                b'{' => codes.iter().position(|&byte| byte == b'}')? + 1,
                b'^' => 3,
                b'@' => 2 + char::from(*codes.get(1)?).to_digit(10)? as usize,
                b'0'..=b'9' => {
                    let digits = codes.iter().take_while(|byte| byte.is_ascii_digit()).count();
                    let output: usize = str::from_utf8(&codes[..digits]).ok()?.parse().ok()?;
                    let is_output =
                        all.get(output).is_some_and(|tied: &Constraint| tied.role == Role::Output);
                    let is_free = *ties.entry((output, alternative)).or_insert(all.len()) == all.len();
                    (is_output && is_free && constraint.role == Role::Input).then_some(digits)?
                }
                _ => 1,
            };
            alternative += usize::from(first == b'|');
            codes = codes.get(length..)?;
        }
        all.push(constraint);
    }
    Some(all)
}

/// The marks before a constraint's codes, and those codes.
fn prefix(item: &[u8]) -> Option<(Constraint, &[u8])> {
    let (role, rest) = match item {
        [b'~', rest @ ..] => (Role::Clobber, Some(rest).filter(|rest| rest.starts_with(b"{"))?),
        [b'=', rest @ ..] => (Role::Output, rest),
        [b'!', rest @ ..] => (Role::Label, rest),
        _ => (Role::Input, item),
    };
    let (indirect, rest) = rest.strip_prefix(b"*").map_or((false, rest), |rest| (true, rest));
    let (modifiers, codes) = rest.split_at(rest.iter().position(|byte| !b"&%#*".contains(byte))?);
    let valid = match modifiers {
        b"" | b"%" => true,
        b"&" | b"&%" | b"%&" => role == Role::Output,
        _ => false,
    };
    valid.then_some((Constraint { role, indirect }, codes))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_input_may_only_be_tied_to_a_free_output() {
        let roles =
            |text: &str| Some(constraints(text.as_bytes())?.iter().map(|c| c.role).collect::<Vec<_>>());
        assert_eq!(roles("=&r,0,~{memory}"), Some(vec![Role::Output, Role::Input, Role::Clobber]));
        assert_eq!(["=r,0,0", "r,0", "r,", "&r", "~r", "{ax"].map(roles), [const { None }; 6]);
    }
}
