//! Code in a Markdown fence.

use irpad_protocol::pasted::Interpretation;

use crate::as_test;
use crate::text::{counted, run_lines, starts_entity};

pub fn read(text: &str) -> Option<Interpretation> {
    let blocks = blocks(text);
    // A test may be about Markdown.
    if blocks.iter().map(|block| run_lines(block)).sum::<usize>() < run_lines(text) {
        return None;
    }
    let has_ir =
        |block: &&String| block.lines().any(|line| starts_entity(line.trim_start_matches(['+', '-', ' '])));
    let test = blocks.iter().position(|block| run_lines(block) > 0);
    let index = test.or_else(|| blocks.iter().position(|block| has_ir(&block)))?;
    let written = |text: &str| text.lines().filter(|line| !line.trim().is_empty()).count();
    let left_out = written(text).saturating_sub(written(&blocks[index]) + 2);
    let note = match (blocks.len(), left_out) {
        (1, 0) => "Took the code out of its Markdown fence.".into(),
        (1, _) => format!(
            "Took the code out of its Markdown fence, and left out {}.",
            counted(left_out, "other line")
        ),
        (count, _) => {
            format!("Took code block {} of {count} out of the Markdown, and left out the rest.", index + 1)
        }
    };
    Some(as_test(note, &blocks[index]))
}

/// As in CommonMark, a block loses the indentation of its fence, and the text's end closes it.
fn blocks(text: &str) -> Vec<String> {
    let (mut blocks, mut lines) = (Vec::new(), text.lines());
    while let Some((opening, fence)) = lines.find_map(|line| Some((line, fence_of(line)?))) {
        let indentation = opening.len() - opening.trim_start_matches(' ').len();
        let closes =
            |line: &&str| fence_of(line).is_some_and(|it| it.starts_with(fence) && it == line.trim());
        let mut block = String::new();
        for line in lines.by_ref().take_while(|line| !closes(line)) {
            let spaces = line.len() - line.trim_start_matches(' ').len();
            block.extend([&line[spaces.min(indentation)..], "\n"]);
        }
        blocks.push(block);
    }
    blocks
}

fn fence_of(line: &str) -> Option<&str> {
    let line = line.trim_start_matches(' ');
    let mark = line.chars().next().filter(|mark| ['`', '~'].contains(mark))?;
    let rest = line.trim_start_matches(mark);
    Some(&line[..line.len() - rest.len()]).filter(|fence| fence.len() >= 3 && !rest.contains('`'))
}
