//! Requests a second over kept-alive loopback connections, with no sessions on either side.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use crate::contender::Contender;
use crate::requests::{Era, check};

const CONNECTIONS: usize = 32;
const DURATION: Duration = Duration::from_secs(1);

pub fn throughput(server: &Contender, era: Era) -> f64 {
    let mut child = server.start("hello-http");
    let output = BufReader::new(child.stdout.take().expect("it is piped"));
    let address = output.lines().next().and_then(Result::ok).expect("it prints its address");
    let body = era.echo(1, "hello");
    let request = format!(
        "POST /mcp HTTP/1.1\r\nHost: {address}\r\nContent-Type: application/json\r\n\
         Accept: application/json, text/event-stream\r\nMCP-Protocol-Version: {}\r\n\
         Mcp-Method: tools/call\r\nMcp-Name: echo\r\nContent-Length: {}\r\n\r\n{body}",
        era.revision(),
        body.len(),
    );
    let send = |socket: &BufReader<TcpStream>| {
        socket.get_ref().write_all(request.as_bytes()).expect("the server reads")
    };
    let mut sockets: Vec<_> = (0..CONNECTIONS)
        .map(|_| BufReader::new(TcpStream::connect(&address).expect("it listens")))
        .collect();
    let (start, mut answered) = (Instant::now(), 0);
    sockets.iter().for_each(send);
    while start.elapsed() < DURATION {
        for socket in &mut sockets {
            check(&response(socket), "hello");
            send(socket);
            answered += 1;
        }
    }
    let rate = f64::from(answered) / start.elapsed().as_secs_f64();
    child.kill().and_then(|()| child.wait()).expect("the server ends");
    rate
}

fn response(socket: &mut BufReader<TcpStream>) -> String {
    let head = socket.lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let length = head.filter_map(|line| line.strip_prefix("content-length: ")?.parse().ok()).last();
    std::io::read_to_string(socket.take(length.expect("the response is not a stream")))
        .expect("the server writes")
}
