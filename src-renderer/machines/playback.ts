/** The scrubber: where a function's timeline stands, and how it is moving. */
import { assign, setup, type ActorRefFrom, type SnapshotFrom } from 'xstate';
import { markByHand, nextProbe, type SuspectRange } from '../replay/suspects.ts';

export type Direction = 1 | -1;

export interface PlaybackInput {
  readonly step: number;
  readonly lastStep: number;
  /** Whether a watchpoint stops play at a step. */
  stopsAt(step: number): boolean;
  isSettled(step: number): boolean;
}

interface PlaybackContext extends PlaybackInput {
  readonly direction: Direction;
  /** Steps a second. */
  readonly speed: number;
  /** Where jumps left from, and where going back left from. */
  readonly back: readonly number[];
  readonly forward: readonly number[];
  readonly suspects: SuspectRange | undefined;
}

export type PlaybackEvent =
  | { readonly type: 'step'; readonly by: number }
  | { readonly type: 'jump' | 'grab' | 'drag'; readonly to: number }
  | { readonly type: 'play'; readonly direction: Direction }
  | { readonly type: 'speed'; readonly speed: number }
  | { readonly type: 'mark'; readonly verdict: 'good' | 'bad' }
  | { readonly type: 'narrow'; readonly suspects: SuspectRange }
  | { readonly type: 'conclude'; readonly suspects: SuspectRange | undefined }
  | { readonly type: 'release' | 'pause' | 'back' | 'forward' | 'bisect' | 'unmark' };

export const SPEEDS = [1, 2, 4, 10, 30, 120, 1000] as const;
const FRAMES_A_SECOND = 60;
const JUMPS_KEPT = 100;

type Change = Partial<PlaybackContext>;

function moveTo({ lastStep }: PlaybackContext, step: number): Change {
  return { step: Math.max(0, Math.min(lastStep, Math.round(step))) };
}

function jumpTo(context: PlaybackContext, to: number): Change {
  const moved = moveTo(context, to);
  if (moved.step === context.step) return {};
  return { ...moved, back: [...context.back, context.step].slice(-JUMPS_KEPT), forward: [] };
}

function atEnd({ step, lastStep }: PlaybackContext, direction: Direction): boolean {
  return step === (direction > 0 ? lastStep : 0);
}

/** One frame of play: several steps at high speeds, but never past a watchpoint. */
function frameTarget(context: PlaybackContext): number {
  const { direction, lastStep, speed } = context;
  let step = context.step;
  for (let left = Math.ceil(speed / FRAMES_A_SECOND); left > 0; left--) {
    step += direction;
    if (step <= 0 || step >= lastStep || context.stopsAt(step)) break;
  }
  return step;
}

function endsPlay(context: PlaybackContext): boolean {
  const step = frameTarget(context);
  return step <= 0 || step >= context.lastStep || context.stopsAt(step);
}

function mark(context: PlaybackContext, verdict: 'good' | 'bad'): Change {
  const whole = { good: 0, bad: context.lastStep };
  const suspects = markByHand(context.suspects ?? whole, context.step, verdict);
  return { suspects, ...jumpTo(context, nextProbe(suspects, context.isSettled) ?? suspects.bad) };
}

function retrace({ step, back, forward }: PlaybackContext, direction: Direction): Change {
  const [from, onto] = direction < 0 ? [back, forward] : [forward, back];
  if (from.length === 0) return {};
  const [rest, grown] = [from.slice(0, -1), [...onto, step]];
  const stacks = direction < 0 ? { back: rest, forward: grown } : { back: grown, forward: rest };
  return { step: from[from.length - 1], ...stacks };
}

export const playbackMachine = setup({
  types: {
    input: {} as PlaybackInput,
    context: {} as PlaybackContext,
    events: {} as PlaybackEvent,
  },
  delays: { frame: ({ context }) => 1000 / Math.min(context.speed, FRAMES_A_SECOND) },
  actions: { advance: assign(({ context }) => moveTo(context, frameTarget(context))) },
}).createMachine({
  id: 'playback',
  context: ({ input }) => ({
    ...input,
    step: Math.min(input.step, input.lastStep),
    direction: 1,
    speed: 4,
    back: [],
    forward: [],
    suspects: undefined,
  }),
  initial: 'free',
  on: { speed: { actions: assign(({ event }) => ({ speed: event.speed })) } },
  states: {
    free: {
      initial: 'paused',
      on: {
        step: {
          target: '.paused',
          actions: assign(({ context, event }) => moveTo(context, context.step + event.by)),
        },
        jump: {
          target: '.paused',
          actions: assign(({ context, event }) => jumpTo(context, event.to)),
        },
        back: { target: '.paused', actions: assign(({ context }) => retrace(context, -1)) },
        forward: { target: '.paused', actions: assign(({ context }) => retrace(context, 1)) },
        mark: {
          target: '.paused',
          actions: assign(({ context, event }) => mark(context, event.verdict)),
        },
        unmark: { actions: assign({ suspects: undefined }) },
        grab: {
          target: 'dragging',
          actions: assign(({ context, event }) => jumpTo(context, event.to)),
        },
        play: {
          guard: ({ context, event }) => !atEnd(context, event.direction),
          target: '.playing',
          actions: assign(({ event }) => ({ direction: event.direction })),
        },
        bisect: {
          target: 'bisecting',
          actions: assign(({ context }) => ({ suspects: { good: 0, bad: context.lastStep } })),
        },
      },
      states: {
        paused: {},
        playing: {
          on: { pause: 'paused' },
          after: {
            frame: [
              { guard: ({ context }) => endsPlay(context), target: 'paused', actions: 'advance' },
              { target: 'playing', reenter: true, actions: 'advance' },
            ],
          },
        },
      },
    },
    dragging: {
      on: {
        drag: { actions: assign(({ context, event }) => moveTo(context, event.to)) },
        release: 'free',
      },
    },
    bisecting: {
      on: {
        // The search runs elsewhere, so the user may look around meanwhile.
        step: { actions: assign(({ context, event }) => moveTo(context, context.step + event.by)) },
        jump: { actions: assign(({ context, event }) => jumpTo(context, event.to)) },
        grab: { actions: assign(({ context, event }) => jumpTo(context, event.to)) },
        narrow: { actions: assign(({ event }) => ({ suspects: event.suspects })) },
        conclude: {
          target: 'free',
          actions: assign(({ context, event: { suspects } }) => ({
            suspects,
            ...jumpTo(context, suspects?.bad ?? context.step),
          })),
        },
      },
    },
  },
});

export type PlaybackActor = ActorRefFrom<typeof playbackMachine>;
export type PlaybackSnapshot = SnapshotFrom<typeof playbackMachine>;
