//! Open streams, from the runner's side.
//!
//! No frame is built for a socket that has not written the last one. The socket is marked as owed
//! one, and asks for it when it is ready, so a slow reader gets fewer frames and each is current.

use std::{
    collections::BTreeMap,
    sync::{
        Arc,
        atomic::{AtomicU8, Ordering},
    },
};

use tickpit_protocol::{CLOSE_GONE, CLOSE_TAKEN_OVER, Error, FrameOptions, ServerMessage};
use tickpit_session::{Channel, FrameRequest, PlayerNumber};
use tokio::sync::mpsc;

use super::Runner;
use crate::reply::to_json;

/// One frame waits at a time; the rest is room for the ends of matches and for closing.
const OUTBOX_MESSAGES: usize = 8;

const READY: u8 = 0;
const WRITING: u8 = 1;
const OWED: u8 = 2;

pub(crate) enum Outgoing {
    Frame(Vec<u8>),
    Note(Vec<u8>),
    Close(u16, &'static str),
}

/// Whom a stream is for.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Viewer {
    Player(PlayerNumber, FrameOptions),
    Spectator,
}

/// The socket's end of an outlet.
pub(crate) struct Inlet {
    pub id: u64,
    pub outbox: mpsc::Receiver<Outgoing>,
    flow: Arc<AtomicU8>,
}

impl Inlet {
    /// Says that a frame has been written. Gives true if a newer one is owed.
    pub fn frame_written(&self) -> bool {
        self.flow.swap(READY, Ordering::AcqRel) == OWED
    }
}

struct Outlet {
    viewer: Viewer,
    outbox: mpsc::Sender<Outgoing>,
    flow: Arc<AtomicU8>,
    edition_sent: Option<u64>,
    map_seen: Option<(u32, u64)>,
}

impl Outlet {
    fn player(&self) -> Option<PlayerNumber> {
        match self.viewer {
            Viewer::Player(player, _) => Some(player),
            Viewer::Spectator => None,
        }
    }

    /// Takes the socket for a frame if it is ready, and else marks it as owed one.
    fn claim(&self) -> bool {
        let next = |flow| Some(if flow == READY { WRITING } else { OWED });
        self.flow.fetch_update(Ordering::AcqRel, Ordering::Acquire, next) == Ok(READY)
    }
}

#[derive(Default)]
pub(super) struct Outlets {
    open: BTreeMap<u64, Outlet>,
    opened: u64,
}

impl Outlets {
    fn close_where(
        &mut self,
        code: u16,
        reason: &'static str,
        mut which: impl FnMut(&Outlet) -> bool,
    ) {
        for (_, outlet) in self.open.extract_if(.., |_, outlet| which(outlet)) {
            _ = outlet.outbox.try_send(Outgoing::Close(code, reason));
        }
    }

    pub fn close_all(&mut self, code: u16, reason: &'static str) {
        self.close_where(code, reason, |_| true);
    }
}

impl Runner {
    /// Opens a stream and gives it its first frame. A player's earlier stream is closed.
    pub fn connect(&mut self, viewer: Viewer) -> Result<Inlet, Error> {
        if let Viewer::Player(player, _) = viewer {
            self.session.open_stream(player)?;
            let reason = "a newer socket took over this seat";
            self.outlets
                .close_where(CLOSE_TAKEN_OVER, reason, |outlet| outlet.player() == Some(player));
            self.attend(player);
        }
        let (sender, outbox) = mpsc::channel(OUTBOX_MESSAGES);
        let flow = Arc::new(AtomicU8::new(READY));
        self.outlets.opened += 1;
        let id = self.outlets.opened;
        let outlet = Outlet {
            viewer,
            outbox: sender,
            flow: Arc::clone(&flow),
            edition_sent: None,
            map_seen: None,
        };
        self.outlets.open.insert(id, outlet);
        self.offer_frame(id, true);
        Ok(Inlet { id, outbox, flow })
    }

    pub fn disconnect(&mut self, id: u64) {
        if let Some(player) = self.outlets.open.remove(&id).and_then(|outlet| outlet.player()) {
            self.session.close_stream(player);
        }
    }

    pub fn is_connected(&self, id: u64) -> bool {
        self.outlets.open.contains_key(&id)
    }

    /// Sends a frame at once, with all that a first frame has.
    pub fn resync(&mut self, id: u64) -> Result<(), Error> {
        let Some(outlet) = self.outlets.open.get_mut(&id) else { return Ok(()) };
        (outlet.edition_sent, outlet.map_seen) = (None, None);
        if let Some(player) = outlet.player() {
            self.session.open_stream(player)?;
        }
        self.offer_frame(id, false);
        Ok(())
    }

    pub(super) fn refresh_stream_of(&mut self, player: PlayerNumber) {
        if let Some((&id, outlet)) =
            self.outlets.open.iter_mut().find(|(_, outlet)| outlet.player() == Some(player))
        {
            outlet.edition_sent = None;
            self.offer_frame(id, false);
        }
    }

    pub(super) fn drop_streams_of_lost_seats(&mut self) {
        let is_lost =
            |outlet: &Outlet| outlet.player().is_some_and(|player| !self.session.has_seat(player));
        self.outlets.close_where(CLOSE_GONE, "this seat has been given up", is_lost);
    }

    pub(super) fn offer_frames(&mut self, with_ending: bool) {
        let mut next = 0;
        while let Some((&id, _)) = self.outlets.open.range(next..).next() {
            self.offer_frame(id, with_ending);
            next = id + 1;
        }
    }

    /// Sends the current frame unless the socket has it or is busy. With `with_ending`, the last
    /// frame of a match and its result go even to a busy one, since a rematch may soon replace
    /// them.
    pub fn offer_frame(&mut self, id: u64, with_ending: bool) {
        let edition = Some(self.session.edition());
        let Some(outlet) =
            self.outlets.open.get_mut(&id).filter(|outlet| outlet.edition_sent != edition)
        else {
            return;
        };
        let result = with_ending.then(|| self.session.result()).flatten();
        if !outlet.claim() && result.is_none() {
            return;
        }
        outlet.edition_sent = edition;
        let (viewer, mut map_seen) = (outlet.viewer, outlet.map_seen);
        let frame = match viewer {
            Viewer::Player(player, options) => {
                let request = FrameRequest { channel: Channel::Stream, options };
                self.wrapped_frame(r#"{"type":"player-frame","frame":"#, player, &request, "}")
            }
            Viewer::Spectator => {
                Ok(to_json(&ServerMessage::World { world: Box::new(self.world(&mut map_seen)) }))
            }
        };
        let ending =
            result.map(|result| to_json(&ServerMessage::MatchEnded { result: Box::new(result) }));

        let Some(outlet) = self.outlets.open.get_mut(&id) else { return };
        outlet.map_seen = map_seen;
        let sent = frame.is_ok_and(|frame| {
            let mut messages =
                [Outgoing::Frame(frame)].into_iter().chain(ending.map(Outgoing::Note));
            messages.all(|message| outlet.outbox.try_send(message).is_ok())
        });
        if !sent {
            self.disconnect(id);
        }
    }
}
