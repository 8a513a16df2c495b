//! What one seat knows, and what of that the model has yet to be shown.

use std::{collections::BTreeSet, sync::Arc};

use tickpit_player::KnownMap;
use tickpit_protocol::{
    Action, ActionResult, Baseline, Command, CommandId, Frame, IncomingHit, MatchResult, Notice,
    Observation, Phase, RequestId, Signal,
};

use crate::{
    Summary,
    glances::Glances,
    link::{Link, LinkError},
    rules_text, view,
};

/// What is shown once, in the next view.
#[derive(Default)]
pub(crate) struct Mail {
    /// Lines that go before the view.
    pub notes: Vec<String>,
    pub results: Vec<ActionResult>,
    pub notices: Vec<Notice>,
    pub hits: Vec<IncomingHit>,
    pub signals: Vec<Signal>,
    pub overheard: Vec<Signal>,
}

impl Mail {
    fn take_from(seen: &mut Observation) -> Self {
        let mut results = std::mem::take(&mut seen.earlier_action_results);
        results.append(&mut seen.action_results);
        Self {
            notes: Vec::new(),
            results,
            notices: std::mem::take(&mut seen.notices),
            hits: std::mem::take(&mut seen.incoming_hits),
            signals: std::mem::take(&mut seen.team_signals),
            overheard: seen.intercepted_signals.take().unwrap_or_default(),
        }
    }

    fn append(&mut self, later: Self) {
        self.notes.extend(later.notes);
        self.results.extend(later.results);
        self.notices.extend(later.notices);
        self.hits.extend(later.hits);
        self.signals.extend(later.signals);
        self.overheard.extend(later.overheard);
    }
}

pub struct Seat {
    pub(crate) link: Box<dyn Link>,
    pub(crate) baseline: Baseline,
    /// The latest frame, whose mail is in `mail`.
    pub(crate) frame: Frame,
    pub(crate) map: KnownMap,
    pub(crate) mail: Mail,
    pub(crate) result: Option<MatchResult>,
    /// The zones, objects and corpses that the model has been told of.
    pub(crate) known_things: BTreeSet<Arc<str>>,
    /// Present after a scenario's first stage.
    pub(crate) glances: Option<Glances>,
    /// The turn that the model's next command answers: that of its last view.
    pub(crate) turn_shown: Option<u64>,
    /// The mail of the last view and the turn of the one before, in case that view never arrives.
    last_view: (Mail, Option<u64>),
    commands_sent: u64,
}

impl Seat {
    /// `welcome` opens the first view.
    pub async fn take(mut link: Box<dyn Link>, welcome: String) -> Result<Self, String> {
        let frame = link.frame_after(0).await?;
        let garbled =
            "The first frame has no `arenaBaseline`. Tell your user to check the address.";
        let baseline = Baseline::clone(frame.arena_baseline.as_ref().ok_or(garbled)?);
        let notes =
            vec![welcome, rules_text::pace(&baseline), rules_text::stats(&baseline, &frame)];
        let mut seat = Self {
            link,
            map: KnownMap::for_arena(&baseline),
            baseline,
            frame: frame.clone(),
            mail: Mail { notes, ..Mail::default() },
            result: None,
            known_things: BTreeSet::new(),
            glances: None,
            turn_shown: frame.state.turn,
            last_view: Default::default(),
            commands_sent: 0,
        };
        seat.take_in(frame);
        Ok(seat)
    }

    /// The latest frame, less its mail and its tiles.
    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    pub fn has_ended(&self) -> bool {
        self.frame.state.phase == Phase::Ended
    }

    /// Whether a command that is sent now would be the next to run.
    pub(crate) fn may_act(&self) -> bool {
        let Frame { state, observation, .. } = &self.frame;
        state.phase == Phase::Live && observation.me.alive && state.awaiting_you != Some(false)
    }

    /// Reads the latest frame. Its mail is kept for the next view.
    pub async fn refresh(&mut self) -> Result<(), LinkError> {
        let frame = self.link.frame_after(self.frame.state.frame_id.unwrap_or(0)).await?;
        self.take_in(frame);
        if self.has_ended() && self.result.is_none() {
            self.result = self.link.result().await?;
        }
        Ok(())
    }

    fn take_in(&mut self, mut frame: Frame) {
        let stage = |frame: &Frame| {
            frame.observation.arena.mode_params.scenario.as_ref().map(|it| it.stage)
        };
        let is_new_stage = stage(&frame) != stage(&self.frame);
        if is_new_stage {
            self.glances = (stage(&frame) > Some(1)).then(Glances::default);
        }
        self.glances.iter_mut().for_each(|glances| glances.note(&frame.observation.me));
        let is_new =
            is_new_stage || frame.arena_baseline_revision != self.frame.arena_baseline_revision;
        let told = is_new.then(|| rules_text::stats(&self.baseline, &self.frame));
        if let Some(baseline) = frame.arena_baseline.take() {
            self.baseline = *baseline;
        }
        let stats = told.and_then(|told| {
            Some(rules_text::stats(&self.baseline, &frame)).filter(|stats| *stats != told)
        });
        self.mail.notes.extend(stats);
        // A host's rematch has the same seats on another map.
        if frame.state.session_id != self.frame.state.session_id {
            (self.map, self.result) = (KnownMap::for_arena(&self.baseline), None);
            self.known_things.clear();
        }
        let seen = &mut frame.observation;
        self.map.learn(&seen.me, &seen.visible_tiles);
        seen.visible_tiles.clear();
        self.mail.append(Mail::take_from(seen));
        let zones = seen.arena.world_zones.iter().chain(&seen.arena.mode_params.objectives);
        let zones = zones.map(|it| &it.id);
        let objects = seen.visible_objects.iter().map(|it| &it.id);
        let corpses = seen.visible_corpses.iter().map(|it| &it.id);
        self.known_things.extend(zones.chain(objects).chain(corpses).cloned());
        self.frame = frame;
    }

    /// Also returns if the match ends or the call is overdue. The view then says so.
    pub(crate) async fn wait_until(
        &mut self,
        is_done: impl Fn(&Self) -> bool + Send,
    ) -> Result<(), LinkError> {
        self.refresh().await?;
        for polls in 0.. {
            if is_done(self) || self.has_ended() || self.link.is_overdue() {
                break;
            }
            self.link.pause(polls).await;
            self.refresh().await?;
        }
        Ok(())
    }

    /// The command is refused if the turn that it answers has passed.
    pub(crate) async fn send(
        &mut self,
        actions: Vec<Action>,
        turn: Option<u64>,
    ) -> Result<CommandId, LinkError> {
        self.commands_sent += 1;
        let request_id = Some(RequestId::Number(self.commands_sent));
        self.link.send(Command { request_id, turn, ..Command::new(actions) }).await
    }

    pub(crate) fn has_results_of(&self, command: CommandId) -> bool {
        self.mail.results.iter().any(|result| result.command_id == command)
    }

    /// The view, after which its mail counts as read.
    pub(crate) fn show(&mut self) -> Summary {
        let summary = Summary::of(self, view::of(self));
        let turn_before = std::mem::replace(&mut self.turn_shown, self.frame.state.turn);
        self.last_view = (std::mem::take(&mut self.mail), turn_before);
        summary
    }

    /// The model did not get the last call's view, so the next one has its mail again.
    pub fn take_back_view(&mut self) {
        let (unread, turn_before) = std::mem::take(&mut self.last_view);
        let later = std::mem::replace(&mut self.mail, unread);
        self.mail.append(later);
        self.turn_shown = turn_before.or(self.turn_shown);
    }

    /// A call begins, so the view before it has arrived.
    pub(crate) fn start_call(&mut self) {
        self.last_view = Default::default();
        self.link.start_call();
    }
}
