//! Applies a solution. Each of its `diff` blocks is one change, which is found by its text and not by line numbers.

use irpad_protocol::lesson::Remark;

use super::markup::Line;
use super::remark;

/// `heading` is the line of the section that `body` belongs to.
pub fn apply(start: &str, heading: u32, body: &[Line]) -> Result<String, Remark> {
    let mut test: Vec<&str> = start.lines().collect();
    let mut unread = body.iter().copied();
    while let Some((fence, _)) = unread.find(|&(_, text)| text == "```diff") {
        change(&mut test, fence, unread.by_ref().take_while(|&(_, text)| !text.starts_with("```")))?;
    }
    if test.iter().copied().eq(start.lines()) {
        return Err(remark(heading, "The solution needs a `diff` block that changes the test."));
    }
    Ok(test.join("\n") + "\n")
}

fn change<'a>(
    test: &mut Vec<&'a str>,
    fence: u32,
    diff: impl Iterator<Item = Line<'a>>,
) -> Result<(), Remark> {
    let (mut old, mut new) = (Vec::new(), Vec::new());
    for (line, text) in diff {
        let (sign, text) = text.split_at(text.ceil_char_boundary(1));
        if !["", " ", "-", "+"].contains(&sign) {
            return Err(remark(line, "Each line of a diff starts with `-`, `+` or a space."));
        }
        old.extend((sign != "+").then(|| text.trim()));
        new.extend((sign != "-").then_some(text));
    }
    let fits =
        |&at: &usize| test[at..].iter().take(old.len()).map(|line| line.trim()).eq(old.iter().copied());
    let mut places = (0..test.len()).filter(fits);
    match (places.next(), places.next()) {
        (Some(at), None) => {
            test.splice(at..at + old.len(), new);
            Ok(())
        }
        (None, _) => Err(remark(fence, "The test does not have the lines that this diff keeps and removes.")),
        _ => Err(remark(fence, "This diff fits in several places. Add a line that it keeps.")),
    }
}
