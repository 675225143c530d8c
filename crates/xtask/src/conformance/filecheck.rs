//! A test's own checks on the real output of LLVM's tool, whole and damaged.

use anyhow::Result;

use super::trial::Side::{Irpad, Llvm};
use super::trial::Trial;

type Damage = fn(line: &str) -> String;

/// Most checks pass on the whole output, so these are what shows a false pass.
const DAMAGES: [(&str, Damage); 3] = [
    ("dropped", |_| String::new()),
    ("doubled", |line| line.repeat(2)),
    ("renamed", |line| line.replacen(['%', '@', '1'], "%x", 1)),
];

pub fn verdicts(trial: &mut Trial) -> Result<()> {
    let text = String::from_utf8_lossy(&trial.text).into_owned();
    let Some([producer, checker]) = commands(&text).iter().find_map(|command| pipeline(command)) else {
        return Ok(());
    };
    let [producer, checker] =
        [&producer, &checker].map(|words| Vec::from_iter(words.iter().map(String::as_str)));
    let output = trial.run(Llvm, producer[0], &producer[1..], &trial.text)?.output();
    let Some(output) = output.filter(|output| !output.trim().is_empty()) else { return Ok(()) };

    let lines: Vec<_> = output.split_inclusive('\n').collect();
    let mut inputs = vec![("its whole output".to_owned(), output.clone())];
    for (index, (name, damage)) in DAMAGES.into_iter().enumerate() {
        let at = lines.len() * (index + 1) / (DAMAGES.len() + 1);
        let damaged = [lines[..at].concat(), damage(lines[at]), lines[at + 1..].concat()].concat();
        inputs
            .extend((damaged != output).then(|| (format!("line {} of its output {name}", at + 1), damaged)));
    }
    let path = trial.path.to_string_lossy();
    let args = [&[&*path, "--dump-input=never"], &checker[1..]].concat();
    for (case, input) in inputs {
        let [theirs, ours] = [Llvm, Irpad].map(|side| trial.run(side, "FileCheck", &args, input.as_bytes()));
        let (theirs, ours) = (theirs?, ours?);
        if theirs.status.is_some() {
            let agreed = theirs.status == ours.status && theirs.error_places() == ours.error_places();
            trial.note("FileCheck verdicts", &[&producer.join(" "), "and", &case], agreed);
        }
    }
    Ok(())
}

/// The `RUN:` lines, each joined with its continuations. irpad's own reader is under test, so it is not asked.
fn commands(test: &str) -> Vec<String> {
    let lines: Vec<_> = test.lines().filter_map(|line| Some(line.split_once("RUN:")?.1.trim())).collect();
    lines.join("\n").replace("\\\n", " ").lines().map(String::from).collect()
}

/// The words of `opt … | FileCheck …` or `llc … | FileCheck …` without `%s`, if that is all there is to it.
fn pipeline(command: &str) -> Option<[Vec<String>; 2]> {
    let command = command.replace("< %s", "").replace("<%s", "").replace(" %s", "");
    let (producer, checker) = command.split_once('|')?;
    let is_plain = !command.contains(['%', '&', ';']) && !checker.contains(['|', '<', '>']);
    let [producer, checker] = [shlex::split(producer)?, shlex::split(checker)?];
    let redirects = producer.iter().any(|word| word.starts_with(['<', '>']) || word.starts_with("2>"));
    let has_tools = matches!(producer.first()?.as_str(), "opt" | "llc") && checker.first()? == "FileCheck";
    (is_plain && has_tools && !redirects).then_some([producer, checker])
}
