//! One rerun's thread: it loads the match, and answers requests between two frames of that.

use std::{
    sync::{
        Arc,
        mpsc::{Receiver, RecvTimeoutError},
    },
    time::Duration,
};

use serde::Serialize;
use tickpit_feel::{
    Look, Looks, Stage, StageCursor, StagePage, StageStep, tick_to_watch, unit_to_watch,
};
use tickpit_protocol::{
    Error, ErrorCode, FramePage, FrameReply, MatchResult, Reply, TICKS_PER_SECOND, TICKS_PER_STEP,
};
use tickpit_session::{OpenRecording, Rerun, RerunCursor};
use tokio::sync::oneshot;

use super::{Part, Request};
use crate::{errors::cannot_rerun, json::to_json};

const IDLE: Duration = Duration::from_secs(120);

/// A request waits until this much after its tick has loaded, so that its page is not cut short.
const READ_AHEAD_TICKS: u64 = 10 * TICKS_PER_SECOND;

/// A page ends once it has this many tiles and entities, which is a few megabytes.
const PAGE_THINGS: usize = 50_000;
/// A posed entity is as long as this many tiles.
const THINGS_PER_ENTITY: usize = 20;

/// A stage begins this long before the tick that it is to show, so that its poses and camera settle.
const LEAD_IN_TICKS: u64 = 3 * TICKS_PER_SECOND;
/// A stage is kept for its watcher's next page, which then follows on with no cut.
const MAX_STAGES: usize = 4;

pub(super) struct Job {
    pub request: Request,
    /// Takes the reply's body.
    pub reply: oneshot::Sender<Result<Vec<u8>, Error>>,
}

struct Worker<'a> {
    rerun: Rerun,
    result: MatchResult,
    looks: &'a Looks,
    /// The name of the arena's look.
    own_look: String,
    /// The one that was used last is at the end.
    stages: Vec<KeptStage>,
}

struct KeptStage {
    unit: Arc<str>,
    look: Arc<Look>,
    stage: Stage<'static>,
}

pub(super) fn run(open: OpenRecording, looks: &Looks, jobs: &Receiver<Job>) {
    let mut waiting = jobs.recv().ok();
    if let Err(error) = serve(open, looks, jobs, &mut waiting) {
        for job in waiting.into_iter().chain(jobs.try_iter()) {
            _ = job.reply.send(Err(error.clone()));
        }
    }
}

/// After an error, `waiting` has the job that it was on.
fn serve(
    open: OpenRecording,
    looks: &Looks,
    jobs: &Receiver<Job>,
    waiting: &mut Option<Job>,
) -> Result<(), Error> {
    let result = open().and_then(|mut it| it.read_result()).map_err(cannot_rerun)?;
    let result = result.ok_or_else(|| ErrorCode::NotFound.because("the match has not ended"))?;
    let rerun = Rerun::new(open).map_err(cannot_rerun)?;
    let own_look = rerun.arena().look.clone();
    let mut worker = Worker { rerun, result, looks, own_look, stages: Vec::new() };
    loop {
        if let Some(job) = waiting.take_if(|job| job.reply.is_closed() || worker.is_ready(job))
            && !job.reply.is_closed()
        {
            _ = job.reply.send(worker.answer(&job.request));
        }
        if waiting.is_none() {
            let is_loaded = worker.rerun.has_loaded(u64::MAX);
            match jobs.recv_timeout(if is_loaded { IDLE } else { Duration::ZERO }) {
                Ok(job) => *waiting = Some(job),
                Err(RecvTimeoutError::Timeout) if !is_loaded => {}
                Err(_) => return Ok(()),
            }
        }
        worker.rerun.load_more().map_err(cannot_rerun)?;
    }
}

fn body(data: impl Serialize) -> Vec<u8> {
    to_json(&Reply { ok: true, data })
}

impl Worker<'_> {
    fn is_ready(&self, job: &Job) -> bool {
        let tick = tick_to_watch(&self.result, "tick", job.request.tick);
        tick.map_or(true, |tick| self.rerun.has_loaded(tick + READ_AHEAD_TICKS))
    }

    fn answer(&mut self, request: &Request) -> Result<Vec<u8>, Error> {
        let tick = tick_to_watch(&self.result, "tick", request.tick)?;
        let unit = unit_to_watch(&self.result, request.unit.as_deref(), tick)?;
        Ok(match request.part {
            Part::Frame => {
                let moment = self.rerun.seek(tick).map_err(cannot_rerun)?;
                let frame = moment.frame(&unit, request.options, &mut RerunCursor::default())?;
                body(FrameReply { frame })
            }
            Part::Frames => body(self.frames(request, &unit, tick)?),
            Part::Stage => body(self.stage_steps(request, unit, tick)?),
        })
    }

    fn frames(&mut self, request: &Request, unit: &str, tick: u64) -> Result<FramePage, Error> {
        let mut page = FramePage { frames: Vec::new(), next_tick: Some(tick) };
        let (mut cursor, mut things) = (RerunCursor::default(), 0);
        while let Some(tick) = page.next_tick.filter(|&tick| self.rerun.has_loaded(tick))
            && page.frames.len() < request.limit
            && things < PAGE_THINGS
        {
            let moment = self.rerun.seek(tick).map_err(cannot_rerun)?;
            let frame = moment.frame(unit, request.options, &mut cursor)?;
            let seen = &frame.observation;
            let rows = seen.map.as_ref().map_or(0, Vec::len);
            things += seen.visible_tiles.len()
                + THINGS_PER_ENTITY * (rows + seen.visible_players.len() + seen.teammates.len());
            page.frames.push(frame);
            page.next_tick = moment.next_tick;
        }
        Ok(page)
    }

    fn stage_steps(
        &mut self,
        request: &Request,
        unit: Arc<str>,
        tick: u64,
    ) -> Result<StagePage, Error> {
        let first = tick - tick % TICKS_PER_STEP;
        let mut kept = self.stage_before(request, unit, first)?;
        let (stage, mut cursor) = (&mut kept.stage, StageCursor::default());
        // A cursor's first step has no bursts, so it is taken a step early.
        stage.advance_to(first.saturating_sub(TICKS_PER_STEP)).map_err(cannot_rerun)?;
        let StageStep { mut setup, mut map, .. } = stage.step(&mut cursor);
        let (mut page, mut things) = (StagePage { steps: Vec::new(), next_tick: Some(first) }, 0);
        while let Some(tick) = page.next_tick
            && page.steps.len() < request.limit
            && things < PAGE_THINGS
        {
            stage.advance_to(tick).map_err(cannot_rerun)?;
            let step = stage.step(&mut cursor);
            things += THINGS_PER_ENTITY * step.entities.len();
            let (setup, map) = (setup.take(), step.map.clone().or(map.take()));
            page.steps.push(StageStep { setup, map, ..step });
            page.next_tick = Some(tick + TICKS_PER_STEP).filter(|&it| it <= self.result.ticks);
        }
        self.stages.push(kept);
        Ok(page)
    }

    /// A stage that is a little short of the tick: one that a page has left there, or else a new one.
    fn stage_before(
        &mut self,
        request: &Request,
        unit: Arc<str>,
        tick: u64,
    ) -> Result<KeptStage, Error> {
        let look = self.looks.get(request.look.as_ref().unwrap_or(&self.own_look))?;
        let start = tick.saturating_sub(LEAD_IN_TICKS);
        let fits = |kept: &KeptStage| {
            kept.unit == unit
                && Arc::ptr_eq(&kept.look, &look)
                && (start..tick).contains(&kept.stage.frame())
        };
        if let Some(index) = self.stages.iter().rposition(fits) {
            return Ok(self.stages.remove(index));
        }
        if self.stages.len() >= MAX_STAGES {
            self.stages.remove(0);
        }
        let stage = (self.rerun.seek(start).and_then(|moment| moment.world_and_rest()))
            .map(|(world, rest)| Stage::midway(world, rest, Arc::clone(&look), &unit));
        Ok(KeptStage { stage: stage.map_err(cannot_rerun)?, unit, look })
    }
}
