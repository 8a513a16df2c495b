//! The sending side of a WebSocket, which an arena's runner and the socket's own task share.
//!
//! A message goes straight to the system from whoever has it. Handing it to the socket's task would
//! cost a wake-up and a copy for every frame. No send waits: what the system does not take at once
//! joins a backlog, which that task writes.

use std::{
    cell::RefCell,
    collections::VecDeque,
    io::{self, IoSlice},
    pin::Pin,
    sync::Arc,
    task::{Context, Poll},
    time::Duration,
};

use bytes::{Buf, Bytes};
use parking_lot::{Mutex, MutexGuard};
use socket2::SockRef;
use tickpit_websocket::Deflater;
use tokio::{io::AsyncWrite, net::tcp::OwnedWriteHalf, sync::Notify};
use tokio_tungstenite::tungstenite::protocol::frame::{
    FrameHeader,
    coding::{CloseCode, Control, Data, OpCode},
};

use super::in_flight::InFlight;

/// One frame waits at a time; the rest is room for the ends of matches.
const MAX_WAITING_PIECES: usize = 16;

const MAX_HEADER_BYTES: usize = 10;
const MAX_PARTS: usize = 4;

/// Up to this size, joining a message's parts here is quicker than having the system do it.
const MAX_JOINED_BYTES: usize = 8 * 1024;

thread_local! {
    static JOINED: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    static COMPRESSED: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// A close code and its reason.
pub(crate) type Closing = (u16, &'static str);

pub(crate) struct SocketWriter {
    socket: OwnedWriteHalf,
    state: Mutex<State>,
    has_work: Notify,
}

#[derive(Default)]
struct State {
    backlog: VecDeque<Bytes>,
    /// Small messages that wait to share a write with the next.
    held: Vec<u8>,
    /// On a compact stream. Messages must pass through it in the order in which they are written.
    deflater: Option<Deflater>,
    /// Messages that the socket's task has yet to compress. They follow the backlog.
    uncompressed: VecDeque<Bytes>,
    in_flight: InFlight,
    /// A frame was held back, for the backlog or for those that are unread.
    is_owed: bool,
    /// Once this is set, no more messages are taken.
    closing: Option<Closing>,
}

impl State {
    fn has_backlog(&self) -> bool {
        !self.backlog.is_empty() || !self.uncompressed.is_empty()
    }

    /// Call it before anything else is compressed or written.
    fn compress_what_waits(&mut self) {
        while let Some(text) = self.uncompressed.pop_front() {
            self.encode(&[&text], |state, header, payload| {
                state.backlog.push_back([header, payload[0]].concat().into());
            });
        }
    }

    /// Hands over a text message's header, and its payload in parts.
    #[inline]
    fn encode(&mut self, parts: &[&[u8]], take: impl FnOnce(&mut Self, &[u8], &[&[u8]])) {
        let header = &mut [0; MAX_HEADER_BYTES];
        let Some(deflater) = &mut self.deflater else {
            return take(
                self,
                text_header(parts.iter().map(|part| part.len()).sum(), false, header),
                parts,
            );
        };
        let mut payload = COMPRESSED.take();
        deflater.compress(parts, &mut payload);
        take(self, text_header(payload.len(), true, header), &[&payload]);
        payload.clear();
        payload.shrink_to(MAX_JOINED_BYTES);
        COMPRESSED.set(payload);
    }
}

impl SocketWriter {
    pub fn new(socket: OwnedWriteHalf, deflater: Option<Deflater>) -> Arc<Self> {
        let state = Mutex::new(State { deflater, ..State::default() });
        Arc::new(Self { socket, state, has_work: Notify::new() })
    }

    pub fn is_compact(&self) -> bool {
        self.state.lock().deflater.is_some()
    }

    /// Whether all that came before has been written, and most of it read. If not, the socket is noted as owed a frame.
    pub fn is_ready_for_a_frame(&self) -> bool {
        let mut state = self.state.lock();
        state.is_owed = state.has_backlog() || state.in_flight.is_full();
        !state.is_owed
    }

    /// Sends one text message, made of up to four parts.
    pub fn send(&self, parts: &[&[u8]]) {
        if let Some(mut state) = self.open_state() {
            self.write_message(&mut state, parts, &[]);
        }
    }

    /// As [`Self::send`], for a frame that goes stale. Only a few of those are left unread at a time.
    pub fn send_real_time_frame(&self, parts: &[&[u8]], steps: u64) {
        let Some(mut state) = self.open_state() else { return };
        let ping = state.in_flight.note_frame(steps).map(ping);
        self.write_message(&mut state, parts, ping.as_ref().map_or(&[], |ping| ping));
    }

    fn write_message(&self, state: &mut State, parts: &[&[u8]], after: &[u8]) {
        state.compress_what_waits();
        state.encode(parts, |state, header, parts| {
            let mut slices = [IoSlice::new(after); 2 + MAX_PARTS];
            slices[0] = IoSlice::new(header);
            slices[1..].iter_mut().zip(parts).for_each(|(slice, part)| *slice = IoSlice::new(part));
            self.write(state, &slices[..parts.len() + 2]);
        });
    }

    /// Sends a ping that asks for nothing, so that a proxy does not take the socket for idle.
    pub fn keep_alive(&self) {
        if let Some(mut state) = self.open_state().filter(|state| !state.has_backlog()) {
            self.write(&mut state, &[IoSlice::new(&ping(0))]);
        }
    }

    /// Returns `None` for a pong that answers no frame's ping, and otherwise whether a frame is owed.
    pub fn note_pong(&self, payload: &[u8]) -> Option<bool> {
        let (number, mut state) = (u64::from_be_bytes(payload.try_into().ok()?), self.state.lock());
        state.in_flight.note_pong(number).then(|| std::mem::take(&mut state.is_owed))
    }

    /// For how long frames have been held back because the client reads none.
    pub fn unread_for(&self) -> Duration {
        self.state.lock().in_flight.full_since.map_or(Duration::ZERO, |since| since.elapsed())
    }

    /// Keeps a text message until the next is sent, or until it is [released](Self::release).
    pub fn hold(&self, text: &[u8]) {
        let Some(mut state) = self.open_state() else { return };
        state.compress_what_waits();
        state.encode(&[text], |state, header, payload| {
            state.held.extend_from_slice(header);
            state.held.extend_from_slice(payload[0]);
        });
    }

    pub fn release(&self) {
        self.write(&mut self.state.lock(), &[]);
    }

    /// Leaves a text message to the socket's task, so that a crowd costs the sender little.
    pub fn send_later(&self, text: Bytes) {
        let Some(mut state) = self.open_state() else { return };
        if !state.held.is_empty() {
            self.write(&mut state, &[]);
        }
        if state.deflater.is_some() {
            state.uncompressed.push_back(text);
        } else {
            let header =
                Bytes::copy_from_slice(text_header(text.len(), false, &mut [0; MAX_HEADER_BYTES]));
            state.backlog.extend([header, text]);
        }
        self.has_work.notify_one();
    }

    /// Has the socket closed once its backlog is written. The first cause stands.
    pub fn close(&self, closing: Closing) {
        let mut state = self.state.lock();
        self.write(&mut state, &[]);
        state.closing.get_or_insert(closing);
        self.has_work.notify_one();
    }

    fn open_state(&self) -> Option<MutexGuard<'_, State>> {
        let mut state = self.state.lock();
        if state.backlog.len() + state.uncompressed.len() >= MAX_WAITING_PIECES {
            state
                .closing
                .get_or_insert((CloseCode::Policy.into(), "this socket fell too far behind"));
        }
        state.closing.is_none().then_some(state)
    }

    /// Writes what is held, and then these.
    fn write(&self, state: &mut State, more: &[IoSlice<'_>]) {
        state.compress_what_waits();
        let State { backlog, held, .. } = state;
        let mut all = [IoSlice::new(&[]); 3 + MAX_PARTS];
        let mut count = 0;
        for &slice in [IoSlice::new(held)].iter().chain(more).filter(|slice| !slice.is_empty()) {
            (all[count], count) = (slice, count + 1);
        }
        let mut slices = &mut all[..count];
        if backlog.is_empty() && count > 0 {
            // The socket's task meets any failure again, and deals with it.
            let written = self.send_now(slices).unwrap_or(0);
            IoSlice::advance_slices(&mut slices, written);
        }
        if !slices.is_empty() {
            let rest: Vec<&[u8]> = slices.iter().map(|slice| &**slice).collect();
            backlog.push_back(rest.concat().into());
            self.has_work.notify_one();
        }
        held.clear();
    }

    fn send_now(&self, slices: &[IoSlice<'_>]) -> io::Result<usize> {
        let socket = SockRef::from(self.socket.as_ref());
        if slices.iter().map(|slice| slice.len()).sum::<usize>() > MAX_JOINED_BYTES {
            return socket.send_vectored(slices);
        }
        JOINED.with_borrow_mut(|joined| {
            joined.clear();
            slices.iter().for_each(|slice| joined.extend_from_slice(slice));
            socket.send(joined)
        })
    }

    /// Waits until there may be a backlog, or a close.
    pub async fn work(&self) {
        self.has_work.notified().await;
    }

    pub fn has_backlog(&self) -> bool {
        self.state.lock().has_backlog()
    }

    pub fn closing(&self) -> Option<Closing> {
        self.state.lock().closing
    }

    /// Writes the backlog. Returns true if the socket is owed a frame.
    pub async fn flush(&self) -> io::Result<bool> {
        loop {
            match self.write_some() {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                    self.socket.writable().await?
                }
                Err(error) => return Err(error),
                Ok(Some(is_owed)) => return Ok(is_owed),
                Ok(None) => {}
            }
        }
    }

    /// Once the backlog is gone, returns whether a frame is owed.
    fn write_some(&self) -> io::Result<Option<bool>> {
        let mut state = self.state.lock();
        state.compress_what_waits();
        if state.backlog.is_empty() {
            return Ok(Some(std::mem::take(&mut state.is_owed)));
        }
        let slices: Vec<_> = state.backlog.iter().map(|piece| IoSlice::new(piece)).collect();
        let mut written = self.socket.try_write_vectored(&slices)?;
        state.backlog.retain_mut(|piece| {
            let taken = written.min(piece.len());
            written -= taken;
            piece.advance(taken);
            !piece.is_empty()
        });
        Ok(None)
    }
}

fn ping(number: u64) -> [u8; 10] {
    let mut bytes = [0; 10];
    let header = FrameHeader { opcode: OpCode::Control(Control::Ping), ..FrameHeader::default() };
    header.format(8, &mut &mut bytes[..]).expect("an unmasked header fits");
    bytes[2..].copy_from_slice(&number.to_be_bytes());
    bytes
}

fn text_header(length: usize, is_compressed: bool, buffer: &mut [u8; MAX_HEADER_BYTES]) -> &[u8] {
    let header = FrameHeader {
        opcode: OpCode::Data(Data::Text),
        rsv1: is_compressed,
        ..FrameHeader::default()
    };
    header.format(length as u64, &mut &mut buffer[..]).expect("an unmasked header fits");
    &buffer[..header.len(length as u64)]
}

/// What the WebSocket library writes its pongs and closes to. It writes whole frames, and each is
/// taken whole, so none can land inside a message.
pub(crate) struct Controls(pub Arc<SocketWriter>);

impl AsyncWrite for Controls {
    fn poll_write(
        self: Pin<&mut Self>,
        _: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.0.write(&mut self.0.state.lock(), &[IoSlice::new(bytes)]);
        Poll::Ready(Ok(bytes.len()))
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}
