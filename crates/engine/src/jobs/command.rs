//! A command as a job. It gets only the files that it may read, as a change to any of them makes another job of it.

use irpad_lit::{Call, Disk, Memory, Toolchain, is_within, reads_ir, resolve};
use irpad_protocol::jobs::{Content, Job};

/// With these in a flag, a reader of IR opens files that another file names.
const FOLLOWS_NAMES: [&str; 4] = ["summary", "import", "index", "thinlto"];

pub fn job(call: &Call, disk: &Disk, toolchain: &dyn Toolchain) -> Job {
    let is_named = |path: &str| call.named.iter().any(|named| is_within(path, named));
    let follows_names = |word: &String| {
        word.starts_with('@') || word.starts_with('-') && FOLLOWS_NAMES.iter().any(|part| word.contains(part))
    };
    let may_read_any = !reads_ir(&call.argv[0]) || call.argv.iter().any(follows_names);
    let has_response_file = call.argv.iter().any(|word| word.starts_with('@'));
    let may_read = |path: &str| is_named(path) || may_read_any && (path != Memory::TEST || has_response_file);
    let in_memory = disk.files.iter().filter(|(path, _)| may_read(path));
    let mut files = Vec::from_iter(in_memory.map(|(path, bytes)| (path.clone(), Content::new(bytes))));
    for path in call.named.iter().filter(|path| is_beside_test(path, call) && !disk.files.contains_key(*path))
    {
        if let Some(Ok(Some(bytes))) = toolchain.read(path) {
            files.push((path.clone(), Content::new(&bytes)));
        }
    }
    Job {
        argv: call.argv.into(),
        folder: call.folder.into(),
        env: call.env.iter().filter_map(|(name, value)| Some((name.clone(), value.clone()?))).collect(),
        stdin: Content::new(call.stdin),
        joins_streams: call.joins_streams,
        files,
        folders: disk.folders.iter().filter(|folder| is_within(folder, Memory::SCRATCH)).cloned().collect(),
    }
}

/// In any other working folder than a temporary one, every word would count.
fn is_beside_test(path: &str, call: &Call) -> bool {
    !is_within(path, Memory::SCRATCH) && is_within(call.folder, Memory::SCRATCH) && !path.contains([',', '='])
}

/// The words that are paths of the job's files, each with the file's index. What follows `-o` is none.
pub fn inputs(job: &Job) -> Vec<(&str, usize)> {
    let words = job.argv.windows(2).filter(|pair| pair[0] != "-o").map(|pair| pair[1].as_str());
    let index = |word| job.files.iter().position(|(path, _)| *path == resolve(&job.folder, word));
    words.filter_map(|word| Some((word, index(word)?))).collect()
}
