//! `clang -emit-llvm`, which is one job. Its front end knows every target, but its passes know only WebAssembly.

use irpad_protocol::jobs::{Content, Finished, Job};
use irpad_target::{Arch, Triple};

use super::{Attempt, Results, ask, cannot, resolve, text};

/// Tells the worker to download the headers, and put them in `/usr`.
const HEADERS: &str = "IRPAD_HEADERS";
/// Flags that make clang read comments, or sum up the file.
const READ_COMMENTS: [&str; 6] = ["-g", "-debug-info-kind", "-verify", "-W", "-fcoverage", "-fprofile"];

pub fn run(command: &Job, finished: Results) -> Attempt<Finished> {
    let words = &command.argv[1..];
    let has = |flag: &str| words.iter().any(|word| word == flag);
    let is_driver = !has("-cc1");
    if is_driver && !has("-S") && !has("-fsyntax-only") {
        return cannot("writes IR as text only, so clang needs -S");
    }
    let mut job = without_unread(command);
    let has_headers = needs_headers(&job);
    let folder = format!("-working-directory={}", command.folder);
    if is_driver {
        // A build with assertions keeps the names of values unless told otherwise, and a release does not.
        job.argv.splice(1..1, [folder, "-fdiscard-value-names".into()]);
    } else {
        // The second is what lit's `%clang_cc1` adds.
        job.argv.extend([folder, "-internal-isystem".into(), "/usr/include".into()]);
    }
    if has_headers {
        job.env.push((HEADERS.into(), "1".into()));
    }
    let target = target(words);
    if has_headers && is_driver {
        job.argv.extend(library_flags(target.as_ref()));
    }

    let mut result = ask(finished, job)?;
    result.files.retain(|(path, _)| !path.starts_with("/tmp/"));
    let complains = result.status != Some(0) || result.stderr != Content::default();
    let doubt = doubt(words, target.as_ref(), has_headers, complains);
    Ok((result, doubt))
}

/// The command with only the files that it may read, and without the directives in them, so that editing a
/// directive runs no job.
fn without_unread(command: &Job) -> Job {
    let words = &command.argv[1..];
    let reads_comments = words.iter().any(|word| READ_COMMENTS.iter().any(|flag| word.starts_with(flag)));
    let trim = |content: &Content| match content {
        Content::Text(source) if !reads_comments => Content::Text(without_directives(source)),
        other => other.clone(),
    };
    let is_named = |path: &str| words.iter().any(|word| resolve(command, word) == path);
    let (mut files, mut others): (Vec<_>, Vec<_>) =
        command.files.iter().partition(|(path, _)| is_named(path));
    let mut unsearched: Vec<_> = files.iter().map(|(_, content)| text(content)).collect();
    unsearched.extend([text(&command.stdin), words.join(" ")]);
    while let Some(source) = unsearched.pop() {
        let source = without_directives(&source);
        for included in others.extract_if(.., |(path, _)| source.contains(base_name(path))) {
            unsearched.push(text(&included.1));
            files.push(included);
        }
    }
    Job {
        argv: command.argv.clone(),
        folder: command.folder.clone(),
        folders: command.folders.clone(),
        stdin: trim(&command.stdin),
        files: files.into_iter().map(|(path, content)| (path.clone(), trim(content))).collect(),
        ..Job::default()
    }
}

fn base_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Empties each line like `// CHECK: …`. The lines stay, as messages and `__LINE__` count them.
fn without_directives(source: &str) -> String {
    // A raw string may hold such a line, and inline assembly notes its offset in the file.
    if source.contains("R\"") || source.contains("asm") {
        return source.into();
    }
    let is_directive = |line: &str| {
        let label = line.trim_start().strip_prefix("//").and_then(|comment| comment.split_once(':'));
        let is_label = |label: &str| label.trim_start().bytes().all(|byte| byte.is_ascii_graphic());
        label.is_some_and(|(label, _)| is_label(label)) && !line.contains("*/")
    };
    let (mut kept, mut is_continued) = (String::new(), false);
    for line in source.split_inclusive('\n') {
        let continues = line.trim_end().ends_with('\\');
        kept.push_str(if is_directive(line) && !is_continued && !continues { "\n" } else { line });
        is_continued = continues;
    }
    // A message about the end of the file is placed after its last token.
    if kept.ends_with("\n\n") { format!("{}\n", kept.trim_end_matches('\n')) } else { kept }
}

/// Whether a source includes anything but the job's own files.
fn needs_headers(job: &Job) -> bool {
    let is_foreign = |line: &str| {
        let directive = line.trim_start().strip_prefix('#').map(str::trim_start).unwrap_or_default();
        let is_own =
            || job.files.iter().any(|(path, _)| directive.contains(&format!("{}\"", base_name(path))));
        (directive.starts_with("include") || directive.starts_with("import")) && !is_own()
            || directive.contains("__has_include")
    };
    let mut sources = job.files.iter().map(|(_, content)| content).chain([&job.stdin]);
    job.argv.iter().any(|word| word.starts_with("-include"))
        || sources.any(|it| text(it).lines().any(is_foreign))
}

fn target(words: &[String]) -> Option<Triple> {
    let named = |(index, word): (usize, &String)| match word.as_str() {
        "-target" | "-triple" => words.get(index + 1).cloned(),
        _ => word.strip_prefix("--target=").or(word.strip_prefix("-triple=")).map(String::from),
    };
    words.iter().enumerate().rev().find_map(named).map(|triple| Triple::normalized(&triple))
}

/// The only C and C++ libraries are WASI's, which the driver finds by itself for that system alone.
fn library_flags(target: Option<&Triple>) -> impl Iterator<Item = String> {
    const FLAGS: &str =
        "-cxx-isystem /usr/include/c++/v1 -idirafter /usr/include/wasm32-wasip1 -D__wasi__ -D__wasip1__";
    let is_wasi = target.is_none_or(|triple| triple.os() == "wasip1");
    FLAGS.split(' ').filter(move |_| !is_wasi).map(String::from)
}

fn doubt(words: &[String], target: Option<&Triple>, has_headers: bool, complains: bool) -> Option<String> {
    let Some(target) = target else {
        return Some("This command names no target, so clang in the page compiles for WebAssembly.".into());
    };
    let level = words.iter().rfind(|word| word.starts_with("-O"));
    let optimizes = level.is_some_and(|level| level != "-O0");
    let skips_passes =
        words.iter().any(|word| word == "-disable-llvm-passes" || word == "-disable-llvm-optzns");
    let is_wasm = matches!(target.arch(), Some(Arch::Wasm32 | Arch::Wasm64));
    let asks_more =
        |word: &String| word == "-mllvm" || word.starts_with("-fsanitize") || word.contains("native");
    let arch = target.arch_name();
    Some(if has_headers {
        "Clang in the page has WASI's headers, which may differ from yours.".into()
    } else if is_wasm {
        return None;
    } else if !skips_passes && (optimizes || words.iter().any(asks_more)) {
        format!("The passes ask for the costs of {arch}, and LLVM in the page answers with generic ones.")
    } else if complains {
        format!("Clang in the page lacks the back end for {arch}, which may be the cause of its messages.")
    } else {
        return None;
    })
}
