//! Running programs is for the one page that was given the secret.

use std::fmt;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::http::header::{AUTHORIZATION, HOST, HeaderName, ORIGIN, X_FRAME_OPTIONS};
use axum::middleware::{Next, from_fn, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use constant_time_eq::constant_time_eq;

#[derive(Clone, Copy)]
pub struct Secret(u128);

impl Secret {
    pub fn new() -> Result<Self, String> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).map_err(|error| format!("cannot make a secret: {error}"))?;
        Ok(Self(u128::from_le_bytes(bytes)))
    }
}

impl fmt::Display for Secret {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:032x}", self.0)
    }
}

/// A request is refused before its body is read.
pub fn protect(site: Router, api: Router, secret: Secret) -> Router {
    site.merge(api.route_layer(from_fn_with_state(secret, only_the_page))).layer(from_fn(only_loopback))
}

fn header(request: &Request, name: HeaderName) -> &str {
    request.headers().get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
}

/// Another site can make its own name lead to 127.0.0.1. Any port will do, since `ssh -L` may change it.
async fn only_loopback(request: Request, next: Next) -> Response {
    let host = header(&request, HOST);
    let name = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(host, |it| it.0);
    if !matches!(name, "127.0.0.1" | "localhost") {
        return (StatusCode::FORBIDDEN, "irpad serve answers only to 127.0.0.1 and localhost")
            .into_response();
    }
    // In a frame, another site could lure the user into agreeing to run its commands.
    ([(X_FRAME_OPTIONS, "DENY")], next.run(request).await).into_response()
}

async fn only_the_page(State(secret): State<Secret>, request: Request, next: Next) -> Response {
    if header(&request, ORIGIN).strip_prefix("http://") != Some(header(&request, HOST)) {
        return (StatusCode::FORBIDDEN, "irpad serve runs programs only for its own page").into_response();
    }
    if !constant_time_eq(header(&request, AUTHORIZATION).as_bytes(), format!("Bearer {secret}").as_bytes()) {
        let refusal = "irpad serve was started again; open the address that it printed";
        return (StatusCode::UNAUTHORIZED, refusal).into_response();
    }
    next.run(request).await
}
