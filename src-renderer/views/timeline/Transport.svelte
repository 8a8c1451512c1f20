<!-- The controls above the timeline: moving, playing, filtering, watching and zooming. -->
<script lang="ts">
  import type { StepFilter } from '../../../src-core/session/saved-view.ts';
  import { SPEEDS } from '../../machines/playback.ts';
  import { CURVE_TITLES } from '../../replay/curves.ts';
  import { activePasses } from '../../replay/navigation.ts';
  import { perform } from '../../state/actions.ts';
  import { useApp } from '../../state/app.svelte.ts';
  import type { Debugger } from '../../state/debugger.svelte.ts';
  import type { OpenSession } from '../../state/session.svelte.ts';
  import CommandButton from '../../ui/CommandButton.svelte';
  import { grouped } from '../../ui/format.ts';
  import IconButton from '../../ui/IconButton.svelte';

  const { session, debug }: { session: OpenSession; debug: Debugger } = $props();
  const app = useApp();
  const { timeline, index } = $derived(debug.replay);
  const { layout } = $derived(session);
  const { speed, direction } = $derived(debug.playback.context);
  const playing = $derived(debug.playback.matches({ motion: { free: 'playing' } }) ? direction : 0);
  const passes = $derived([...new Set(activePasses(timeline).map(({ name }) => name))]);

  function refine(change: Partial<StepFilter>): void {
    debug.filter = { ...debug.filter, ...change };
  }

  /** Where instructions have no known sizes, only that of LLVM's final code may be known. */
  const figure = $derived.by(() => {
    const { values } = index.curves[layout.curve];
    if (layout.curve !== 'bytes' || debug.replay.target) return values[debug.step];
    return debug.step === values.length - 1 ? debug.entry.size : undefined;
  });
</script>

<div class="bar" role="toolbar" aria-label="Playback">
  <div class="row tight">
    <CommandButton command="pass.previous" icon="first" />
    <CommandButton command="step.previous" icon="previous" />
    <CommandButton command="play.backward" icon={playing < 0 ? 'pause' : 'rewind'} />
    <CommandButton command="play.forward" icon={playing > 0 ? 'pause' : 'play'} />
    <CommandButton command="step.next" icon="next" />
    <CommandButton command="pass.next" icon="last" />
  </div>
  <select
    aria-label="Speed"
    value={speed}
    onchange={(event) => debug.send({ type: 'speed', speed: Number(event.currentTarget.value) })}
  >
    {#each SPEEDS as choice (choice)}<option value={choice}>{choice}/s</option>{/each}
  </select>
  <button
    class="position figure"
    title="Go to Step… (G)"
    style:width="{2 * grouped(timeline.lastStep).length + 3}ch"
    onclick={() => perform(app, 'step.goTo')}
  >
    <strong>{grouped(debug.step)}</strong> <span class="soft">/ {grouped(timeline.lastStep)}</span>
  </button>
  <CommandButton command="bookmark.toggle" icon="bookmark" pressed={!!session.bookmarkHere} />
  <span class="gap"></span>
  <select
    id="filter-kind"
    aria-label="Filter by kind"
    bind:value={() => debug.filter.kind, (kind) => refine({ kind })}
  >
    <option value="">any kind</option>
    {#each timeline.recording.kindNames.toSorted() as kind (kind)}<option>{kind}</option>{/each}
  </select>
  <select
    aria-label="Filter by pass"
    bind:value={() => debug.filter.pass, (pass) => refine({ pass })}
  >
    <option value="">any pass</option>
    {#each passes as pass (pass)}<option>{pass}</option>{/each}
  </select>
  <div class="row tight">
    {#if debug.filter.frame}
      <IconButton
        label="Stop filtering by {debug.filter.frame}"
        icon="close"
        text={debug.filter.frame.replace(/.*::/, '')}
        onclick={() => refine({ frame: undefined })}
      />
    {/if}
    <IconButton
      label="Only steps in the selection’s history"
      icon="target"
      pressed={debug.filter.selection}
      onclick={() => refine({ selection: !debug.filter.selection })}
    />
    <CommandButton command="match.previous" icon="previous" />
    {#if debug.matches}<span class="soft">{grouped(debug.matches.length)}</span>{/if}
    <CommandButton command="match.next" icon="next" />
  </div>
  <div class="row tight grow watches">
    {#each debug.watches as watch (watch)}
      {const name = $derived('kind' in watch ? watch.kind : debug.replay.nameOf(watch.subject))}
      <IconButton
        label="Stop watching {name}"
        icon="eye"
        text={name}
        onclick={() => (debug.watches = debug.watches.filter((other) => other !== watch))}
      />
    {/each}
  </div>
  <strong>{figure === undefined ? 'unknown' : grouped(figure)}</strong>
  <select aria-label="Curve" bind:value={layout.curve}>
    {#each Object.entries(CURVE_TITLES) as [value, title] (value)}
      <option {value}>{title}</option>
    {/each}
  </select>
  <div class="row tight">
    <CommandButton command="zoom.out" icon="minus" />
    <CommandButton command="zoom.in" icon="plus" />
    <CommandButton command="zoom.all" icon="fit" />
  </div>
</div>

<style>
  /* A layer of its own, since every step changes its figures. */
  .bar {
    height: 32px;
    background: var(--paper);
    will-change: transform;
  }
  .tight {
    gap: 0;
  }
  .watches {
    overflow: hidden;
  }
  .position {
    flex: none;
    text-align: right;
  }
  .gap {
    flex: none;
    height: 16px;
    border-left: 1px solid var(--rule);
  }
  .bar select {
    max-width: 150px;
    padding: 0 2px;
    border-color: transparent;
    background: var(--paper);
    field-sizing: content;
  }
  .bar select:hover {
    border-color: var(--rule-strong);
  }
</style>
