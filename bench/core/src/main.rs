//! Measures hello on mcp-core beside the same server on rmcp, and prints a Markdown table.
//!
//! The two take turns, and each figure is the median of several runs. Every reply is checked.
//! With the argument `build`, it times a clean build of each instead.

mod contender;
mod http;
mod pipes;
mod requests;

use std::time::Instant;

use contender::Contender;
use requests::Era;

const RUNS: usize = 5;

/// A measurement's name, and whether more is better.
type Row = (&'static str, bool);

fn main() {
    let contenders = [Contender::at("ours"), Contender::at("rmcp")];
    if std::env::args().nth(1).as_deref() == Some("build") {
        heading(&contenders);
        let rows = [("Clean release build, s", false), ("Clean release build, CPU s", false)];
        return compare(&contenders, 1, "", rows, Contender::clean_build);
    }
    contenders.iter().for_each(Contender::build);
    heading(&contenders);
    for era in [Era::Legacy, Era::Modern] {
        let label = &format!(" ({})", era.revision());
        let rows = [("Pipelined calls a second", true), ("CPU a call, µs", false)];
        compare(&contenders, RUNS, label, rows, |server| pipes::pipelined(server, era));
        compare(&contenders, RUNS, label, [("Round trip, µs", false)], |server| {
            [pipes::round_trip(server, era, 5, 2000) * 1e6]
        });
        compare(&contenders, RUNS, label, [("1 MiB echo, ms", false)], |server| {
            [pipes::round_trip(server, era, 1 << 20, 30) * 1e3]
        });
    }
    for (era, mode) in
        [(Era::Legacy, "sessions"), (Era::Legacy, "stateless"), (Era::Modern, "stateless")]
    {
        let label = &format!(" ({}, {mode})", era.revision());
        let rows = [("HTTP requests a second", true), ("HTTP CPU a request, µs", false)];
        compare(&contenders, RUNS, label, rows, |server| http::throughput(server, era, mode));
    }
    compare(&contenders, 21, "", [("Start to first reply, ms", false)], |server| {
        [pipes::start_up(server) * 1e3]
    });
    compare(&contenders, 1, "", [("Crates", false), ("Binary, kB", false)], Contender::size);
}

fn heading([_, theirs]: &[Contender; 2]) {
    println!("| | mcp-core | {} | Advantage |\n|---|--:|--:|--:|", theirs.dependency("rmcp"));
}

fn compare<const N: usize>(
    contenders: &[Contender; 2],
    runs: usize,
    label: &str,
    rows: [Row; N],
    measure: impl Fn(&Contender) -> [f64; N],
) {
    let runs: Vec<_> = (0..runs).map(|_| contenders.each_ref().map(&measure)).collect();
    for (row, (name, more_is_better)) in rows.into_iter().enumerate() {
        let [ours, theirs] =
            [0, 1].map(|side| median(runs.iter().map(|run| run[side][row]).collect()));
        let advantage = if more_is_better { ours / theirs } else { theirs / ours };
        let decimals = usize::from(ours < 100.0 && ours.fract() != 0.0);
        println!("| {name}{label} | {ours:.decimals$} | {theirs:.decimals$} | {advantage:.1}× |");
    }
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The seconds that `work` takes, and the CPU seconds of the child processes that it waits for.
fn timed(work: impl FnOnce()) -> [f64; 2] {
    let cpu = || {
        // SAFETY: `rusage` is plain numbers, and the call only fills it in.
        let usage = unsafe {
            let mut usage = std::mem::zeroed();
            libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
            usage
        };
        [usage.ru_utime, usage.ru_stime]
            .iter()
            .map(|time| time.tv_sec as f64 + time.tv_usec as f64 / 1e6)
            .sum::<f64>()
    };
    let (start, before) = (Instant::now(), cpu());
    work();
    [start.elapsed().as_secs_f64(), cpu() - before]
}
