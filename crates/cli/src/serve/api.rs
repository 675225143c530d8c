//! What `www/src/workers/served.ts` asks. Each request posts a query's record, and gets that of its answer.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::{DefaultBodyLimit, State};
use axum::routing::post;
use axum::{Json, Router};
use irpad_protocol::jobs::{Content, Job, JobResult};
use irpad_protocol::served::{Replacement, Session, Written};
use tokio::sync::watch;
use tokio::task::block_in_place;

use super::job;
use super::open_file::TestFile;
use super::tool_folder::ToolFolder;
use crate::runtime;

/// Room for all the files of a test, in base64.
const MAX_REQUEST_BYTES: usize = 512 << 20;
/// Browsers give up on an answer after some minutes.
const LONGEST_WAIT: Duration = Duration::from_secs(60);

pub struct Server {
    pub tools: ToolFolder,
    pub file: Option<TestFile>,
    pub time_limit: Duration,
    session: watch::Sender<Session>,
}

impl Server {
    pub fn new(tools: ToolFolder, file: Option<TestFile>, time_limit: Duration) -> Self {
        Self { tools, file, time_limit, session: watch::Sender::default() }
    }

    /// Those who wait hear of it, if it is a change.
    pub fn update_session(&self, update: impl FnOnce(&mut Session)) {
        self.session.send_if_modified(|session| {
            let before = session.clone();
            update(session);
            session.revision += u32::from(*session != before);
            session.revision != before.revision
        });
    }
}

type Shared = State<Arc<Server>>;

pub fn routes(server: Arc<Server>) -> Router {
    Router::new()
        .route("/tools/session", post(session))
        .route("/tools/job", post(run_job))
        .route("/tools/read", post(read_file))
        .route("/tools/write", post(write_file))
        .layer(DefaultBodyLimit::max(MAX_REQUEST_BYTES))
        .with_state(server)
}

async fn session(State(server): Shared, Json(known): Json<Option<u32>>) -> Json<Result<Session, String>> {
    let mut session = server.session.subscribe();
    _ = tokio::time::timeout(LONGEST_WAIT, session.wait_for(|session| Some(session.revision) != known)).await;
    Json(Ok(session.borrow().clone()))
}

/// If the page hangs up, this is dropped, which ends the program.
async fn run_job(State(server): Shared, Json(job): Json<Job>) -> Json<JobResult> {
    Json(runtime::tidily(job::run(&job, &server)).await)
}

async fn read_file(State(server): Shared, Json(path): Json<String>) -> Json<Result<Option<Content>, String>> {
    Json(server.file.as_ref().map_or(Ok(None), |file| block_in_place(|| file.read_beside(&path))))
}

async fn write_file(State(server): Shared, Json(new): Json<Replacement>) -> Json<Result<Written, String>> {
    let Some(file) = &server.file else { return Json(Err("irpad serve was started without a file".into())) };
    Json(runtime::tidily(async { block_in_place(|| file.write(&new)) }).await)
}
