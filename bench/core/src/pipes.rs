//! Measurements over a child process's standard input and output.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, ChildStdout};
use std::time::Instant;

use crate::contender::Contender;
use crate::requests::{Era, INITIALIZED, check, prose};
use crate::{median, timed};

const CALLS: usize = 30_000;
/// How many calls are written at a time. Two such bursts are kept in flight.
const BURST: usize = 128;

struct Session {
    child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    line: String,
}

impl Session {
    fn open(server: &Contender, era: Era) -> Self {
        let mut child = server.start("hello", &[]);
        let (input, output) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let mut session = Self {
            child,
            input,
            output: BufReader::with_capacity(1 << 16, output),
            line: String::new(),
        };
        session.send(&era.opening());
        assert!(session.receive().contains("capabilities"));
        if era == Era::Legacy {
            session.send(INITIALIZED);
        }
        session
    }

    fn send(&mut self, lines: &str) {
        self.input.write_all(lines.as_bytes()).expect("the server reads");
    }

    fn receive(&mut self) -> &str {
        self.line.clear();
        self.output.read_line(&mut self.line).expect("the server writes");
        &self.line
    }

    fn close(mut self) {
        drop(self.input);
        self.child.wait().expect("the server ends");
    }
}

/// Calls a second, and the server's CPU microseconds for each, start-up included.
pub fn pipelined(server: &Contender, era: Era) -> [f64; 2] {
    let calls: Vec<_> = (1..=CALLS).map(|id| era.echo(id, "hello")).collect();
    let bursts: Vec<_> = calls.chunks(BURST).map(|burst| (burst.concat(), burst.len())).collect();
    let mut session = Session::open(server, era);
    let [seconds, _] = timed(|| {
        let mut owed = 0;
        for (lines, count) in &bursts {
            session.send(lines);
            (0..std::mem::replace(&mut owed, *count))
                .for_each(|_| check(session.receive(), "hello"));
        }
        (0..owed).for_each(|_| check(session.receive(), "hello"));
    });
    let [_, cpu] = timed(|| session.close());
    [CALLS as f64 / seconds, cpu * 1e6 / CALLS as f64]
}

/// The median seconds from sending `bytes` of text to having them back, one call at a time.
pub fn round_trip(server: &Contender, era: Era, bytes: usize, calls: usize) -> f64 {
    let (mut session, text) = (Session::open(server, era), prose(bytes));
    let seconds = (1..=calls).map(|id| {
        let (call, start) = (era.echo(id, &text), Instant::now());
        session.send(&call);
        let reply = session.receive();
        let seconds = start.elapsed().as_secs_f64();
        check(reply, &text);
        seconds
    });
    let seconds = median(seconds.collect());
    session.close();
    seconds
}

pub fn start_up(server: &Contender) -> f64 {
    let start = Instant::now();
    let session = Session::open(server, Era::Legacy);
    let seconds = start.elapsed().as_secs_f64();
    session.close();
    seconds
}
