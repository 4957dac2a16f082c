//! Serves newline-delimited JSON over any byte stream.
//!
//! Reading and writing are independent loops that meet at the outbox, so a client that is slow to
//! read can still cancel a request or answer a question.

use std::future::poll_fn;
use std::io::{self, ErrorKind};
use std::pin::pin;
use std::sync::Arc;

use bytes::BytesMut;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::task::JoinSet;
use tokio_util::codec::Decoder;
use tokio_util::sync::CancellationToken;

use crate::Server;
use crate::connection::{Connection, Step};
use crate::handler::context::Origin;
use crate::wire::codec::{Line, LineCodec};
use crate::wire::message::Message;
use crate::wire::outbox::Outbox;

/// What a pipe holds on Linux.
pub(super) const READ_BYTES: usize = 64 * 1024;

impl Server {
    /// Serves one client over a pair of streams, such as the halves of a socket.
    ///
    /// When the input ends, requests in flight are answered, up to
    /// [`Limits::drain_timeout`](crate::Limits::drain_timeout). When the client stops taking
    /// output, they are cancelled. Neither is an error.
    pub async fn serve(
        &self,
        input: impl AsyncRead + Unpin,
        output: impl AsyncWrite + Unpin,
    ) -> io::Result<()> {
        let link = Link::new(self);
        link.run(link.read(input), link.write(output)).await
    }
}

/// A connection and the queue of its output.
#[derive(Clone)]
pub(super) struct Link {
    connection: Arc<Connection>,
    origin: Origin,
}

impl Link {
    pub fn new(server: &Server) -> Self {
        let outbox = Outbox::new(server.0.limits.output_bytes);
        let connection =
            Connection::new(server.clone(), Some(outbox.clone()), CancellationToken::new());
        Self { connection, origin: Origin { outbox, caller: None, revision: None } }
    }

    /// Runs both loops until the writer ends, which it does last unless the client has gone.
    pub async fn run(
        &self,
        reading: impl Future<Output = io::Result<()>>,
        writing: impl Future<Output = io::Result<()>>,
    ) -> io::Result<()> {
        let _hang_up = HangUp(self);
        let (mut reading, mut writing) = (pin!(reading), pin!(writing));
        let mut read = None;
        let written = poll_fn(|waker| {
            if read.is_none()
                && let std::task::Poll::Ready(result) = reading.as_mut().poll(waker)
            {
                read = Some(result);
                self.origin.outbox.close();
            }
            writing.as_mut().poll(waker)
        });
        match written.await.and(read.unwrap_or(Ok(()))) {
            Err(error)
                if matches!(error.kind(), ErrorKind::BrokenPipe | ErrorKind::ConnectionReset) =>
            {
                Ok(())
            }
            result => result,
        }
    }

    pub async fn read(&self, input: impl AsyncRead + Unpin) -> io::Result<()> {
        let mut requests = JoinSet::new();
        let result = self.read_lines(input, &mut requests).await;
        self.origin.outbox.flush();
        self.connection.closing.cancel();
        let timeout = self.connection.server.0.limits.drain_timeout;
        let is_owed = !requests.is_empty() && !self.origin.outbox.is_closed();
        if is_owed && tokio::time::timeout(timeout, finish(&mut requests)).await.is_err() {
            self.connection.stop_requests();
            finish(&mut requests).await;
        }
        result
    }

    async fn read_lines(
        &self,
        mut input: impl AsyncRead + Unpin,
        requests: &mut JoinSet<()>,
    ) -> io::Result<()> {
        let outbox = &self.origin.outbox;
        let mut codec = LineCodec::new(self.connection.server.0.limits.message_bytes);
        let mut buffer = BytesMut::new();
        while !outbox.is_closed() {
            if let Some(line) = codec.decode(&mut buffer)? {
                self.dispatch(&line, requests);
                outbox.room().await;
                tokio::task::coop::consume_budget().await;
                continue;
            }
            outbox.flush();
            buffer.reserve(READ_BYTES);
            if input.read_buf(&mut buffer).await? == 0 {
                codec.decode_eof(&mut buffer)?.inspect(|line| self.dispatch(line, requests));
                break;
            }
        }
        Ok(())
    }

    fn dispatch(&self, line: &Line, requests: &mut JoinSet<()>) {
        let message = match line {
            Line::Whole(bytes) => Message::parse(bytes),
            Line::Oversized { head, tail } => {
                Message::oversized(head, tail, self.connection.server.0.limits.message_bytes)
            }
        };
        match self.connection.receive(message, &self.origin) {
            Step::Done(None) => {}
            Step::Done(Some(reply)) => self.origin.outbox.feed(reply.json),
            Step::Pending(work) => {
                while requests.try_join_next().is_some() {}
                let outbox = self.origin.outbox.clone();
                requests.spawn(async move {
                    if let Some(reply) = work.await {
                        outbox.send(reply.json);
                    }
                });
            }
        }
    }

    pub async fn write(&self, mut output: impl AsyncWrite + Unpin) -> io::Result<()> {
        while let Some(lines) = self.origin.outbox.take().await {
            output.write_all(&lines).await?;
            output.flush().await?;
        }
        Ok(())
    }
}

async fn finish(requests: &mut JoinSet<()>) {
    while requests.join_next().await.is_some() {}
}

/// Stops everything that a connection started, however serving it ends.
struct HangUp<'a>(&'a Link);

impl Drop for HangUp<'_> {
    fn drop(&mut self) {
        self.0.origin.outbox.close();
        self.0.connection.stop_requests();
    }
}
