//! Who may look at the preview, and who may write to the script through it.

use axum::extract::Request;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::secret::Secret;

const CONTENT_POLICY: &str =
    "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'";
const SECRET_HEADER: &str = "x-kf-secret";

/// The middleware that refuses requests from other sites, and adds protective headers to the rest.
pub async fn guard(request: Request, next: Next) -> Response {
    if !is_local(request.headers()) {
        let reason = "kf preview answers only at 127.0.0.1 or localhost";
        return (StatusCode::FORBIDDEN, reason).into_response();
    }
    let headers = [
        (header::CONTENT_SECURITY_POLICY, CONTENT_POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    (headers, next.run(request).await).into_response()
}

/// Another site can point its own name at 127.0.0.1, but it cannot make a browser send our Host.
fn is_local(headers: &HeaderMap) -> bool {
    let has_local_host =
        headers.get(header::HOST).is_some_and(|host| host.to_str().is_ok_and(is_loopback));
    has_local_host && headers.get(header::ORIGIN).is_none_or(is_local_origin)
}

fn is_local_origin(origin: &HeaderValue) -> bool {
    origin.to_str().unwrap_or_default().strip_prefix("http://").is_some_and(is_loopback)
}

/// Whether `authority`, a host with or without a port, is one of this machine's names for itself.
fn is_loopback(authority: &str) -> bool {
    let host = match authority.rsplit_once(':') {
        Some((host, port)) if port.parse::<u16>().is_ok() => host,
        _ => authority,
    };
    ["127.0.0.1", "localhost", "[::1]"].iter().any(|name| host.eq_ignore_ascii_case(name))
}

/// Refuses an edit unless it comes from the preview's own page, with the secret. Anyone on this
/// machine can reach the port, and so can a page from another port of it.
pub fn check_writer(headers: &HeaderMap, secret: Option<&Secret>) -> Result<(), &'static str> {
    let secret = secret.ok_or("this preview is read-only")?;
    let own_origin = [b"http://", header_bytes(headers, "host")].concat();
    let is_own_page = header_bytes(headers, "origin") == own_origin;
    let has_secret =
        equal_in_constant_time(header_bytes(headers, SECRET_HEADER), secret.text.as_bytes());
    if is_own_page && has_secret {
        Ok(())
    } else {
        Err("to edit, open the whole address that `kf preview` printed")
    }
}

fn header_bytes<'a>(headers: &'a HeaderMap, name: &str) -> &'a [u8] {
    headers.get(name).map(HeaderValue::as_bytes).unwrap_or_default()
}

/// Looks at every byte, so that the time taken does not tell how many of them match.
fn equal_in_constant_time(one: &[u8], other: &[u8]) -> bool {
    let mut difference = 0;
    for (a, b) in one.iter().zip(other) {
        difference |= a ^ b;
    }
    one.len() == other.len() && difference == 0
}
