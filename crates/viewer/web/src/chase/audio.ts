// Plays the stage's voices through WebAudio, at the gains that the stage has mixed.
import { messageOf, request } from "../net/api";
import { assetUrl, type Setup, type Step, type Voice } from "./stream";

/** A voice this young is played from its start, since its attack is most of what one hears. */
const FRESH_SECONDS = 0.15;
/** The time constant that smooths a change between steps, so that it does not click. */
const GLIDE_SECONDS = 0.015;

interface Playing {
  source: AudioBufferSourceNode;
  gain: GainNode;
  panner: StereoPannerNode;
}

export class AudioPlayer {
  /** There is one only while the sound is on. */
  private context: AudioContext | undefined;
  private setup: Setup | undefined;
  private voices: Voice[] = [];
  /** By URL. A sound that is still on its way has no buffer. */
  private readonly buffers = new Map<string, AudioBuffer | undefined>();
  private readonly playing = new Map<number, Playing>();

  constructor(
    private readonly token: string | undefined,
    private readonly onFault: (message: string) => void,
  ) {}

  /** Browsers let sound start only in answer to a click or a key. */
  turnOn(): void {
    this.context ??= new AudioContext();
    this.load();
    this.mix();
  }

  turnOff(): void {
    void this.context?.close();
    this.context = undefined;
    this.playing.clear();
  }

  take({ setup, voices, ended }: Step): void {
    if (setup) {
      // A rematch numbers its voices from the start.
      this.hush();
      if (setup.revision !== this.setup?.revision) this.buffers.clear();
      this.setup = setup;
      this.load();
    }
    // No step follows the last, so nothing else would ever stop its loops.
    this.voices = ended ? voices.filter(({ looped }) => !looped) : voices;
    this.mix();
  }

  /** Stops every voice, until a step lists some again. */
  hush(): void {
    this.voices = [];
    this.mix();
  }

  private load(): void {
    const { context, setup } = this;
    if (!context || !setup) return;
    for (const file of setup.sounds) {
      const url = assetUrl(setup, file);
      if (this.buffers.has(url)) continue;
      this.buffers.set(url, undefined);
      request(url, { token: this.token })
        .then(async (reply) => {
          this.buffers.set(url, await context.decodeAudioData(await reply.arrayBuffer()));
          this.mix();
        })
        .catch((error: unknown) => {
          this.buffers.delete(url);
          this.onFault(`The sound ${file} did not load. ${messageOf(error)}`);
        });
    }
  }

  private mix(): void {
    if (!this.context) return;
    const now = this.context.currentTime;
    const gone = new Map(this.playing);
    for (const voice of this.voices) {
      gone.delete(voice.voice);
      const playing = this.playing.get(voice.voice);
      if (!playing) this.start(this.context, voice);
      playing?.gain.gain.setTargetAtTime(voice.gain, now, GLIDE_SECONDS);
      playing?.panner.pan.setTargetAtTime(voice.pan, now, GLIDE_SECONDS);
      playing?.source.playbackRate.setTargetAtTime(voice.pitch, now, GLIDE_SECONDS);
    }
    for (const [id, { source, gain }] of gone) {
      gain.gain.setTargetAtTime(0, now, GLIDE_SECONDS);
      source.stop(now + 6 * GLIDE_SECONDS);
      this.playing.delete(id);
    }
  }

  private start(context: AudioContext, voice: Voice): void {
    const buffer = this.setup && this.buffers.get(assetUrl(this.setup, voice.asset));
    if (!buffer) return;
    const { looped: loop, pitch: playbackRate } = voice;
    const source = new AudioBufferSourceNode(context, { buffer, loop, playbackRate });
    const gain = new GainNode(context, { gain: voice.gain });
    const panner = new StereoPannerNode(context, { pan: voice.pan });
    source.connect(gain).connect(panner).connect(context.destination);
    source.onended = () => panner.disconnect();
    const played = voice.seconds < FRESH_SECONDS ? 0 : voice.seconds * voice.pitch;
    source.start(0, loop ? played % buffer.duration : played);
    this.playing.set(voice.voice, { source, gain, panner });
  }
}
