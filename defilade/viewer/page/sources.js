// Reads the stream: from this file, or from a server as the game goes on.

const POLL_MILLISECONDS = 200;
const SILENT_SECONDS = 3; // A game that sends no frame for this long is not called live.
const [KEPT_SECONDS, KEPT_REQUESTS] = [900, 40000]; // How much of a live game the page keeps.

const MATCH_OVER = "The match is over.";

const pause = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

/** Returns the whole lines that a packed part holds, even if it was cut short. */
async function unpack(node) {
  const text = /^[\w+/=]*/.exec(node.textContent)[0];
  const bytes = Uint8Array.from(atob(text.slice(0, text.length - (text.length % 4))), (character) => character.charCodeAt(0));
  const { readable, writable } = new DecompressionStream("deflate");
  const [reader, writer, chunks] = [readable.getReader(), writable.getWriter(), []];
  const reading = (async () => {
    for (let chunk; !(chunk = await reader.read()).done;) chunks.push(chunk.value);
  })().catch(() => {});
  await writer.write(bytes).catch(() => {});
  await pause(0); // Closing a stream that was cut short drops whatever has not been read.
  await writer.close().catch(() => {});
  await reading;
  const lines = await new Blob(chunks).text();
  return lines.slice(0, lines.lastIndexOf("\n") + 1);
}

async function readReplay() {
  const parts = await Promise.all([...document.querySelectorAll(".packed")].map(unpack));
  const log = parts[0] ? MatchLog.read(null, parts.join("")) : null;
  if (!log?.match) throw new Error("its file was cut short, or is damaged.");
  return log;
}

class LiveFeed {
  /** The newest match, which a paused page may not be showing yet. */
  log = null;
  isLost = false;
  heardAt = performance.now();

  get silence() { return (performance.now() - this.heardAt) / 1000; }
  get isLive() { return !this.isLost && !this.log?.ending && this.silence < SILENT_SECONDS; }

  /** Why the game is not live, or nothing. */
  get trouble() {
    if (this.isLive) return "";
    if (this.log?.ending) return this.log.ending.outcome || MATCH_OVER;
    if (this.isLost) return "Defilade has stopped. What it sent can still be watched.";
    return `Nothing has come for ${Math.floor(this.silence)} s. The game is paused or stuck, or its server has gone.`;
  }

  async follow(onMatch) {
    for (let cursor = ""; this.log?.match.source !== "map"; await pause(this.isLost ? 10 * POLL_MILLISECONDS : POLL_MILLISECONDS)) {
      const response = await fetch(`events?after=${cursor}`).catch(() => null);
      const text = response?.ok ? await response.text().catch(() => null) : null;
      this.isLost = text === null;
      if (!text) continue;
      const [before, frame, next] = [this.log, this.log?.frames.at(-1), MatchLog.read(this.log, text)];
      if (!next?.match) continue;
      [this.log, cursor] = [next, response.headers.get("Cursor")];
      if (next.frames.at(-1) !== frame) this.heardAt = performance.now();
      next.forgetBefore(next.end - KEPT_SECONDS, KEPT_REQUESTS);
      if (next !== before) onMatch();
    }
  }
}
