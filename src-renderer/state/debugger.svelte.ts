/** One function being debugged: its step, selection, filter and scroll, as reactive state. */
import { createActor } from 'xstate';
import type { Instr } from '../../src-core/model/instr.ts';
import type { Place, StepFilter, Watch } from '../../src-core/session/saved-view.ts';
import type { FunctionView } from '../../src-core/session/views.ts';
import {
  playbackMachine,
  type PlaybackActor,
  type PlaybackEvent,
  type PlaybackSnapshot,
} from '../machines/playback.ts';
import { historyOf, type History } from '../replay/history.ts';
import { includesSorted, stepsMatching } from '../replay/navigation.ts';
import type { Frame, Replay } from '../replay/replay.ts';
import { RowLister, type Row } from '../replay/rows.ts';
import { rowsOfStep, rowsShowing } from '../replay/spotlight.ts';
import { subjectOfKey, type SubjectKey } from '../replay/subjects.ts';
import type { Scroll } from '../ui/scrolling.ts';
import { Folding } from '../views/graph/folding.svelte.ts';
import * as anchor from './anchor.ts';
import { Annotations } from './annotations.svelte.ts';
import type { FunctionTexts } from './function-texts.ts';
import * as viewports from './viewport.ts';

export const NO_FILTER: StepFilter = { kind: '', pass: '', selection: false };

export class Debugger {
  playback: PlaybackSnapshot;
  frame: Frame;
  rows: readonly Row[];
  selection: SubjectKey | undefined = $state();
  /** The line from which the selection last went into one of its registers. */
  lineOfRegister: Instr | undefined;
  filter: StepFilter = $state.raw(NO_FILTER);
  watches: readonly Watch[] = $state.raw([]);
  diff: Place['diff'] = $state();
  viewport: viewports.Viewport;
  readonly folding: Folding;
  readonly annotations: Annotations;
  /** Of the listing. The live ranges follow it. */
  scroll: Scroll = $state.raw({ top: 0, height: 0 });

  readonly history: History | undefined = $derived.by(() => {
    const { selection, replay } = this;
    if (selection === undefined) return undefined;
    const { kind, id } = subjectOfKey(selection);
    // A store that was hoisted is made by a step that names no register.
    const code = kind === 'instr' ? this.annotations.values?.finalSpillCode.get(id) : undefined;
    return historyOf(selection, replay.timeline, replay.index, code?.story.chain);
  });
  /** The steps that pass the filter, when there is one. */
  readonly matches: readonly number[] | undefined = $derived.by(() => {
    const touching = this.filter.selection ? this.history?.steps : undefined;
    return stepsMatching(this.replay.timeline, this.filter, touching);
  });
  private readonly watchedSteps: readonly (readonly number[])[] = $derived.by(() => {
    const { timeline, index } = this.replay;
    return this.watches.map((watch) =>
      'subject' in watch
        ? historyOf(watch.subject, timeline, index).steps
        : (stepsMatching(timeline, { ...NO_FILTER, kind: watch.kind }, undefined) ?? []),
    );
  });
  private readonly actor: PlaybackActor;
  private lister: RowLister;

  constructor(
    readonly entry: FunctionView,
    readonly replay: Replay,
    readonly texts: FunctionTexts,
    place: Place,
    showsDebug: boolean,
  ) {
    const { lastStep, timeline, index } = replay;
    const stopsAt = (step: number): boolean =>
      this.watchedSteps.some((steps) => includesSorted(steps, step));
    const isSettled = (step: number): boolean => timeline.isSettled(step);
    const input = { step: place.step, lastStep, stopsAt, isSettled };
    this.actor = createActor(playbackMachine, { input }).start();
    this.playback = $state.raw(this.actor.getSnapshot());
    this.frame = $state.raw(replay.frameAt(this.playback.context.step));
    this.folding = new Folding(replay);
    this.lister = new RowLister(showsDebug);
    this.rows = $state.raw(this.lister.list(this.frame));
    const { start, end } = place.viewport ?? viewports.wholeTimeline(lastStep);
    this.viewport = $state.raw(viewports.fitted(start, end - start, lastStep));
    const known = place.selection !== undefined && index.touches.of(place.selection).length > 0;
    this.selection = known ? place.selection : undefined;
    this.filter = place.filter ?? NO_FILTER;
    this.watches = place.watches ?? [];
    this.diff = typeof place.diff === 'number' ? Math.min(place.diff, lastStep) : place.diff;
    this.annotations = new Annotations(replay, texts, () => this.step);
    this.actor.subscribe((snapshot) => this.follow(snapshot));
  }

  get step(): number {
    return this.frame.step.number;
  }

  get place(): Place {
    const { entry, step, selection, filter, watches, viewport, diff } = this;
    return { function: entry.id, step, selection, filter, watches: [...watches], viewport, diff };
  }

  send(event: PlaybackEvent): void {
    this.actor.send(event);
  }

  jump(to: number | undefined): void {
    if (to !== undefined) this.send({ type: 'jump', to });
  }

  /** Selects, and brings into view whatever stands for the subject at this step. */
  select(subject: SubjectKey | undefined): void {
    this.selection = subject;
    if (subject === undefined) return;
    const showing = (keys: Iterable<SubjectKey>): number[] =>
      rowsShowing([...keys].map(subjectOfKey), this.frame.fn, this.rows);
    const own = showing([subject]);
    this.reveal(own.length > 0 ? own : showing(this.history?.kin ?? []));
  }

  /** Selects what a step speaks of, and goes to that step unless the listing shows it now. */
  selectAsOf(subject: SubjectKey, step: number): void {
    if (!this.replay.isListed(subject)) this.jump(step);
    this.select(subject);
  }

  reveal(rowIndexes: readonly number[]): void {
    this.scroll = anchor.revealing(this.scroll, rowIndexes, this.rows.length);
  }

  resize(height: number): void {
    const isFirst = this.scroll.height === 0;
    this.scroll = { ...this.scroll, height };
    if (isFirst) this.reveal(rowsOfStep(this.frame, this.rows));
  }

  showDebugInstructions(shows: boolean): void {
    this.lister = new RowLister(shows);
    this.relist();
  }

  stop(): void {
    this.actor.stop();
    this.annotations.stop();
  }

  private follow(snapshot: PlaybackSnapshot): void {
    this.playback = snapshot;
    const { step, lastStep } = snapshot.context;
    if (step === this.step) return;
    this.frame = this.replay.frameAt(step);
    this.relist();
    this.reveal(rowsOfStep(this.frame, this.rows));
    this.viewport = viewports.revealing(this.viewport, step, lastStep);
  }

  private relist(): void {
    const rows = this.lister.list(this.frame);
    if (rows === this.rows) return;
    this.scroll = anchor.anchored(this.scroll, this.rows, rows);
    this.rows = rows;
  }
}
