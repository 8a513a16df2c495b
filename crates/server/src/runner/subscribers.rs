//! An arena's open streams, and the frames and acks that go out on them.
//!
//! No frame is built for a socket that has not written the last one. The socket is marked as owed a
//! frame, and asks for it when it is ready, so a slow reader gets fewer frames and each is current.

use std::{cell::RefCell, collections::BTreeMap, sync::Arc, time::Duration};

use bytes::Bytes;
use tickpit_protocol::{
    CLOSE_GONE, CLOSE_TAKEN_OVER, Clock, Error, ErrorCode, FrameOptions, Phase, ServerMessage,
    WorldView,
};
use tickpit_session::{Channel, FrameRequest, PlayerNumber, Session};
use tokio::sync::oneshot;

use super::{
    frame_rate::FrameRate,
    recorded_session::Stored,
    traffic::{BYTES_BURST, Traffic},
};
use crate::{
    json::to_json,
    rate_limit::RateLimit,
    socket::{Closing, SocketWriter},
};

/// A first frame can be very large, so a buffer that grew past this is shrunk again.
const KEPT_BUFFER_BYTES: usize = 64 * 1024;

/// Each onlooker costs its match one more frame per step.
const MAX_ONLOOKERS: usize = 64;
const MAX_ONLOOKERS_PER_SEAT: usize = 8;

const SEAT_GIVEN_UP: Closing = (CLOSE_GONE, "this seat has been given up");

thread_local! {
    /// All of a thread's frames are built in one buffer, so that it stays in the CPU's cache.
    static FRAME_BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum StreamKind {
    Player {
        player: PlayerNumber,
        options: FrameOptions,
        last_frame_id: Option<u64>,
        frames_per_second: Option<f64>,
    },
    Spectator(Sight),
    /// Sees what one seat sees, and leaves that seat's mailbox alone.
    Onlooker(PlayerNumber, Sight),
}

/// How much of a match someone who watches it is shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sight {
    /// For the host, and for a seat's own onlooker.
    Everything,
    /// All but the bots' drawings, for the spectator token.
    Live,
    /// With the arena's delay, and with neither drawings nor a scenario's secrets.
    Public,
}

impl Sight {
    pub(super) fn of(self, session: &Session) -> Result<&Session, Error> {
        if self == Self::Public { session.public() } else { Ok(session) }
    }
}

struct Subscriber {
    kind: StreamKind,
    writer: Arc<SocketWriter>,
    edition_sent: Option<u64>,
    rate: Option<FrameRate>,
    /// The generation whose result this stream has been sent.
    result_sent: Option<u32>,
    /// For a spectator, the version of the map that it has.
    map_seen: Option<(u32, u64)>,
    /// For a spectator or an onlooker. A player's bytes count against its seat, in `Traffic`.
    bytes: RateLimit,
}

/// The answer to an accepted command, which waits until the command is stored.
pub(super) struct Ack {
    pub text: Vec<u8>,
    pub writer: Arc<SocketWriter>,
    pub done: oneshot::Sender<bool>,
    pub is_exempt: bool,
}

/// Which streams to send a frame to.
#[derive(Clone, Copy)]
pub(super) enum Recipients {
    All,
    /// Only if some stream asked for a frame that could not be built at the time.
    Owed,
    One(u64),
}

pub(super) struct Subscribers {
    open: BTreeMap<u64, Subscriber>,
    last_id: u64,
    unsent_acks: Vec<Ack>,
    pub traffic: Traffic,
    /// The unit that spectators follow.
    pub spectated: Option<Arc<str>>,
    /// Whether some stream is ready for a frame that could not be built when it asked.
    pub are_owed: bool,
    /// When the first stream that is over the limit on bytes may have a frame again.
    pub held_until: Option<Duration>,
    /// Whether the session keeps events. It stays set until the step after the last spectator left.
    has_spectator: bool,
    /// That of the lobby which spectators have been shown.
    roster_version: (usize, usize),
}

/// Messages that many streams get alike, encoded once in each round of sending.
#[derive(Default)]
struct SharedMessages {
    /// The second is for the public.
    worlds_without_map: [Option<Bytes>; 2],
    result: Option<Bytes>,
}

impl Subscriber {
    fn player(&self) -> Option<PlayerNumber> {
        if let StreamKind::Player { player, .. } = self.kind { Some(player) } else { None }
    }

    fn is_spectator(&self) -> bool {
        matches!(self.kind, StreamKind::Spectator(_))
    }

    fn sight(&self) -> Sight {
        match self.kind {
            StreamKind::Player { .. } => Sight::Live,
            StreamKind::Spectator(sight) | StreamKind::Onlooker(_, sight) => sight,
        }
    }
}

impl Subscribers {
    pub fn new(traffic: Traffic) -> Self {
        Self {
            open: BTreeMap::new(),
            last_id: 0,
            unsent_acks: Vec::new(),
            traffic,
            spectated: None,
            are_owed: false,
            held_until: None,
            has_spectator: false,
            roster_version: (0, 0),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.open.is_empty()
    }

    pub fn contains(&self, id: u64) -> bool {
        self.open.contains_key(&id)
    }

    /// Returns the new stream's id. A player's earlier stream is closed.
    pub fn add(
        &mut self,
        session: &mut Session,
        kind: StreamKind,
        writer: Arc<SocketWriter>,
    ) -> Result<u64, Error> {
        match kind {
            StreamKind::Player { player, last_frame_id, .. } => {
                session.open_stream(player, last_frame_id)?;
                let closing = (CLOSE_TAKEN_OVER, "a newer socket took over this seat");
                self.close_where(closing, |stream| stream.player() == Some(player));
            }
            StreamKind::Onlooker(player, _) => self.check_room_for_onlooker(player)?,
            StreamKind::Spectator(_) if self.has_spectator => {}
            StreamKind::Spectator(_) => {
                self.has_spectator = true;
                session.keep_events(true);
            }
        }
        self.last_id += 1;
        let (edition_sent, result_sent, map_seen, bytes) = Default::default();
        let rate = match kind {
            StreamKind::Player { frames_per_second, .. } => frames_per_second.map(FrameRate::new),
            _ => None,
        };
        let stream = Subscriber { kind, writer, edition_sent, rate, result_sent, map_seen, bytes };
        self.open.insert(self.last_id, stream);
        Ok(self.last_id)
    }

    pub fn check_room_for_onlooker(&self, player: PlayerNumber) -> Result<(), Error> {
        let seats = self.open.values().filter_map(|stream| match stream.kind {
            StreamKind::Onlooker(seat, _) => Some(seat),
            _ => None,
        });
        let of_the_seat = seats.clone().filter(|&seat| seat == player).count();
        if seats.count() < MAX_ONLOOKERS && of_the_seat < MAX_ONLOOKERS_PER_SEAT {
            return Ok(());
        }
        Err(ErrorCode::ServerFull.because(format!(
            "a seat takes {MAX_ONLOOKERS_PER_SEAT} onlookers, and an arena {MAX_ONLOOKERS}; close one"
        )))
    }

    pub fn remove(&mut self, session: &mut Session, id: u64) {
        session.forget_onlooker(id);
        if let Some(player) = self.open.remove(&id).and_then(|stream| stream.player()) {
            session.close_stream(player);
        }
    }

    /// Makes the stream's next frame hold all that a first frame does.
    pub fn start_over(&mut self, session: &mut Session, id: u64) -> Result<(), Error> {
        let Some(stream) = self.open.get_mut(&id) else { return Ok(()) };
        (stream.edition_sent, stream.map_seen) = (None, None);
        session.forget_onlooker(id);
        stream.player().map_or(Ok(()), |player| session.resync(player))
    }

    /// Makes the seat's stream get a new frame, though no step has run.
    pub fn refresh(&mut self, player: PlayerNumber) {
        for stream in self.open.values_mut().filter(|stream| stream.player() == Some(player)) {
            stream.edition_sent = None;
            self.are_owed = true;
        }
    }

    /// After a rematch, forgets the seats that did not come back.
    pub fn drop_lost_seats(&mut self, session: &Session) {
        self.traffic.retain(|player| session.has_seat(player));
        let is_lost = |player| !session.has_seat(player);
        self.close_where(SEAT_GIVEN_UP, |stream| stream.player().is_some_and(is_lost));
    }

    pub fn close_all(&mut self, closing: Closing) {
        self.close_where(closing, |_| true);
    }

    fn close_where(&mut self, closing: Closing, mut which: impl FnMut(&Subscriber) -> bool) {
        for (_, stream) in self.open.extract_if(.., |_, stream| which(stream)) {
            stream.writer.close(closing);
        }
    }

    /// An error says nothing of the match, so it need not wait for the store.
    pub fn send_error(&self, error: &Error) {
        let message = ServerMessage::Error { error: error.clone(), request_id: None };
        let text = Bytes::from(to_json(&message));
        self.open.values().for_each(|stream| stream.writer.send_later(text.clone()));
    }

    pub fn queue_ack(&mut self, ack: Ack) {
        self.unsent_acks.push(ack);
    }

    /// Sends the acks that wait, and frames. An ack goes before its socket's frame, in the same write.
    pub fn send(&mut self, stored: &mut Stored<'_>, recipients: Recipients, now: Duration) {
        if stored.phase() == Phase::Lobby {
            self.show_joins(stored.roster_version());
        }
        self.unsent_acks.iter().for_each(|ack| ack.writer.hold(&ack.text));
        match recipients {
            Recipients::Owed if !self.are_owed => {}
            Recipients::All | Recipients::Owed => self.send_to_all(stored, now),
            Recipients::One(id) => self.send_frame(stored, id, &mut SharedMessages::default(), now),
        }
        for Ack { writer, done, is_exempt, .. } in self.unsent_acks.drain(..) {
            writer.release();
            _ = done.send(is_exempt);
        }
    }

    /// No step runs in a lobby, so nothing else would send spectators a new world.
    fn show_joins(&mut self, roster_version: (usize, usize)) {
        if std::mem::replace(&mut self.roster_version, roster_version) == roster_version {
            return;
        }
        for stream in self.open.values_mut().filter(|it| it.is_spectator()) {
            stream.edition_sent = None;
            self.are_owed = true;
        }
    }

    fn send_to_all(&mut self, stored: &mut Stored<'_>, now: Duration) {
        self.are_owed = false;
        let (mut next, mut shared) = (0, SharedMessages::default());
        while let Some((&id, _)) = self.open.range(next..).next() {
            self.send_frame(stored, id, &mut shared, now);
            next = id + 1;
        }
        if self.has_spectator {
            self.has_spectator = self.open.values().any(Subscriber::is_spectator);
            stored.keep_events(self.has_spectator);
        }
    }

    /// Sends the current frame unless the socket has it, is busy, or has had too many bytes. The
    /// last frame of a match and its result go regardless, since a rematch may soon replace them.
    fn send_frame(
        &mut self,
        stored: &mut Stored<'_>,
        id: u64,
        shared: &mut SharedMessages,
        now: Duration,
    ) {
        let Some(stream) = self.open.get_mut(&id) else { return };
        let Ok(shown) = stream.sight().of(stored) else { return };
        let (edition, generation) = (shown.edition(), shown.generation());
        let is_skipped = |sent| stream.rate.as_ref().is_some_and(|rate| rate.skips(shown, sent));
        if stream.edition_sent.is_some_and(|sent| sent == edition || is_skipped(sent)) {
            return;
        }
        let is_last = shown.result().is_some() && stream.result_sent != Some(generation);
        let held_until = match stream.kind {
            _ if is_last => None,
            StreamKind::Player { player, options, .. } => {
                self.traffic
                    .held_until(player, options.tiles, now, |why| stored.notify(player, why))
            }
            _ => stream.bytes.held_until(BYTES_BURST, now),
        };
        if let Some(until) = held_until {
            self.held_until = Some(self.held_until.unwrap_or(until).min(until));
            return;
        }
        if !is_last && !stream.writer.is_ready_for_a_frame() {
            return;
        }
        stream.edition_sent = Some(edition);
        stream.rate.iter_mut().for_each(|rate| rate.note_frame(stored));
        let per_second = self.traffic.bytes_per_second();
        let mut send_to_watcher = |text: Bytes| {
            stream.bytes.spend(text.len() as u64, per_second, now);
            stream.writer.send_later(text);
        };
        let sent = match stream.kind {
            StreamKind::Player { player, options, .. } => send_player_frame(
                stored,
                &stream.writer,
                player,
                options,
                stream.rate.as_ref().map_or(1, FrameRate::steps_per_frame),
            )
            .map(|bytes| self.traffic.count_frame(player, bytes, now)),
            StreamKind::Onlooker(player, sight) => {
                stored.onlooker_frame(id, player, sight).map(|(frame, commands)| {
                    let message = ServerMessage::Onlook { frame: Box::new(frame), commands };
                    send_to_watcher(to_json(&message).into());
                })
            }
            StreamKind::Spectator(sight) => shared
                .world(stored, sight, &self.spectated, &mut stream.map_seen)
                .map(send_to_watcher),
        };
        if sent.is_err() {
            return stream.writer.close(SEAT_GIVEN_UP);
        }
        if let Some(result) = stored.result().filter(|_| is_last) {
            stream.result_sent = Some(generation);
            let encode = || to_json(&ServerMessage::MatchEnded { result: result.clone().into() });
            stream.writer.send_later(shared.result.get_or_insert_with(|| encode().into()).clone());
        }
    }
}

/// Returns the message's length in bytes.
fn send_player_frame(
    stored: &mut Stored<'_>,
    writer: &SocketWriter,
    player: PlayerNumber,
    options: FrameOptions,
    steps_per_frame: u64,
) -> Result<usize, Error> {
    let request = FrameRequest { channel: Channel::Stream, options };
    let is_real_time = stored.arena().clock == Clock::Realtime;
    FRAME_BUFFER.with_borrow_mut(|start| {
        start.clear();
        start.shrink_to(KEPT_BUFFER_BYTES);
        start.extend_from_slice(br#"{"type":"player-frame","frame":"#);
        let [tiles, end] = stored.begin_frame(player, &request, start)?;
        let parts = [&start[..], tiles, end, b"}"];
        if is_real_time {
            writer.send_real_time_frame(&parts, steps_per_frame)
        } else {
            writer.send(&parts)
        }
        Ok(parts.iter().map(|part| part.len()).sum())
    })
}

impl SharedMessages {
    fn world(
        &mut self,
        stored: &Stored<'_>,
        sight: Sight,
        spectated: &Option<Arc<str>>,
        map_seen: &mut Option<(u32, u64)>,
    ) -> Result<Bytes, Error> {
        let (shown, is_public) = (sight.of(stored)?, sight == Sight::Public);
        let has_map = *map_seen == Some(shown.map_version());
        let mut encode = || {
            let (events, spectated_player_id) = (shown.kept_events(), spectated.clone());
            let mut world = WorldView { events, spectated_player_id, ..shown.spectate(map_seen) };
            if is_public {
                shown.hide_secrets(&mut world);
            }
            Bytes::from(to_json(&ServerMessage::World { world: Box::new(world) }))
        };
        let shared = &mut self.worlds_without_map[usize::from(is_public)];
        Ok(if has_map { shared.get_or_insert_with(encode).clone() } else { encode() })
    }
}
