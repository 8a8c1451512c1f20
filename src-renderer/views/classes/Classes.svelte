<!-- The register classes above and below one: that of the selected register, or one that is picked. -->
<script lang="ts">
  import type { RegisterClass } from '../../../src-core/machine/register-info.ts';
  import { physRegName, type VirtReg } from '../../../src-core/model/register.ts';
  import { keyOf, subjectOfKey } from '../../replay/subjects.ts';
  import type { Debugger } from '../../state/debugger.svelte.ts';
  import { counted } from '../../ui/format.ts';
  import Diagram from '../graph/Diagram.svelte';
  import { layOut } from '../graph/layout/index.ts';
  import { arrowHeads, edgeLines } from '../graph/paths.ts';
  import { coveringEdges, isSynthesised, reasonFor, relatives } from './lattice.ts';

  const { debug }: { debug: Debugger } = $props();
  const GLYPH = 6.4;
  const registers = $derived(debug.replay.target?.registers);
  const classes = $derived(registers?.classes ?? []);

  const register = $derived.by(() => {
    const keys = [debug.selection ?? [], debug.frame.step.subjects.map(keyOf)].flat();
    return keys.map(subjectOfKey).find(({ kind }) => kind === 'reg')?.id as VirtReg | undefined;
  });
  const classOfRegister = $derived.by(() => {
    const name =
      register === undefined ? undefined : debug.frame.fn.registers.get(register)?.className;
    return name === undefined ? undefined : registers?.findClass(name);
  });
  let focus: RegisterClass | undefined = $derived(
    classOfRegister ?? classes.find(({ allocatable }) => allocatable),
  );
  const family = $derived(focus ? relatives(focus, classes) : []);
  const drawing = $derived(
    layOut({
      nodes: family.map(({ id, name }) => ({ id, width: Math.max(116, name.length * GLYPH + 18) })),
      nodeHeight: 36,
      edges: coveringEdges(family),
    }),
  );
  const whole = $derived({ x: 0, y: 0, width: drawing.width, height: drawing.height });
  const focused = $derived(focus && drawing.nodeOf.get(focus.id));
</script>

{#if !focus}
  <p class="empty">Spillway has no description of this target’s register classes.</p>
{:else}
  <div class="padded field about">
    <div class="row">
      <select class="mono" aria-label="Register class" bind:value={focus}>
        {#each classes as each (each.id)}<option value={each}>{each.name}</option>{/each}
      </select>
      {#if focus === classOfRegister && register !== undefined}
        <span class="badge">of {debug.replay.speller.reg(register)}</span>
      {/if}
    </div>
    <p>{reasonFor(focus)}</p>
    <p class="soft mono members">{focus.members.map(physRegName).join(' ')}</p>
  </div>
  {#if focused}
    <Diagram label="Register classes" {drawing} focus={focused} marked={[focused]}>
      {#snippet tools()}
        <span class="soft clip grow">{family.length} of {classes.length} classes</span>
      {/snippet}
      <path d={edgeLines(drawing.edges, whole)} />
      <path class="heads" d={arrowHeads(drawing.edges, whole)} />
      {#each drawing.nodes as { id, x, y, width, height } (id)}
        {const each = $derived(classes[id])}
        <!-- svelte-ignore a11y_click_events_have_key_events, a11y_no_static_element_interactions -->
        <g
          class={{ focus: each === focus, synthesised: isSynthesised(each) }}
          transform="translate({x} {y})"
          onclick={() => (focus = each)}
        >
          <rect {width} {height} rx="5" />
          <text class="name" x={width / 2} y="15">{each.name}</text>
          <text x={width / 2} y="29">
            {counted(each.members.length, 'register')}{isSynthesised(each) ? ', inferred' : ''}
          </text>
        </g>
      {/each}
    </Diagram>
  {/if}
{/if}

<style>
  .about {
    grid-template-columns: minmax(0, 1fr);
    border-bottom: 1px solid var(--rule);
    overflow-wrap: anywhere;
  }
  .members {
    font-size: 11px;
  }
  g {
    cursor: pointer;
  }
  path {
    fill: none;
    stroke: var(--ink-soft);
  }
  .heads {
    fill: var(--ink-soft);
    stroke: none;
  }
  rect {
    fill: var(--panel);
    stroke: var(--rule-strong);
  }
  .synthesised rect {
    fill: var(--paper);
    stroke-dasharray: 4 2;
  }
  .focus rect {
    fill: var(--accent-wash);
    stroke: var(--accent);
    stroke-width: 2;
  }
  text {
    fill: var(--ink-soft);
    font: 10.5px var(--sans);
    text-anchor: middle;
  }
  .name {
    fill: var(--ink);
    font: 600 10.5px var(--mono);
  }
</style>
