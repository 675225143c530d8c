//! The shell's own commands, and the plainest forms of a few file utilities. Any other form is lacking here, and
//! goes to the real program where there is one.

use std::io::{self, ErrorKind};

use irpad_tools::{Host, Output, Record};

use super::host::ToolHost;
use super::invocation::assignment;

type Done = Output<Record>;
pub type Utility = fn(&[String], &mut ToolHost) -> Done;

pub fn named(name: &str) -> Option<Utility> {
    Some(match name {
        ":" | "true" => |_, _| Done::default(),
        "false" => |_, _| Done { status: 1, ..Done::default() },
        "echo" => echo,
        "export" => export,
        "cat" => |args, host| with_flags("", args, host, cat),
        "cd" => |args, host| with_flags("", args, host, cd),
        "cp" => |args, host| with_flags("f", args, host, cp),
        "diff" => |args, host| with_flags("qu", args, host, diff),
        "mkdir" => |args, host| with_flags("p", args, host, mkdir),
        "rm" => |args, host| with_flags("frR", args, host, rm),
        _ => return None,
    })
}

enum Stop {
    Failed(String),
    Lacking(String),
}

fn at(path: &str) -> impl Fn(io::Error) -> Stop {
    move |error| Stop::Failed(format!("{path}: {error}"))
}

/// From one-letter flags and paths to standard output.
type Body = fn(&str, &[&str], &mut ToolHost) -> Result<Vec<u8>, Stop>;

fn with_flags(known: &str, args: &[String], host: &mut ToolHost, body: Body) -> Done {
    let name = &host.invocation.argv[0];
    let (flags, paths): (Vec<&str>, Vec<&str>) =
        args.iter().map(String::as_str).partition(|arg| arg.len() > 1 && arg.starts_with('-'));
    let result = match flags.iter().find(|flag| !flag[1..].chars().all(|letter| known.contains(letter))) {
        Some(flag) => Err(Stop::Lacking(format!("flag '{flag}'"))),
        None => body(&flags.concat(), &paths, host),
    };
    match result {
        Ok(stdout) => Done { stdout, ..Done::default() },
        Err(Stop::Failed(cause)) => Done::failure(1, format_args!("{name}: {cause}")),
        Err(Stop::Lacking(what)) => Done::lacking(name, format!("{what} of {name}")),
    }
}

fn echo(args: &[String], _: &mut ToolHost) -> Done {
    let flags = args.iter().take_while(|arg| ["-n", "-e", "-ne", "-en"].contains(&arg.as_str())).count();
    let (flags, mut text) = (args[..flags].concat(), args[flags..].join(" "));
    if flags.contains('e') {
        let parts: Vec<_> =
            text.split(r"\\").map(|part| part.replace(r"\n", "\n").replace(r"\t", "\t")).collect();
        if parts.iter().any(|part| part.contains('\\')) {
            return Done::lacking("echo", "this escape of 'echo -e'".into());
        }
        text = parts.join(r"\");
    }
    text.extend((!flags.contains('n')).then_some('\n'));
    Done { stdout: text.into_bytes(), ..Done::default() }
}

fn export(args: &[String], host: &mut ToolHost) -> Done {
    host.runner.env.extend(args.iter().filter_map(|arg| assignment(arg)));
    Done::default()
}

fn cat(_: &str, paths: &[&str], host: &mut ToolHost) -> Result<Vec<u8>, Stop> {
    let paths = if paths.is_empty() { &["-"] } else { paths };
    let (mut all, limit) = (Vec::new(), host.ir_settings().size_limit);
    for path in paths {
        let part = host.input(path).map_err(at(path))?;
        if all.len() + part.len() > limit {
            return Err(Stop::Failed(format!("the output is larger than the limit of {} MiB", limit >> 20)));
        }
        all.extend(part);
    }
    Ok(all)
}

fn cd(_: &str, paths: &[&str], host: &mut ToolHost) -> Result<Vec<u8>, Stop> {
    let [path] = paths else { return Err(Stop::Failed("expected one folder".into())) };
    let files = &mut host.runner.files;
    let folder = files.resolve(path);
    files.system.list(&folder).map_err(at(path))?;
    files.folder = folder;
    Ok(Vec::new())
}

fn cp(_: &str, paths: &[&str], host: &mut ToolHost) -> Result<Vec<u8>, Stop> {
    let into_folder = || Stop::Lacking("a folder as the target".into());
    let [from, to] = paths else { return Err(into_folder()) };
    if host.runner.files.is_folder(to) {
        return Err(into_folder());
    }
    let bytes = host.read(from).map_err(at(from))?;
    host.write(to, &bytes).map_err(at(to))?;
    Ok(Vec::new())
}

/// Gives the status, and the first difference as a message. It prints no patch.
fn diff(_: &str, paths: &[&str], host: &mut ToolHost) -> Result<Vec<u8>, Stop> {
    let [one, other] = paths else { return Err(Stop::Failed("expected two files".into())) };
    if host.invocation.output_is_used() {
        return Err(Stop::Lacking("the output".into()));
    }
    let (old, new) = (host.input(one).map_err(at(one))?, host.input(other).map_err(at(other))?);
    if old == new {
        return Ok(Vec::new());
    }
    let same = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
    let line = old[..same].iter().filter(|&&byte| byte == b'\n').count();
    let [old, new] = [&old, &new]
        .map(|text| String::from_utf8_lossy(text.split(|&byte| byte == b'\n').nth(line).unwrap_or_default()));
    Err(Stop::Failed(format!("{one} and {other} differ, first at line {}:\n< {old}\n> {new}", line + 1)))
}

fn mkdir(_: &str, paths: &[&str], host: &mut ToolHost) -> Result<Vec<u8>, Stop> {
    paths.iter().try_for_each(|path| host.create_folder(path).map_err(at(path)))?;
    Ok(Vec::new())
}

fn rm(flags: &str, paths: &[&str], host: &mut ToolHost) -> Result<Vec<u8>, Stop> {
    let files = &mut host.runner.files;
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
