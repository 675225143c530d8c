//! `%s`, `%t` and their kin, and paths as text.

/// What only the lit configuration of an LLVM build can define. Some would otherwise be read as `%s` or `%t`.
const FROM_THE_BUILD: [&str; 14] = [
    "%shlibext",
    "%pluginext",
    "%exeext",
    "%llvmshlibdir",
    "%llvm_src_root",
    "%llvm_obj_root",
    "%loadbye",
    "%loadnewpmbye",
    "%triple",
    "%target_triple",
    "%target_itanium_abi_triple",
    "%itanium_abi_triple",
    "%ms_abi_triple",
    "%errc_",
];

/// Where a test runs. Both paths are absolute, with `/` between folders.
#[derive(Clone, Debug)]
pub struct Paths {
    pub test: String,
    /// An empty folder, which holds `%t` and is where commands start.
    pub scratch: String,
}

impl Paths {
    fn value(&self, name: char) -> Option<String> {
        let (folder, file) = self.test.rsplit_once('/').unwrap_or((".", &self.test));
        match name {
            's' => Some(self.test.clone()),
            'S' | 'p' => Some(folder.into()),
            't' => Some(format!("{}/{file}.tmp", self.scratch)),
            'T' => Some(self.scratch.clone()),
            _ => None,
        }
    }

    /// The value of the substitution that follows a `%`, and what is left after it.
    fn substitution<'a>(&self, text: &'a str) -> Option<(String, &'a str)> {
        let file_name = |name| Some(self.value(name)?.rsplit('/').next()?.to_owned());
        let stem = || Some(file_name('t')?.strip_suffix(".tmp")?.to_owned());
        if let Some(rest) = text.strip_prefix("basename_t") {
            return Some((stem()?, rest));
        }
        if let Some(rest) = text.strip_prefix("/et") {
            return Some((self.value('t')?, rest));
        } else if let Some(mut chars) = text.strip_prefix(':').map(str::chars) {
            return Some((self.value(chars.next()?)?.trim_start_matches('/').into(), chars.as_str()));
        }
        let Some((name, rest)) = text.strip_prefix('{').and_then(|text| text.split_once('}')) else {
            let mut chars = text.strip_prefix('/').unwrap_or(text).chars();
            return Some((self.value(chars.next()?)?, chars.as_str()));
        };
        let value = match name.trim_start_matches('/') {
            "pathsep" => ":".into(),
            "fs-sep" | "fs-src-root" | "fs-tmp-root" => "/".into(),
            "s:basename" => file_name('s')?,
            "t:stem" => stem()?,
            name => match name.split_once(':')? {
                (letter, "real") => self.value(letter.parse().ok()?)?,
                (letter, "regex_replacement") => {
                    self.value(letter.parse().ok()?)?.replace('@', r"\@").replace('&', r"\&")
                }
                _ => return None,
            },
        };
        Some((value, rest))
    }

    /// An error is the name of a substitution that irpad does not know.
    pub fn substitute(&self, word: &str) -> Result<String, String> {
        let (mut result, mut rest) = (String::new(), word);
        while let Some(at) = rest.find('%') {
            result += &rest[..at];
            if let Some(name) = FROM_THE_BUILD.iter().find(|name| rest[at..].starts_with(**name)) {
                return Err((*name).into());
            }
            rest = &rest[at + 1..];
            if let Some((value, after)) = self.substitution(rest) {
                result += &value;
                rest = after;
            } else if let Some(end) = braced_name(rest) {
                return Err(format!("%{}", &rest[..end]));
            } else {
                result.push('%');
                rest = rest.strip_prefix('%').unwrap_or(rest);
            }
        }
        Ok(result + rest)
    }

    /// A path as a `RUN:` line would write it.
    pub(crate) fn abbreviate(&self, path: &str) -> String {
        let shorten = |name| Some(format!("%{name}{}", path.strip_prefix(&self.value(name)?)?));
        "tTsS".chars().find_map(shorten).unwrap_or_else(|| path.into())
    }

    /// Whether a path, as a line has it, is one of `%S/…` other than the test.
    pub(crate) fn is_beside_test(&self, path: &str) -> bool {
        let is_near = self.value('S').is_some_and(|folder| is_within(path, &folder));
        is_near && path != self.test && !self.is_scratch(path)
    }

    pub(crate) fn is_scratch(&self, path: &str) -> bool {
        is_within(path, &self.scratch)
    }
}

/// The length of a leading `{name}`. A pattern's `{{` is none.
fn braced_name(text: &str) -> Option<usize> {
    text.strip_prefix('{').filter(|name| name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_'))?;
    Some(text.find('}')? + 1)
}

pub fn is_within(path: &str, folder: &str) -> bool {
    path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// `path` as seen from `folder`, without `.` and `..`.
pub fn resolve(folder: &str, path: &str) -> String {
    let is_absolute = path.starts_with('/') || std::path::Path::new(path).is_absolute();
    let whole = if is_absolute { path.into() } else { format!("{folder}/{path}") };
    let mut parts = Vec::new();
    for part in whole.split('/') {
        match part {
            "" | "." if !parts.is_empty() => {}
            ".." => parts.truncate((parts.len().max(2)) - 1),
            _ => parts.push(part),
        }
    }
    if parts == [""] { "/".into() } else { parts.join("/") }
}

/// Whether a file's name fits a pattern with `*`, `?` and `[…]`.
pub fn fits(mut pattern: &str, name: &str) -> bool {
    let name: Vec<char> = name.chars().collect();
    // Which prefixes of the name the pattern so far can match.
    let mut reached: Vec<bool> = (0..=name.len()).map(|length| length == 0).collect();
    while let Some(wanted) = pattern.chars().next() {
        pattern = &pattern[wanted.len_utf8()..];
        if wanted == '*' {
            (1..=name.len()).for_each(|at| reached[at] |= reached[at - 1]);
            continue;
        }
        let class = pattern.split_once(']').filter(|(members, _)| wanted == '[' && !members.is_empty());
        let takes = |c: char| class.map_or([c, '?'].contains(&wanted), |(members, _)| is_member(members, c));
        (0..name.len()).rev().for_each(|at| reached[at + 1] = reached[at] && takes(name[at]));
        reached[0] = false;
        pattern = class.map_or(pattern, |(_, rest)| rest);
    }
    reached[name.len()]
}

/// `class` is what stands between the brackets, such as `!a-cx`.
fn is_member(class: &str, c: char) -> bool {
    let members: Vec<char> = class.strip_prefix('!').unwrap_or(class).chars().collect();
    let is_in_range = members.windows(3).any(|range| range[1] == '-' && (range[0]..=range[2]).contains(&c));
    (is_in_range || members.contains(&c)) != class.starts_with('!')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn substitutions_are_replaced_once() {
        let paths = Paths { test: "/%t/a.ll".into(), scratch: "/out".into() };
        let word = paths.substitute("%s %/S %t.bc %%s %x %{{.*}} %basename_t %{s:real} %:t");
        assert_eq!(word.unwrap(), "/%t/a.ll /%t /out/a.ll.tmp.bc %s %x %{{.*}} a.ll /%t/a.ll out/a.ll.tmp");
        assert_eq!(paths.substitute("a%shlibext"), Err("%shlibext".into()));
        assert_eq!(paths.substitute("%{run}"), Err("%{run}".into()));
        assert_eq!(paths.abbreviate("/out/a.ll.tmp.bc"), "%t.bc");
    }

    #[test]
    fn paths_resolve_and_fit_patterns() {
        assert_eq!(["./c//d", "../../../c", "/"].map(|path| resolve("/a/b", path)), ["/a/b/c/d", "/c", "/"]);
        assert!(fits("a*.?l", "ab.c.ll") && fits("*", "") && !fits("a*.l", "a.ll"));
        assert!(fits("[a-c]*[!x]", "b1") && !fits("[a-c]*[!x]", "bx") && fits("[*", "[a"));
    }
}
