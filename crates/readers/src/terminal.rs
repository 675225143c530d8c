//! Takes out what terminals and build services add to a tool's output: colours, time stamps and carriage returns.

use irpad_source::without_escapes;

pub fn clean(text: &str) -> String {
    let plain = without_escapes(text.as_bytes());
    let plain = irpad_source::lossy_text(&plain);
    let mut cleaned = String::with_capacity(plain.len());
    for line in plain.split_inclusive('\n') {
        let content = line.trim_end_matches(['\r', '\n']);
        // A progress bar writes over its own line.
        for (index, part) in content.split('\r').enumerate() {
            cleaned.extend([if index > 0 { "\n" } else { "" }, without_stamp(part)]);
        }
        cleaned.extend(line.ends_with('\n').then_some('\n'));
    }
    cleaned
}

fn without_stamp(line: &str) -> &str {
    // `gh run view --log` puts the job and the step first.
    let after_columns = line.splitn(3, '\t').nth(2).and_then(after_date);
    let rest = after_date(line).or(after_columns).or_else(|| after_shape(line, "[00:00:00]"));
    match rest {
        Some(rest) => rest.strip_prefix(' ').unwrap_or(rest),
        // Buildkite's, once a copy has lost the escape characters around it.
        None => after_shape(line, "_bk;t=0000000000000").map_or(line, |rest| rest.trim_start_matches('\x07')),
    }
}

/// GitHub Actions writes `2025-05-21T09:25:53.1234567Z`, and Buildkite `[2025-05-21T09:25:53Z]`.
fn after_date(line: &str) -> Option<&str> {
    let rest = after_shape(line.trim_start_matches(['\u{feff}', '[']), "0000-00-00T00:00:00")?;
    let rest = rest.trim_start_matches(|letter: char| letter == '.' || letter.is_ascii_digit());
    rest.strip_prefix("Z]").or(rest.strip_prefix('Z'))
}

/// In `shape`, 0 is any digit.
fn after_shape<'a>(line: &'a str, shape: &str) -> Option<&'a str> {
    let (head, rest) = line.split_at_checked(shape.len())?;
    let fits = |(byte, wanted): (u8, u8)| byte == wanted || (wanted == b'0' && byte.is_ascii_digit());
    head.bytes().zip(shape.bytes()).all(fits).then_some(rest)
}
