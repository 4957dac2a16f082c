//! Requests a second over kept-alive loopback connections, each with one request in flight.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use crate::contender::Contender;
use crate::requests::{Era, INITIALIZED, check};

const CONNECTIONS: usize = 32;
const DURATION: Duration = Duration::from_secs(1);

/// Requests a second, and the server's CPU microseconds for each. `mode` is `sessions`, for a
/// server's default settings, or `stateless`, for its fastest.
pub fn throughput(server: &Contender, era: Era, mode: &str) -> [f64; 2] {
    let mut child = server.start("hello-http", &[mode]);
    let output = BufReader::new(child.stdout.take().expect("it is piped"));
    let address = output.lines().next().and_then(Result::ok).expect("it prints its address");
    let mut clients: Vec<_> = (0..CONNECTIONS).map(|_| Client::open(&address, era)).collect();
    let (start, mut answered) = (Instant::now(), 0);
    clients.iter().for_each(|client| client.send(&era.echo(1, "hello")));
    while start.elapsed() < DURATION {
        let call = era.echo(answered + 2, "hello");
        for client in &mut clients {
            check(&client.receive(), "hello");
            client.send(&call);
            answered += 1;
        }
    }
    let rate = answered as f64 / start.elapsed().as_secs_f64();
    let [_, cpu] =
        crate::timed(|| _ = child.kill().and_then(|()| child.wait()).expect("the server ends"));
    [rate, cpu * 1e6 / answered as f64]
}

struct Client {
    socket: BufReader<TcpStream>,
    /// The start of each request, which gains the session's id if one is issued.
    head: String,
}

impl Client {
    fn open(address: &str, era: Era) -> Self {
        let head = format!(
            "POST /mcp HTTP/1.1\r\nHost: {address}\r\nContent-Type: application/json\r\n\
             Accept: application/json, text/event-stream\r\nMCP-Protocol-Version: {}\r\n",
            era.revision(),
        );
        let mut client =
            Self { socket: BufReader::new(TcpStream::connect(address).expect("it listens")), head };
        match era {
            Era::Modern => client.head += "Mcp-Method: tools/call\r\nMcp-Name: echo\r\n",
            Era::Legacy => {
                for message in [&era.opening(), INITIALIZED] {
                    client.send(message);
                    client.receive();
                }
            }
        }
        client
    }

    fn send(&self, body: &str) {
        let request = format!("{}Content-Length: {}\r\n\r\n{body}", self.head, body.len());
        self.socket.get_ref().write_all(request.as_bytes()).expect("the server reads");
    }

    /// The body of a response. A stream's is left in its chunks, which does for the check.
    fn receive(&mut self) -> String {
        let mut length = None;
        for line in
            self.socket.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty())
        {
            match line.split_once(": ") {
                Some(("content-length", value)) => length = value.parse().ok(),
                Some(("mcp-session-id", _)) if !self.head.contains(&line) => {
                    self.head += &format!("{line}\r\n")
                }
                _ => {}
            }
        }
        let mut body = String::new();
        match length {
            Some(length) => _ = self.socket.by_ref().take(length).read_to_string(&mut body),
            None => {
                while !body.ends_with("\r\n0\r\n\r\n")
                    && self.socket.read_line(&mut body).is_ok_and(|count| count > 0)
                {
                }
            }
        }
        body
    }
}
