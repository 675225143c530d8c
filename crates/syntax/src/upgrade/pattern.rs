//! Patterns for names, as in a shell: `*` is any text and `{a,b}` is one of a list.

/// What each `*` and `{…}` stood for, if one of the space-separated patterns is the whole of `name`.
pub fn captures<'a>(patterns: &str, name: &'a str) -> Option<Vec<&'a str>> {
    let mut found = Vec::new();
    patterns.split_ascii_whitespace().any(|pattern| matches(pattern, name, &mut found)).then_some(found)
}

fn matches<'a>(pattern: &str, name: &'a str, found: &mut Vec<&'a str>) -> bool {
    let (literal, pattern) = pattern.split_at(pattern.find(['*', '{']).unwrap_or(pattern.len()));
    let Some(name) = name.strip_prefix(literal) else { return false };
    let mut capture = |len, pattern| {
        let Some((text, name)) = name.split_at_checked(len) else { return false };
        found.push(text);
        matches(pattern, name, found) || found.pop().is_none()
    };
    if let Some(pattern) = pattern.strip_prefix('*') {
        return (0..=name.len()).rev().any(|len| capture(len, pattern));
    }
    match pattern.strip_prefix('{').and_then(|rest| rest.split_once('}')) {
        Some((list, pattern)) => {
            list.split(',').any(|word| name.starts_with(word) && capture(word.len(), pattern))
        }
        None => name.is_empty(),
    }
}

/// Every name that `template` spells, with `$0`, `$1`, … standing for `words`.
pub fn expand(template: &str, words: &[String]) -> Vec<String> {
    let Some((before, rest)) = template.split_once(['$', '{']) else { return vec![template.to_owned()] };
    let (choices, rest) = match rest.split_once('}').filter(|_| template[before.len()..].starts_with('{')) {
        Some((list, rest)) => (list.split(',').collect(), rest),
        None => (vec![&*words[usize::from(rest.as_bytes()[0] - b'0')]], &rest[1..]),
    };
    let endings = expand(rest, words);
    choices
        .iter()
        .flat_map(|choice| endings.iter().map(move |end| format!("{before}{choice}{end}")))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_choice_is_undone_if_the_rest_fails() {
        assert_eq!(captures("x {sse,sse2}.p*.b", "sse2.pmax.u.b"), Some(vec!["sse2", "max.u"]));
        assert_eq!(captures("{sse,sse2}.p*.b", "sse2.pmax.w"), None);
    }

    #[test]
    fn a_template_spells_every_choice() {
        assert_eq!(expand("{a,b}.$0{,.1}", &["x".into()]), ["a.x", "a.x.1", "b.x", "b.x.1"]);
    }
}
