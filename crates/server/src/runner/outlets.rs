//! Open streams, from the runner's side.
//!
//! No frame is built for a socket that has not written the last one. The socket is marked as owed
//! one, and asks for it when it is ready, so a slow reader gets fewer frames and each is current.

use std::{cell::RefCell, collections::BTreeMap, sync::Arc, time::Duration};

use bytes::Bytes;
use tickpit_protocol::{
    CLOSE_GONE, CLOSE_TAKEN_OVER, Error, ErrorCode, FrameOptions, ServerMessage, WorldView,
};
use tickpit_session::{Channel, FrameRequest, PlayerNumber};

use super::{Runner, seats::BYTES_BURST};
use crate::{pace::Pace, reply::to_json, wire::Wire};

/// A first frame can be very large, and its buffer is not kept.
const KEPT_BUFFER_BYTES: usize = 64 * 1024;

/// Each onlooker costs its match a frame a step.
const MAX_ONLOOKERS: usize = 64;
const MAX_ONLOOKERS_OF_A_SEAT: usize = 8;

const SEAT_GIVEN_UP: &str = "this seat has been given up";

thread_local! {
    /// All of a thread's frames are built here, so it is always in the cache.
    static FRAME_BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Whom a stream is for.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Viewer {
    Player(PlayerNumber, FrameOptions),
    Spectator,
    /// Sees what one seat does, and takes nothing from it.
    Onlooker(PlayerNumber),
}

struct Outlet {
    viewer: Viewer,
    wire: Arc<Wire>,
    edition_sent: Option<u64>,
    /// The generation whose result it has been sent.
    ending_sent: Option<u32>,
    /// These two are a watcher's. A player's are its seat's.
    map_seen: Option<(u32, u64)>,
    bytes: Pace,
}

impl Outlet {
    fn player(&self) -> Option<PlayerNumber> {
        match self.viewer {
            Viewer::Player(player, _) => Some(player),
            Viewer::Spectator | Viewer::Onlooker(_) => None,
        }
    }
}

#[derive(Default)]
pub(super) struct Outlets {
    open: BTreeMap<u64, Outlet>,
    opened: u64,
    /// Whether some socket is ready for a frame that could not be built when it asked.
    pub are_owed: bool,
    /// When the first of those that are over the limit on bytes may have a frame again.
    pub held_until: Option<Duration>,
    /// Whether the session keeps events. It stays set until the step after the last has gone.
    has_spectator: bool,
    /// While frames are being handed out, the message for the spectators who have the map.
    shared_world: Option<Bytes>,
}

impl Outlets {
    fn close_where(
        &mut self,
        code: u16,
        reason: &'static str,
        mut which: impl FnMut(&Outlet) -> bool,
    ) {
        for (_, outlet) in self.open.extract_if(.., |_, outlet| which(outlet)) {
            outlet.wire.close((code, reason));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.open.is_empty()
    }

    pub fn tell_all(&self, error: &Error) {
        let message = ServerMessage::Error { error: error.clone(), request_id: None };
        let text = Bytes::from(to_json(&message));
        self.open.values().for_each(|outlet| outlet.wire.send_later(text.clone()));
    }

    pub fn close_all(&mut self, code: u16, reason: &'static str) {
        self.close_where(code, reason, |_| true);
    }
}

impl Runner {
    /// Opens a stream, sends its first frame, and gives its id. A player's earlier stream is closed.
    pub fn connect(&mut self, viewer: Viewer, wire: Arc<Wire>) -> Result<u64, Error> {
        if let Viewer::Player(player, _) = viewer {
            self.session.open_stream(player)?;
            let reason = "a newer socket took over this seat";
            self.outlets
                .close_where(CLOSE_TAKEN_OVER, reason, |outlet| outlet.player() == Some(player));
            self.attend(player);
        }
        if let Viewer::Onlooker(player) = viewer {
            self.check_room_for_onlooker(player)?;
        }
        self.outlets.opened += 1;
        let id = self.outlets.opened;
        let outlet = Outlet {
            viewer,
            wire,
            edition_sent: None,
            ending_sent: None,
            map_seen: None,
            bytes: Pace::default(),
        };
        self.outlets.open.insert(id, outlet);
        if matches!(viewer, Viewer::Spectator)
            && !std::mem::replace(&mut self.outlets.has_spectator, true)
        {
            self.session.keep_events(true);
        }
        self.offer_frame(id);
        Ok(id)
    }

    pub fn check_room_for_onlooker(&self, player: PlayerNumber) -> Result<(), Error> {
        let seats = self.outlets.open.values().filter_map(|outlet| match outlet.viewer {
            Viewer::Onlooker(seat) => Some(seat),
            _ => None,
        });
        let of_the_seat = seats.clone().filter(|&seat| seat == player).count();
        if seats.count() < MAX_ONLOOKERS && of_the_seat < MAX_ONLOOKERS_OF_A_SEAT {
            return Ok(());
        }
        Err(ErrorCode::ServerFull.because(format!(
            "a seat takes {MAX_ONLOOKERS_OF_A_SEAT} onlookers, and an arena {MAX_ONLOOKERS}; close one"
        )))
    }

    pub fn disconnect(&mut self, id: u64) {
        self.session.forget_onlooker(id);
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
        self.session.forget_onlooker(id);
        if let Some(player) = outlet.player() {
            self.session.open_stream(player)?;
        }
        self.offer_frame(id);
        Ok(())
    }

    /// Has the seat's stream get a frame again, after the reply to the work in hand.
    pub(super) fn refresh_stream_of(&mut self, player: PlayerNumber) {
        for outlet in
            self.outlets.open.values_mut().filter(|outlet| outlet.player() == Some(player))
        {
            outlet.edition_sent = None;
            self.outlets.are_owed = true;
        }
    }

    pub(super) fn drop_streams_of_lost_seats(&mut self) {
        let is_lost =
            |outlet: &Outlet| outlet.player().is_some_and(|player| !self.session.has_seat(player));
        self.outlets.close_where(CLOSE_GONE, SEAT_GIVEN_UP, is_lost);
    }

    pub(super) fn offer_owed_frames(&mut self) {
        if self.outlets.are_owed {
            self.offer_frames();
        }
    }

    /// Only once all is stored.
    pub(super) fn offer_frames(&mut self) {
        self.outlets.are_owed = false;
        let (mut next, mut ending) = (0, None);
        while let Some((&id, _)) = self.outlets.open.range(next..).next() {
            self.send_frame(id, &mut ending);
            next = id + 1;
        }
        self.outlets.shared_world = None;
        if self.outlets.has_spectator {
            let is_spectator = |outlet: &Outlet| matches!(outlet.viewer, Viewer::Spectator);
            self.outlets.has_spectator = self.outlets.open.values().any(is_spectator);
            self.session.keep_events(self.outlets.has_spectator);
        }
    }

    /// Sends the current frame now, or once all that it would show is stored.
    pub fn offer_frame(&mut self, id: u64) {
        if self.settle() {
            self.with_acks(|runner| runner.send_frame(id, &mut None));
            self.outlets.shared_world = None;
        } else {
            self.outlets.are_owed = true;
        }
    }

    /// Sends the current frame unless the socket has it, is busy, or has had too many bytes. The
    /// last frame of a match and its result go regardless, since a rematch may soon replace them.
    /// `ending` keeps that result's message from one socket to the next.
    fn send_frame(&mut self, id: u64, ending: &mut Option<Bytes>) {
        let (edition, generation) = (self.session.edition(), self.session.generation());
        let is_owed = |outlet: &&Outlet| outlet.edition_sent != Some(edition);
        let Some(outlet) = self.outlets.open.get(&id).filter(is_owed) else { return };
        let (viewer, map_seen, bytes) = (outlet.viewer, outlet.map_seen, outlet.bytes);
        let ends = self.session.result().is_some() && outlet.ending_sent != Some(generation);
        let held_until = match viewer {
            _ if ends => None,
            Viewer::Player(player, options) => self.seat_held_until(player, options.tiles),
            Viewer::Spectator | Viewer::Onlooker(_) => bytes.held_until(BYTES_BURST, self.now()),
        };
        if let Some(until) = held_until {
            self.outlets.held_until = Some(self.outlets.held_until.unwrap_or(until).min(until));
            return;
        }
        let Some(outlet) = self.outlets.open.get_mut(&id) else { return };
        if !ends && !outlet.wire.is_ready_for_a_frame() {
            return;
        }
        outlet.edition_sent = Some(edition);
        outlet.ending_sent = ends.then_some(generation).or(outlet.ending_sent);
        let wire = Arc::clone(&outlet.wire);
        let sent = match viewer {
            Viewer::Spectator => {
                wire.send_later(self.world_message(id, map_seen));
                Ok(())
            }
            Viewer::Onlooker(player) => {
                self.onlook_message(id, player).map(|it| wire.send_later(it))
            }
            Viewer::Player(player, options) => self.send_player_frame(&wire, player, options),
        };
        if sent.is_err() {
            return wire.close((CLOSE_GONE, SEAT_GIVEN_UP));
        }
        if let Some(result) = self.session.result().filter(|_| ends) {
            let message = || ServerMessage::MatchEnded { result: Box::new(result.clone()) };
            wire.send_later(ending.get_or_insert_with(|| to_json(&message()).into()).clone());
        }
    }

    fn send_player_frame(
        &mut self,
        wire: &Wire,
        player: PlayerNumber,
        options: FrameOptions,
    ) -> Result<(), Error> {
        let request = FrameRequest { channel: Channel::Stream, options };
        let bytes = FRAME_BUFFER.with_borrow_mut(|start| {
            start.clear();
            start.shrink_to(KEPT_BUFFER_BYTES);
            start.extend_from_slice(br#"{"type":"player-frame","frame":"#);
            let [tiles, end] = self.session.begin_frame(player, &request, start)?;
            let parts = [&start[..], tiles, end, b"}"];
            wire.send(&parts);
            Ok::<_, Error>(parts.iter().map(|part| part.len()).sum())
        })?;
        self.count_frame(player, bytes);
        Ok(())
    }

    /// A crowd of spectators costs the match one encoding.
    fn world_message(&mut self, id: u64, mut map_seen: Option<(u32, u64)>) -> Bytes {
        let has_map = map_seen == Some(self.session.map_version());
        let text = self.outlets.shared_world.clone().filter(|_| has_map).unwrap_or_else(|| {
            let world =
                WorldView { events: self.session.kept_events(), ..self.world(&mut map_seen) };
            to_json(&ServerMessage::World { world: Box::new(world) }).into()
        });
        if has_map {
            self.outlets.shared_world = Some(text.clone());
        }
        if let Some(outlet) = self.outlets.open.get_mut(&id) {
            outlet.map_seen = map_seen;
        }
        self.charged_to(id, text)
    }

    fn onlook_message(&mut self, id: u64, player: PlayerNumber) -> Result<Bytes, Error> {
        let (frame, commands) = self.session.look_on(id, player)?;
        let message = ServerMessage::Onlook { frame: Box::new(frame), commands };
        Ok(self.charged_to(id, to_json(&message).into()))
    }

    fn charged_to(&mut self, id: u64, text: Bytes) -> Bytes {
        let (most, now) = (self.app.limits.seat_bytes_per_second, self.now());
        if let Some(outlet) = self.outlets.open.get_mut(&id) {
            outlet.bytes.spend(text.len() as u64, most, now);
        }
        text
    }
}
