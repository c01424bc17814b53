// Which moment is shown, and the controls that choose it.

const LEAD_SECONDS = 2; // A jump lands this long before its event, so that it can be seen coming.
const LIVE_LAG = 0.6; // Seconds behind the newest frame, so that there is always a next frame to move toward.
const GAME_PACE = 1.1;
const SLOWEST_PACE = 0.2; // Without this, a following page would near the newest frame for ever.

class Playback {
  time = 0;
  isPlaying = false;

  constructor(isLive, logNow) {
    this.isFollowing = isLive;
    this.logNow = logNow;
    byId("live").hidden = !isLive;
    byId("play").onclick = () => this.toggle();
    byId("back").onclick = () => this.step(-1);
    byId("forward").onclick = () => this.step(1);
    byId("time").oninput = (event) => this.seek(event.target.valueAsNumber);
    byId("next-kill").onclick = () => this.seekNext((event) => event.kind === "kill");
    byId("next-capture").onclick = () => this.seekNext((event) => event.move === "captured");
    // A button that the mouse has pressed gives Space back to the game.
    addEventListener("click", (event) => event.detail && event.target.closest("button")?.blur());
    addEventListener("keydown", (event) => {
      const action = { " ": () => this.toggle(), ArrowLeft: () => this.step(-1), ArrowRight: () => this.step(1) }[event.key];
      if (!action || !this.logNow() || byId("play").offsetParent === null || event.altKey || event.ctrlKey || event.metaKey) return;
      // A control keeps the keys that work it.
      if (event.target.matches(event.key === " " ? "select, button, summary, a, input:not(#time)" : "select, input:not(#time, [type=checkbox])")) return;
      event.preventDefault();
      action();
    });
  }

  seek(time, isPlaying = false) {
    const log = this.logNow();
    Object.assign(this, { time: clamp(time, log.start, log.end), isPlaying, isFollowing: false });
  }

  seekBefore(event) {
    this.seek(event.time - LEAD_SECONDS, true);
  }

  seekNext(isWanted) {
    const events = this.logNow().highlights.filter(isWanted);
    const next = events.find((event) => event.time > this.time + LEAD_SECONDS + 0.01) ?? events[0];
    if (next) this.seekBefore(next);
  }

  toggle() {
    const wasStill = !this.isPlaying && !this.isFollowing;
    this.seek(wasStill && this.time >= this.logNow().end ? 0 : this.time, wasStill);
  }

  step(direction) {
    const frames = this.logNow().frames;
    const next = direction > 0 ? frames[countUpTo(frames, this.time)] : latest(frames, this.time - 0.001);
    this.seek(next?.time ?? this.time);
  }

  advance(elapsed) {
    const { start, end } = this.logNow();
    if (this.isFollowing) {
      // Playback speeds up as it falls behind, so it keeps pace with a game at any speed.
      const behind = end - this.time;
      this.time += behind > 10 ? behind - LIVE_LAG : elapsed * Math.max((GAME_PACE * behind) / LIVE_LAG, SLOWEST_PACE);
    } else if (this.isPlaying) {
      this.time += elapsed * GAME_PACE * Number(byId("speed").value);
      this.isPlaying = this.time < end || !(byId("live").hidden || this.logNow().ending);
    }
    this.time = clamp(this.time, start, end);
  }

  show() {
    const log = this.logNow();
    const { start, end } = log;
    Object.assign(byId("time"), { min: start, max: end, value: this.time });
    const isMoving = this.isPlaying || this.isFollowing;
    refill(byId("play"), isMoving, () => [isMoving ? "Pause" : "Play"]);
    byId("next-capture").hidden = !log.frames.at(-1)?.flags.length;
    refill(byId("marks"), [log.highlights.length, Math.round(start), Math.round(end)], () => (
      log.highlights.filter((event) => event.kind === "kill" || event.move === "captured").map((event) => {
        const color = event.kind === "flag" ? log.sideColor(1 - event.side) : log.colorOf(event.killer ?? event.victim);
        const style = `left: ${(100 * (event.time - start)) / (end - start || 1)}%; background: ${color}`;
        const title = `${clockText(event.time)} ${make("p", {}, ...newsText(log, event)).textContent}`;
        return make("button", { style, title, tabIndex: -1, className: event.move ? "capture" : "", onclick: () => this.seekBefore(event) });
      })
    ));
  }
}
