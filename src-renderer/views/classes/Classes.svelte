<!-- The register classes above and below one: that of the selected register, or one that is picked. -->
<script lang="ts">
  import type { RegisterClass } from '../../../src-core/machine/register-info.ts';
  import { physRegName, type VirtReg } from '../../../src-core/model/register.ts';
  import { keyOf, subjectOfKey } from '../../replay/subjects.ts';
  import type { Debugger } from '../../state/debugger.svelte.ts';
  import Diagram from '../graph/Diagram.svelte';
  import { layOut } from '../graph/layout/index.ts';
  import { coveringEdges, reasonFor, relatives } from './lattice.ts';
  import { latticePicture } from './picture.ts';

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
  const picture = $derived(latticePicture(drawing, classes, focus, (picked) => (focus = picked)));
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
    <Diagram
      label="Register classes"
      {drawing}
      focus={focused}
      marked={[focused]}
      pictureOf={() => picture}
    >
      {#snippet tools()}
        <span class="soft clip grow">{family.length} of {classes.length} classes</span>
      {/snippet}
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
</style>
