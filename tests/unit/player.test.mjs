// The player's states, its clock, and the races between actions and responses.
import assert from "node:assert/strict";
import { mock, test } from "node:test";
import { getNextPosition, getPreviousPosition } from "../../web/src/state/playback/stepPositions.js";
import { createFrame, createHarness, flushMicrotasks, SETUP } from "./playerHarness.mjs";

test("a paused player requests no frames", async () => {
  const { player, clock, frameSource } = await createHarness();
  await clock.advance(1000);
  assert.equal(player.state.value, "paused");
  assert.deepEqual(frameSource.requests, []);
});

test("playback follows the selected speed, and pause holds the displayed epoch", async () => {
  const { player, clock, getEpoch } = await createHarness({ speed: "epochs10" });
  player.play();
  await clock.advance(1040);
  assert.deepEqual([player.state.value, getEpoch()], ["playing", 10]);
  player.speed.value = "epochs100";
  await clock.advance(1000);
  assert.equal(getEpoch(), 110);
  player.pause();
  await clock.advance(1000);
  assert.deepEqual([player.state.value, getEpoch()], ["paused", 110]);
});

test("a long interval between animation frames counts as 250 ms", async () => {
  const { player, clock, getEpoch } = await createHarness({ speed: "epochs100" });
  player.play();
  await clock.advance(60_000, 60_000);
  assert.equal(getEpoch(), 25);
});

test("playback stops at the end of the run, and play then restarts from epoch 0", async () => {
  const { player, clock, getEpoch } = await createHarness({ speed: "fastest", finalEpoch: 794 });
  player.play();
  await clock.advance(100);
  assert.deepEqual([player.state.value, getEpoch()], ["paused", 794]);
  player.speed.value = "epochs1";
  player.play();
  await clock.advance(100);
  assert.deepEqual([player.state.value, getEpoch()], ["playing", 0]);
});

test("a seek stays in the seeking state until its epoch is displayed", async () => {
  const { player, frameSource, getEpoch } = await createHarness();
  frameSource.isManual = true;
  player.seek(500);
  await frameSource.respond(createFrame(200));
  assert.deepEqual([player.state.value, player.seekTarget.value, getEpoch()], ["seeking", 500, 200]);
  await frameSource.respond();
  assert.deepEqual([player.state.value, player.seekTarget.value, getEpoch()], ["paused", null, 500]);
});

test("a request that fails during a seek pauses at the displayed epoch", async () => {
  const { player, clock, frameSource, errors, getEpoch } = await createHarness();
  const error = new Error("The request failed.");
  const responses = [Promise.resolve(createFrame(200))];
  frameSource.requestFrame = () => responses.shift() ?? Promise.reject(error);
  player.seek(500);
  await clock.advance(100);
  assert.deepEqual([player.state.value, player.seekTarget.value, getEpoch()], ["paused", null, 200]);
  assert.deepEqual(errors, [error]);
});

test("a seek is clamped to the run's epochs", async () => {
  const { player, getEpoch } = await createHarness();
  for (const [epoch, expected] of [
    [1e9, SETUP.max_epochs],
    [-5, 0],
  ]) {
    player.seek(epoch);
    await flushMicrotasks();
    assert.equal(getEpoch(), expected);
  }
});

test("pause abandons a seek and discards the response in flight", async () => {
  const { player, frameSource, getEpoch } = await createHarness();
  frameSource.isManual = true;
  player.seek(500);
  await frameSource.respond(createFrame(200));
  player.pause();
  assert.deepEqual([player.state.value, player.seekTarget.value], ["paused", null]);
  await frameSource.respond(createFrame(400));
  assert.equal(getEpoch(), 200);
  // Python has moved on, so the displayed epoch is requested again.
  assert.partialDeepStrictEqual(frameSource.requests.at(-1), { epoch: 200, displayed_epoch: null });
});

test("while frames lag, the target stays close to the displayed epoch", async () => {
  const { player, clock, frameSource } = await createHarness({ speed: "epochs100" });
  frameSource.isManual = true;
  player.play();
  await clock.advance(200, 200);
  for (let epoch = 1; epoch <= 5; epoch++) {
    await clock.advance(200, 200);
    await frameSource.respond(createFrame(epoch));
  }
  assert.equal(player.state.value, "lagging");
  assert.equal(frameSource.requests.at(-1).epoch, 5 + 2 + 100 / 4);
});

test("play and pause take effect in order when frames become available", async () => {
  const { player, clock, frameSource, getEpoch } = await createHarness();
  frameSource.available.value = false;
  player.play();
  assert.equal(player.isPlaying.value, true);
  player.pause();
  assert.equal(player.isPlaying.value, false);
  frameSource.available.value = true;
  await clock.advance(1000);
  assert.deepEqual([player.state.value, getEpoch()], ["paused", 0]);
});

test("a view that changes during a request is requested afterwards", async () => {
  const { frameSource, page } = await createHarness();
  frameSource.isManual = true;
  page.updateView({ row: 1 });
  await flushMicrotasks();
  page.updateView({ row: 2 });
  await frameSource.respond();
  assert.equal(page.run.value.request.view.row, 1);
  await frameSource.respond();
  assert.equal(page.run.value.request.view.row, 2);
});

test("responses with no frame report progress, and stall the player after 600 ms", async () => {
  const { player, clock, frameSource } = await createHarness();
  frameSource.isManual = true;
  player.seek(1);
  await frameSource.respond(0.25);
  assert.deepEqual([player.epochProgress.value, player.isStalled.value], [0.25, false]);
  await clock.advance(620);
  await frameSource.respond(0.5);
  assert.deepEqual([player.epochProgress.value, player.isStalled.value], [0.5, true]);
  await frameSource.respond();
  assert.deepEqual([player.epochProgress.value, player.isStalled.value], [0, false]);
});

test("a suspended page requests no frames until it resumes", async () => {
  const { player, clock, frameSource, page, getEpoch } = await createHarness();
  page.isSuspended.value = true;
  player.play();
  await clock.advance(1000);
  assert.deepEqual(frameSource.requests, []);
  page.isSuspended.value = false;
  await clock.advance(200);
  assert.ok(getEpoch() > 0);
});

test("a failed request stops playback and is reported once", async () => {
  const { player, clock, frameSource, errors } = await createHarness();
  const error = new Error("The request failed.");
  frameSource.requestFrame = () => Promise.reject(error);
  player.play();
  await clock.advance(1000);
  assert.deepEqual([player.state.value, errors], ["paused", [error]]);
});

test("auto speed shows the first update by phase, the next by row, and then whole epochs", async () => {
  const onTrainingShown = mock.fn();
  const { player, clock, frameSource, page, getEpoch } = await createHarness({
    speed: "auto",
    onTrainingShown,
  });
  page.updateView({ row: 2 });
  player.play();
  await clock.advance(6000);
  const cursors = frameSource.requests.flatMap(({ view }) => view.cursor ?? []);
  assert.deepEqual(
    cursors.map(({ row_offset, phase }) => `${row_offset}:${phase}`),
    ["0:0", "0:1", "0:2", "0:3", "0:4", "0:5", "0:6", "1:-1", "2:-1", "3:-1"],
  );
  assert.ok(getEpoch() > 1);
  assert.equal(page.view.value.row, 2, "The selected row is restored after the introduction.");
  assert.equal(onTrainingShown.mock.callCount(), 1);

  player.seek(0);
  player.play();
  frameSource.requests.length = 0;
  await clock.advance(1000);
  assert.ok(
    frameSource.requests.every(({ view }) => !view.cursor),
    "Only the first run has the introduction.",
  );
});

for (const [prefersReducedMotion, expectedProgress] of [
  [false, 0.5],
  [true, 1],
]) {
  test(`halfway through a phase, progress is ${expectedProgress} if reduced motion is ${prefersReducedMotion}`, async () => {
    const { player, clock } = await createHarness({ prefersReducedMotion: () => prefersReducedMotion });
    player.moveToPosition(() => ({ epoch: 0, cursor: { row_offset: 0, phase: -1 } }), 400);
    await clock.advance(200);
    assert.equal(player.phaseProgress.value, expectedProgress);
  });
}

test("each of several queued steps starts from the result of the previous one", async () => {
  const { player, page } = await createHarness();
  for (let count = 0; count < 9; count++)
    player.moveToPosition(() => getNextPosition(page.frame.value, "phase"));
  await flushMicrotasks();
  assert.partialDeepStrictEqual(page.frame.value.update, { row_offset: 1, phase: 1 });
  for (let count = 0; count < 2; count++)
    player.moveToPosition(() => getPreviousPosition(page.frame.value, "phase", SETUP));
  await flushMicrotasks();
  assert.partialDeepStrictEqual(page.frame.value.update, { row_offset: 0, phase: 6 });
});

test("one epoch back from inside an epoch is the start of that epoch", async () => {
  const { player, page } = await createHarness();
  player.moveToPosition(() => ({ epoch: 3, cursor: { row_offset: 1, phase: 2 } }));
  player.moveByEpoch(-1);
  await flushMicrotasks();
  assert.partialDeepStrictEqual(page.frame.value, { epoch: 3, update: null });
});

test("with the arithmetic open, a paused player requests the next update", async () => {
  const { frameSource, page } = await createHarness();
  page.isArithmeticOpen.value = true;
  await flushMicrotasks();
  assert.partialDeepStrictEqual(frameSource.requests.at(-1).view.cursor, { is_default: true, step: 0 });
});

test("a new run's setup and frame are published together, with the latest view", async () => {
  const { player, frameSource, page } = await createHarness();
  const [nextSetup, onApply] = [{ ...SETUP }, mock.fn()];
  let row = 0;
  frameSource.isManual = true;
  player.showRun(nextSetup, 7, () => ({ row }), onApply);
  await frameSource.respond(0.5);
  assert.equal(page.setup.value, SETUP);
  row = 3;
  await frameSource.respond();
  assert.equal(page.setup.value, nextSetup);
  assert.deepEqual([page.frame.value.epoch, page.view.value.row, onApply.mock.callCount()], [7, 3, 1]);
});
