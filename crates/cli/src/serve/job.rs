//! Runs a job with a program of the user's.

use std::io;
use std::time::Instant;

use irpad_lit::{Call, Exit};
use irpad_protocol::jobs::{Content, Finished, Job, JobResult};

use super::api::Server;
use super::workspace::Workspace;
use crate::child;
use crate::files::plain;

/// As much as the page's tools take as input.
const MAX_OUTPUT_BYTES: u64 = 64 << 20;

pub async fn run(job: &Job, server: &Server) -> JobResult {
    try_run(job, server).await.map_err(|error| plain(error).to_string())
}

async fn try_run(job: &Job, server: &Server) -> io::Result<Finished> {
    let refuse = |clause: String| Err(io::Error::other(clause));
    let name = job.argv.first().map_or("", String::as_str);
    let Some(program) = server.tools.find(name) else {
        return refuse(format!("the folder of tools has no program named '{name}'"));
    };
    let mut workspace = Workspace::new(server.file.as_ref())?;
    for (path, content) in &job.files {
        workspace.add_file(path, bytes(content)?)?;
    }
    for path in &job.folders {
        workspace.add_folder(path)?;
    }
    let folder = workspace.add_folder(&job.folder)?;
    if workspace.is_real(&job.folder) {
        return refuse("programs run only in a temporary folder; name files with %S, without `cd`".into());
    }
    let argv: Vec<_> = job.argv.iter().map(|word| workspace.for_the_disk(word)).collect();
    let env =
        job.env.iter().map(|(name, value)| (name.clone(), Some(workspace.for_the_disk(value)))).collect();
    let stdin = bytes(&job.stdin)?;
    let call = Call {
        argv: &argv,
        folder: &folder,
        env: &env,
        stdin: &stdin,
        joins_streams: job.joins_streams,
        named: &[],
    };

    let ran =
        child::run_async(&program, &call, Some(Instant::now() + server.time_limit), MAX_OUTPUT_BYTES).await;
    let status = match ran.exit {
        Exit::Status(status) => Some(status),
        Exit::Signal(_) => None,
        Exit::TimedOut => {
            let limit = server.time_limit.as_secs();
            return refuse(format!("{name} was ended after {limit} s; `irpad serve --timeout` allows more"));
        }
        Exit::NotStarted => {
            return refuse(format!(
                "{name} could not be run: {}",
                String::from_utf8_lossy(&ran.stderr).trim_end()
            ));
        }
    };
    let [stdout, stderr] = [ran.stdout, ran.stderr].map(|bytes| workspace.for_the_page(&bytes));
    Ok(Finished { status, stdout, stderr, files: workspace.made_files()? })
}

fn bytes(content: &Content) -> io::Result<Vec<u8>> {
    content.to_bytes().ok_or_else(|| io::Error::other("the job's base64 is damaged"))
}
