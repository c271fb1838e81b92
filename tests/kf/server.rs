//! A running `kf preview`, and requests to it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Child;

use serde_json::Value;

use crate::support::{Folder, signal, wait_until};

/// A preview process, which is stopped when this is dropped.
pub struct Preview {
    child: Child,
    pub address: String,
    pub secret: String,
}

impl Preview {
    pub fn start(folder: &Folder, options: &str) -> Self {
        Self::start_on("Script.kfs", folder, options)
    }

    pub fn start_on(file: &str, folder: &Folder, options: &str) -> Self {
        let size = if options.contains("--size") { "" } else { "--size 32x24" };
        let mut child = folder.start(&format!("preview {file} --port 0 {size} {options}"));
        let greeting =
            BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let url = greeting.split(' ').nth(2).unwrap();
        let address = url.split('/').nth(2).unwrap().to_owned();
        let secret = url.split('#').nth(1).unwrap_or_default().to_owned();
        Self { child, address, secret }
    }

    /// Sends a request with just these headers, and returns the status and the body.
    pub fn ask(&self, request: &str, headers: &str) -> (u16, Vec<u8>) {
        self.send(&format!("{request} HTTP/1.0\r\n{headers}\r\n"))
    }

    pub fn origin(&self) -> String {
        format!("http://{}", self.address)
    }

    pub fn post(&self, route: &str, body: &Value, headers: &str) -> (u16, String) {
        let (status, answer) = self.post_for_bytes(route, body, headers);
        (status, String::from_utf8(answer).unwrap())
    }

    pub fn post_for_bytes(&self, route: &str, body: &Value, headers: &str) -> (u16, Vec<u8>) {
        let host = &self.address;
        let length = body.to_string().len();
        self.send(&format!(
            "POST {route} HTTP/1.0\r\nHost: {host}\r\n{headers}\
             Content-Type: application/json\r\nContent-Length: {length}\r\n\r\n{body}"
        ))
    }

    pub fn edit(&self, change: &Value, origin: &str, secret: &str) -> (u16, String) {
        let origin =
            if origin.is_empty() { String::new() } else { format!("Origin: {origin}\r\n") };
        self.post("/edit", change, &format!("{origin}X-Kf-Secret: {secret}\r\n"))
    }

    /// Sends an edit as the page does, and returns the answer.
    pub fn change(&self, change: &Value) -> Value {
        serde_json::from_str(&self.edit(change, &self.origin(), &self.secret).1).unwrap()
    }

    fn send(&self, request: &str) -> (u16, Vec<u8>) {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        let mut response = Vec::new();
        stream.read_to_end(&mut response).unwrap();

        let status = str::from_utf8(&response["HTTP/1.0 ".len()..][..3]).unwrap().parse().unwrap();
        let headers_end = response.windows(4).position(|four| four == b"\r\n\r\n").unwrap();
        (status, response[headers_end + 4..].to_vec())
    }

    pub fn request(&self, request: &str) -> (u16, Vec<u8>) {
        self.ask(request, &format!("Host: {}\r\n", self.address))
    }

    pub fn json(&self, route: &str) -> Value {
        serde_json::from_slice(&self.request(&format!("GET {route}")).1).unwrap()
    }

    /// Waits until the preview's state passes a test.
    pub fn wait_for(&self, is_so: impl Fn(&Value) -> bool) {
        wait_until(|| is_so(&self.json("/state/0")));
    }
}

impl Drop for Preview {
    fn drop(&mut self) {
        if cfg!(unix) {
            signal(self.child.id(), "INT");
        } else {
            self.child.kill().unwrap();
        }
        self.child.wait().unwrap();
    }
}
