//! Who may look, and who may write.

use anyhow::{Context, Result};
use axum::extract::Request;
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

const POLICY: &str =
    "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'";
const SECRET_HEADER: &str = "x-kf-secret";

pub fn new_secret() -> Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes)
        .ok()
        .context("the system gave no random numbers; use `--read-only`")?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

fn is_loopback(authority: &str) -> bool {
    let with_port = authority.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok());
    let host = with_port.map_or(authority, |(host, _)| host);
    ["127.0.0.1", "localhost", "[::1]"].iter().any(|name| host.eq_ignore_ascii_case(name))
}

/// Another site can point its own name at 127.0.0.1, but it cannot make a browser send our Host.
pub async fn guard(request: Request, next: Next) -> Response {
    let headers = request.headers();
    let text = |name| {
        headers.get(name).map(|value: &header::HeaderValue| value.to_str().unwrap_or_default())
    };
    let is_local = text(header::HOST).is_some_and(is_loopback)
        && text(header::ORIGIN)
            .is_none_or(|origin| origin.strip_prefix("http://").is_some_and(is_loopback));
    if !is_local {
        return (StatusCode::FORBIDDEN, "kf preview answers only at 127.0.0.1 or localhost")
            .into_response();
    }
    let headers = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    (headers, next.run(request).await).into_response()
}

/// Anyone on this machine can reach the port, and so can a page from another port of it.
pub fn check_writer(headers: &HeaderMap, secret: Option<&str>) -> Result<(), &'static str> {
    let secret = secret.ok_or("this preview is read-only")?;
    let bytes = |name: &str| headers.get(name).map_or(&b""[..], |value| value.as_bytes());
    let (given, is_own_page) =
        (bytes(SECRET_HEADER), bytes("origin") == [b"http://", bytes("host")].concat());
    // Every byte is looked at, so that the time taken tells nothing.
    let difference =
        given.iter().zip(secret.bytes()).fold(0, |sum, (one, other)| sum | (one ^ other));
    let is_allowed = is_own_page && given.len() == secret.len() && difference == 0;
    if is_allowed {
        Ok(())
    } else {
        Err("to edit, open the whole address that `kf preview` printed")
    }
}
