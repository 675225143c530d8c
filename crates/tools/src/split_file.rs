//! `split-file INPUT FOLDER`: writes each part that follows a `;--- NAME` line to `FOLDER/NAME`.

use crate::{Host, Output, Record};

struct Part<'a> {
    name: String,
    /// How many lines of the input come before its text.
    lines_before: usize,
    lines: Vec<&'a [u8]>,
}

pub fn split_file(args: &[String], host: &mut dyn Host) -> Output<Record> {
    let (mut leading_lines, mut paths) = (false, Vec::new());
    for arg in args {
        match arg.strip_prefix('-').map(|flag| flag.trim_start_matches('-')) {
            None | Some("") => paths.push(arg.as_str()),
            Some("leading-lines") => leading_lines = true,
            Some("no-leading-lines") => leading_lines = false,
            Some(_) => return Output::lacking("split-file", format!("flag '{arg}'")),
        }
    }
    let result = match paths[..] {
        [input, folder] => split(input, folder, leading_lines, host),
        [] => Err("input filename is not specified".into()),
        [_] => Err("output directory is not specified".into()),
        _ => Err("too many positional arguments".into()),
    };
    let Err(cause) = result else { return Output::default() };
    Output::failure(1, format_args!("split-file: error: {cause}")).in_own_words("split-file", host)
}

fn split(input: &str, folder: &str, leading_lines: bool, host: &mut dyn Host) -> Result<(), String> {
    let text = host.input(input).map_err(|error| format!("{input}: {error}"))?;
    let parts = parts(&text).map_err(|(line, cause)| format!("{input}:{line}: {cause}"))?;
    if parts.is_empty() {
        return Err(format!("{input}: no part separator was found"));
    }
    for part in parts {
        let path = format!("{folder}/{}", part.name);
        let mut bytes = vec![b'\n'; if leading_lines { part.lines_before } else { 0 }];
        bytes.extend(part.lines.concat());
        let parent = path.rsplit_once('/').map_or(folder, |(parent, _)| parent);
        let written = host.create_folder(parent).and_then(|()| host.write(&path, &bytes));
        written.map_err(|error| format!("{path}: {error}"))?;
    }
    Ok(())
}

/// The rest of a line that starts a part. The separator follows any one comment character, or `//`.
pub fn part_name(line: &[u8]) -> Option<&[u8]> {
    line.strip_prefix(b"//").or(line.get(1..))?.strip_prefix(b"--- ")
}

fn parts(text: &[u8]) -> Result<Vec<Part<'_>>, (usize, String)> {
    let mut parts: Vec<Part> = Vec::new();
    let mut names = std::collections::HashSet::new();
    for (line, number) in text.split_inclusive(|&byte| byte == b'\n').zip(1..) {
        let Some(name) = part_name(line) else {
            parts.last_mut().into_iter().for_each(|part| part.lines.push(line));
            continue;
        };
        let separator = String::from_utf8_lossy(&line[..line.len() - name.len()]);
        let name = String::from_utf8_lossy(name).trim_end_matches(['\r', '\n']).to_owned();
        if name.is_empty() {
            return Err((number, "empty part name".into()));
        } else if name != name.trim() {
            return Err((number, "part name cannot have leading or trailing space".into()));
        } else if !names.insert(name.clone()) {
            return Err((number, format!("'{separator}{name}' occurs more than once")));
        }
        parts.push(Part { name, lines_before: number, lines: Vec::new() });
    }
    Ok(parts)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_start_after_either_kind_of_comment() {
        let parts = parts(b"skipped\n;--- a.ll\none\n//--- b/c\r\ntwo\nthree").unwrap();
        let found: Vec<_> = parts.iter().map(|p| (&*p.name, p.lines_before, p.lines.concat())).collect();
        assert_eq!(found, [("a.ll", 2, b"one\n".to_vec()), ("b/c", 4, b"two\nthree".to_vec())]);
    }

    #[test]
    fn a_name_may_not_repeat() {
        assert_eq!(parts(b"#--- a\n#--- a\n").err(), Some((2, "'#--- a' occurs more than once".into())));
    }
}
