// Keeping the answers up with the script: one run at a time, and always on to the newest text.

import * as engine from "./engine.js";

const FINISH_WITHIN = 250; // Milliseconds. A quick run is finished though outdated, so that pictures follow a drag.
const PATIENCE = 2000; // Past this, a statement that has been edited away is not worth waiting for.

/** `listener` has begun(), cards(list), working(line if known), finished(text, problems) and failed(error). */
export function runner(listener) {
  let wanted = null;
  let current = null; // The run in hand: its text, and where its running statement ends.
  let watchdog;

  function watch() {
    clearTimeout(watchdog);
    watchdog = setTimeout(() => {
      if (!current) return;
      const isEditedAway = wanted !== null && !wanted.startsWith(current.text.slice(0, current.end));
      if ((isEditedAway || current.isDropped) && engine.isReady()) engine.abandonRun();
      else watch();
    }, PATIENCE);
  }

  async function runOnce(run) {
    await engine.start();
    if (run.isDropped) return;
    const began = performance.now();
    listener.working();
    watch();
    let progress = await engine.ask("begin", run.text);
    if (!run.isDropped) listener.begun();
    while (!run.isDropped) {
      listener.cards(progress.cards);
      if (!progress.upcoming) return listener.finished(run.text, progress.problems);
      if (wanted !== null && performance.now() - began > FINISH_WITHIN) return;
      run.end = progress.upcoming.end;
      listener.working(progress.upcoming.line);
      watch();
      progress = await engine.ask("advance");
    }
  }

  async function keepUp() {
    while (wanted !== null) {
      const run = (current = { text: wanted, end: Infinity, isDropped: false });
      wanted = null;
      await runOnce(run).catch((error) => wanted === null && !run.isDropped && listener.failed(error));
    }
    current = null;
  }

  return {
    run(text) {
      wanted = text;
      if (!current) keepUp();
    },
    /** The run in hand is of another script or other files, so nothing more of it is shown. */
    drop() {
      wanted = null;
      if (current) current.isDropped = true;
    },
    stop() {
      wanted = null;
      engine.stop();
    },
  };
}
