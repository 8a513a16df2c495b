//! A slow network, made inside the generator. Bytes keep their order, as they do under TCP.

use std::time::Duration;

use tickpit_client::Connection;
use tokio::{
    io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, duplex, split},
    net::TcpStream,
    sync::mpsc,
    time::{Instant, sleep, sleep_until},
};

const BUFFER_BYTES: usize = 8 * 1024;
/// More than a stream has on its way at the longest delay. Past it, the sender is held back.
const MAX_PIECES_ON_THE_WAY: usize = 512;

/// What is added each way.
#[derive(Clone, Copy)]
pub(crate) struct Delay {
    pub least: Duration,
    pub jitter: Duration,
}

impl Delay {
    pub fn longest(self) -> Duration {
        self.least + self.jitter
    }

    fn draw(self) -> Duration {
        self.least + self.jitter.mul_f64(fastrand::f64())
    }

    /// Delays a request, and its answer.
    pub async fn around<T>(self, request: impl Future<Output = T>) -> T {
        if self.longest().is_zero() {
            return request.await;
        }
        sleep(self.draw()).await;
        let answer = request.await;
        sleep(self.draw()).await;
        answer
    }

    /// Delays all that passes through a socket, pings and their answers too.
    pub fn wrap(self, socket: TcpStream) -> Box<dyn Connection> {
        if self.longest().is_zero() {
            return Box::new(socket);
        }
        let (near, far) = duplex(BUFFER_BYTES);
        let ((from_player, to_player), (from_server, to_server)) =
            (split(far), socket.into_split());
        // Whichever side closes first ends both ways.
        tokio::spawn(async move {
            tokio::select! {
                () = self.carry(from_player, to_server) => {}
                () = self.carry(from_server, to_player) => {}
            }
        });
        Box::new(near)
    }

    async fn carry(self, mut from: impl AsyncRead + Unpin, mut to: impl AsyncWrite + Unpin) {
        let (send, mut on_the_way) = mpsc::channel(MAX_PIECES_ON_THE_WAY);
        let reading = async move {
            let mut buffer = vec![0; BUFFER_BYTES];
            while let Ok(count @ 1..) = from.read(&mut buffer).await
                && send.send((Instant::now() + self.draw(), buffer[..count].to_vec())).await.is_ok()
            {
            }
        };
        let writing = async move {
            while let Some((due, piece)) = on_the_way.recv().await {
                sleep_until(due).await;
                if to.write_all(&piece).await.is_err() {
                    break;
                }
            }
        };
        tokio::join!(reading, writing);
    }
}
