//! Serves on standard input and output, and keeps everything else off them.
//!
//! tokio's own stdin hands every read to a thread pool, and a read left waiting there keeps the
//! runtime from shutting down. Non-blocking pipes would be Unix only, and would leak their mode
//! to whoever shares them. So each direction gets a plain thread, and blocks on it.

use std::fs::File;
use std::io::{self, Read, Write};
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll};

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::runtime::Handle;
use tokio::sync::oneshot;

use super::stream::Link;
use crate::{Server, lock};

/// The process's real standard input and output, once they have been moved out of reach.
static PROTOCOL: Mutex<Option<(Blocking, Blocking)>> = Mutex::new(None);

/// Reserves standard input and output for the protocol, now rather than when serving starts.
///
/// From here on, whatever Rust code, a C library or a child process prints to stdout goes to
/// stderr, and whatever reads stdin finds it empty. [`Server::serve_stdio`] does this itself; call
/// it first only if start-up code might print.
pub fn guard_stdio() -> io::Result<()> {
    protocol().map(drop)
}

impl Server {
    /// Serves the client on standard input and output, as [`Server::serve`] does on other streams,
    /// and with the protection of [`guard_stdio`]. Any tokio runtime with timers will do.
    pub async fn serve_stdio(&self) -> io::Result<()> {
        let (input, output) = protocol()?;
        let link = Link::new(self);
        let (reader, writer) = (link.clone(), link.clone());
        let reading = on_thread("mcp-stdin", async move { reader.read(input).await });
        let writing = on_thread("mcp-stdout", async move { writer.write(output).await });
        link.run(reading, writing).await
    }
}

async fn on_thread(
    name: &str,
    work: impl Future<Output = io::Result<()>> + Send + 'static,
) -> io::Result<()> {
    let (runtime, (sender, receiver)) = (Handle::current(), oneshot::channel());
    std::thread::Builder::new()
        .name(name.into())
        .spawn(move || _ = sender.send(runtime.block_on(work)))?;
    receiver.await.map_err(io::Error::other)?
}

fn protocol() -> io::Result<(Blocking, Blocking)> {
    let mut protocol = lock(&PROTOCOL);
    if let Some(streams) = &*protocol {
        return Ok(streams.clone());
    }
    let streams =
        (Blocking(duplicate(io::stdin())?.into()), Blocking(duplicate(io::stdout())?.into()));
    divert()?;
    Ok(protocol.insert(streams).clone())
}

/// A copy that child processes do not inherit.
#[cfg(unix)]
fn duplicate(stream: impl std::os::fd::AsFd) -> io::Result<File> {
    stream.as_fd().try_clone_to_owned().map(File::from)
}

/// A copy that child processes do not inherit.
#[cfg(windows)]
fn duplicate(stream: impl std::os::windows::io::AsHandle) -> io::Result<File> {
    stream.as_handle().try_clone_to_owned().map(File::from)
}

/// Points descriptor 0 at the null device and descriptor 1 at stderr, closing what they were.
#[expect(unsafe_code, reason = "the standard library cannot redirect a standard stream")]
fn divert() -> io::Result<()> {
    let checked = |result| if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result) };
    let null = if cfg!(windows) { c"NUL" } else { c"/dev/null" };
    // SAFETY: the path is a C string, the descriptor that is closed was opened here, and the
    // standard descriptors stay open throughout, which is all that their users rely on.
    unsafe {
        let null = checked(libc::open(null.as_ptr(), libc::O_RDONLY))?;
        checked(libc::dup2(null, 0))?;
        libc::close(null);
        checked(libc::dup2(2, 1))?;
    }
    // Rust uses the process's handles, which the C runtime updates only in a console program.
    #[cfg(windows)]
    {
        #[link(name = "kernel32")]
        unsafe extern "system" {
            fn SetStdHandle(which: u32, handle: isize) -> i32;
        }
        for (which, descriptor) in [(-10_i32, 0), (-11, 1)] {
            // SAFETY: both descriptors were just opened, so their handles are valid.
            if unsafe { SetStdHandle(which.cast_unsigned(), libc::get_osfhandle(descriptor)) } == 0
            {
                return Err(io::Error::last_os_error());
            }
        }
    }
    Ok(())
}

/// A file behind the async traits, for a thread that has nothing else to do while it waits.
#[derive(Clone)]
struct Blocking(Arc<File>);

/// Repeats an operation that a signal interrupted, or that found a non-blocking stream not ready.
fn patiently(mut operation: impl FnMut() -> io::Result<usize>) -> io::Result<usize> {
    loop {
        match operation() {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                std::thread::sleep(std::time::Duration::from_millis(1));
            }
            result => return result,
        }
    }
}

impl AsyncRead for Blocking {
    fn poll_read(
        mut self: Pin<&mut Self>,
        _: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        // The space must be zeroed first, so no more is taken than a pipe can fill.
        let space =
            buffer.initialize_unfilled_to(buffer.remaining().min(super::stream::READ_BYTES));
        let count = patiently(|| self.0.read(space));
        Poll::Ready(count.map(|count| buffer.advance(count)))
    }
}

impl AsyncWrite for Blocking {
    fn poll_write(
        mut self: Pin<&mut Self>,
        _: &mut Context,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        Poll::Ready(patiently(|| self.0.write(bytes)))
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}
