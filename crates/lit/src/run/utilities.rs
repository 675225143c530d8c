//! The commands that lit has built in, as lit has them, and the plainest forms of a few programs. Any other form is
//! lacking here, and goes to the real program if that does what lit would.

use std::io::{self, ErrorKind};

use irpad_tools::{Host, Output, Record, stand_in};

use super::host::ToolHost;
use super::invocation::{Invocation, STDERR, assignment};
use super::{diff, echo};

pub enum Stop {
    Failed(String),
    /// The real program of this name can do it.
    Lacking(String),
    /// Only lit can: the real program would do something else.
    NeedsLit(String),
}

/// From arguments to standard output.
pub type Utility = fn(&[String], &mut ToolHost) -> Result<Vec<u8>, Stop>;

pub fn named(name: &str) -> Option<Utility> {
    Some(match name {
        ":" | "true" => |_, _| Ok(Vec::new()),
        "false" => |_, _| Err(Stop::Failed(String::new())),
        "echo" => echo::echo,
        "export" => export,
        "cat" => cat,
        "cd" | "pushd" | "popd" => change_folder,
        "cp" => cp,
        "diff" => diff::diff,
        "mkdir" => mkdir,
        "rm" => rm,
        _ => return None,
    })
}

pub fn run(utility: Utility, host: &mut ToolHost) -> Output<Record> {
    let invocation = host.invocation;
    let name = &invocation.argv[0];
    let mut outcome = utility(&invocation.argv[1..], host);
    if matches!(&outcome, Err(Stop::Failed(cause)) if !cause.is_empty())
        && invocation.may_fail
        && invocation.is_read(STDERR)
    {
        let stop = if name == "cp" { Stop::Lacking } else { Stop::NeedsLit };
        outcome = Err(stop("the wording".into()));
    }
    match outcome {
        Ok(stdout) => Output { stdout, ..Output::default() },
        Err(_) if !host.origin.is_known() => Output::default(),
        Err(Stop::Failed(cause)) if cause.is_empty() => Output { status: 1, ..Output::default() },
        Err(Stop::Failed(cause)) => Output::failure(1, format_args!("{name}: {cause}")),
        Err(Stop::Lacking(what)) => Output::lacking(name, format!("{what} of {name}")),
        Err(Stop::NeedsLit(what)) => {
            host.origin.lacks.push(format!("{what} of lit's {name}"));
            Output::default()
        }
    }
}

/// Why lit would end the test at this command, as it does for a misuse of those that run inside its shell.
pub fn refusal(invocation: &Invocation) -> Option<String> {
    let (name, args) = (invocation.argv[0].as_str(), &invocation.argv[1..]);
    let (flags, paths) = flags_and_paths(args);
    let unknown_flag =
        |letters: &str| flags.iter().find(|flag| !flag[1..].chars().all(|it| letters.contains(it)));
    let cause = match name {
        _ if !invocation.runs_in_shell() => return None,
        _ if invocation.is_in_pipeline => "cannot be part of a pipeline".into(),
        _ if invocation.has_env => "cannot be called by 'env'".into(),
        _ if invocation.should_crash => "cannot be called by 'not --crash'".into(),
        "echo" if invocation.stdin.is_some() || invocation.redirects_stderr() => {
            "can redirect only its standard output".into()
        }
        "echo" | "cd" | "pushd" if invocation.has_wildcard => "takes no '*' or '?' outside quotes".into(),
        "cd" | "pushd" | "export" if args.len() != 1 => "takes one argument".into(),
        "popd" if !args.is_empty() => "takes no argument".into(),
        "mkdir" | "rm" if paths.is_empty() => "needs a path".into(),
        "mkdir" => format!("has no flag '{}'", unknown_flag("p")?),
        "rm" => format!("has no flag '{}'", unknown_flag("frR")?),
        _ => return None,
    };
    Some(format!("in lit, '{name}' {cause}"))
}

pub fn at(path: &str) -> impl Fn(io::Error) -> Stop {
    move |error| Stop::Failed(format!("{path}: {error}"))
}

/// As `getopt` sorts them, for flags that take no value.
pub fn flags_and_paths(args: &[String]) -> (Vec<&str>, Vec<&str>) {
    let (mixed, rest) = args.split_at(args.iter().position(|arg| arg == "--").unwrap_or(args.len()));
    let (flags, mut paths): (Vec<_>, Vec<_>) =
        mixed.iter().map(String::as_str).partition(|arg| arg.len() > 1 && arg.starts_with('-'));
    paths.extend(rest.iter().skip(1).map(String::as_str));
    (flags, paths)
}

fn export(args: &[String], host: &mut ToolHost) -> Result<Vec<u8>, Stop> {
    host.runner.env.extend(args.iter().filter_map(|arg| assignment(arg)));
    Ok(Vec::new())
}

/// lit's `cat` takes `-` for a file's name, and reads a text file with any line ends as LF.
fn cat(args: &[String], host: &mut ToolHost) -> Result<Vec<u8>, Stop> {
    let (flags, paths) = flags_and_paths(args);
    match flags.iter().find(|flag| !["-v", "--show-nonprinting"].contains(flag)) {
        Some(flag) => return Err(Stop::Failed(format!("in lit, it has no flag '{flag}'"))),
        None if paths.is_empty() => return host.stdin().map_err(at("-")),
        None => {}
    }
    let (mut all, limit) = (Vec::new(), host.ir_settings().size_limit);
    for path in paths {
        let part = match String::from_utf8(host.read(path).map_err(at(path))?) {
            Ok(text) => text.replace("\r\n", "\n").replace('\r', "\n").into_bytes(),
            Err(error) => error.into_bytes(),
        };
        if !flags.is_empty() && stand_in::to_text(&part).is_some() {
            return Err(Stop::Lacking("bitcode as the input".into()));
        } else if all.len() + part.len() > limit {
            return Err(Stop::Failed(format!("the output is larger than the limit of {} MiB", limit >> 20)));
        }
        all.extend(if flags.is_empty() { part } else { in_caret_notation(&part) });
    }
    Ok(all)
}

fn in_caret_notation(bytes: &[u8]) -> Vec<u8> {
    let mut shown = Vec::new();
    for &byte in bytes {
        let low = byte & 0x7f;
        shown.extend(if byte == low { "" } else { "M-" }.bytes());
        if low.is_ascii_control() && !matches!(byte, b'\t' | b'\n') {
            shown.extend([b'^', low ^ 0x40]);
        } else {
            shown.push(low);
        }
    }
    shown
}

/// As in lit, the folder need not exist before a program starts in it.
fn change_folder(args: &[String], host: &mut ToolHost) -> Result<Vec<u8>, Stop> {
    let files = &mut host.runner.files;
    if host.invocation.argv[0] == "pushd" {
        files.pushed_folders.push(files.folder.clone());
    }
    files.folder = match args.first() {
        Some(path) => files.resolve(path),
        None => files.pushed_folders.pop().ok_or(Stop::Failed("no folder was pushed".into()))?,
    };
    Ok(Vec::new())
}

fn cp(args: &[String], host: &mut ToolHost) -> Result<Vec<u8>, Stop> {
    let (flags, paths) = flags_and_paths(args);
    if let Some(flag) = flags.iter().find(|&&flag| flag != "-f") {
        return Err(Stop::Lacking(format!("flag '{flag}'")));
    }
    let into_folder = || Stop::Lacking("a folder as the target".into());
    let [from, to] = paths[..] else { return Err(into_folder()) };
    let files = &mut host.runner.files;
    if files.is_folder(to) {
        return Err(into_folder());
    } else if files.resolve(from) == files.resolve(to) {
        return Err(Stop::Failed(format!("'{from}' and '{to}' are the same file")));
    } else if files.system.has_program(&files.resolve(from), &files.folder) {
        return Err(Stop::Lacking("a program as the source".into()));
    }
    let bytes = host.read(from).map_err(at(from))?;
    host.write(to, &bytes).map_err(at(to))?;
    Ok(Vec::new())
}

fn mkdir(args: &[String], host: &mut ToolHost) -> Result<Vec<u8>, Stop> {
    let (flags, paths) = flags_and_paths(args);
    for path in paths {
        if flags.is_empty() {
            host.runner.files.require_folder(&format!("{path}/..")).map_err(at(path))?;
        }
        host.create_folder(path).map_err(at(path))?;
    }
    Ok(Vec::new())
}

fn rm(args: &[String], host: &mut ToolHost) -> Result<Vec<u8>, Stop> {
    let (flags, paths) = flags_and_paths(args);
    let (flags, files) = (flags.concat(), &mut host.runner.files);
    for path in paths {
        // These would resolve to a folder that the line does not mean.
        if ["", ".", ".."].contains(&path.trim_end_matches('/').rsplit('/').next().unwrap_or_default()) {
            return Err(Stop::Failed(format!("refusing to remove '{path}'")));
        } else if !flags.contains(['r', 'R']) && files.is_folder(path) {
            return Err(Stop::Failed(format!("{path}: Is a directory")));
        }
        match files.remove(path) {
            Err(error) if error.kind() == ErrorKind::NotFound && flags.contains('f') => {}
            result => result.map_err(at(path))?,
        }
    }
    Ok(Vec::new())
}
