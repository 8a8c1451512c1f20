<!-- The function's final assembly, with the lines that the selection or the step becomes marked. -->
<script lang="ts">
  import type { InstrId } from '../../../src-core/model/instr.ts';
  import { problemOf } from '../../../src-core/session/host/bridge.ts';
  import { descendantsOf } from '../../replay/history.ts';
  import { badgeText } from '../../replay/source-values.ts';
  import { instrKey, type SubjectKey } from '../../replay/subjects.ts';
  import type { Debugger } from '../../state/debugger.svelte.ts';
  import { grouped } from '../../ui/format.ts';
  import IconButton from '../../ui/IconButton.svelte';
  import ProblemReport from '../../ui/ProblemReport.svelte';
  import { paintTokens } from '../code/paint-tokens.ts';
  import { assemblyTokens, compacted, isDirective } from './assembly-tokens.ts';
  import TextLines from './TextLines.svelte';

  const { debug }: { debug: Debugger } = $props();
  let showsDirectives = $state(false);
  let query = $state('');
  const spillCode = $derived(debug.annotations.values?.finalSpillCode);
  const wanted = $derived.by(() => {
    if (debug.history) return debug.history.kin;
    const changed = [...debug.frame.changes.instrs.keys()].map(({ id }) => instrKey(id));
    return new Set([...changed, ...descendantsOf(changed, debug.replay.index)]);
  });

  /** A search keeps the lines that have its words, in their text or in their badge. */
  function matches({ text, id }: { text: string; id: InstrId | undefined }): boolean {
    const code = id === undefined ? undefined : spillCode?.get(id);
    const line = `${text.replace(/\s+/g, ' ')}\n${code ? badgeText(code) : ''}`;
    return line.toLowerCase().includes(query.toLowerCase());
  }

  /** By instruction, so that a step need not search a long function for its lines. */
  function linesOf(lines: readonly { key: SubjectKey | undefined }[]): (number[] | undefined)[] {
    const groups: number[][] = [];
    lines.forEach(({ key }, index) => key !== undefined && (groups[key] ??= []).push(index));
    return groups;
  }
</script>

{#await debug.texts.assembly()}
  <p class="empty">Reading the assembly…</p>
{:then assembly}
  {#if assembly}
    {const shown = $derived(
      assembly.lines.flatMap((text, index) => {
        const id = assembly.instrs.at(index);
        const key = id === undefined ? undefined : instrKey(id);
        return showsDirectives || !isDirective(text) ? { text, key, id, number: index + 1 } : [];
      }),
    )}
    {const found = $derived(query ? shown.filter(matches) : shown)}
    {const linesByKey = $derived(linesOf(found))}
    <div class="bar">
      <input
        class="grow mono"
        aria-label="Search the final assembly"
        placeholder="Search the final assembly"
        spellcheck="false"
        bind:value={query}
      />
      {#if query}<span class="soft">{grouped(found.length)} found</span>{/if}
      <IconButton
        label="directives"
        text="directives"
        title="Show or Hide Directives"
        pressed={showsDirectives}
        onclick={() => (showsDirectives = !showsDirectives)}
      />
    </div>
    <TextLines
      label="Final assembly"
      lines={found.map(({ text }) => text)}
      numbers={found.map(({ number }) => number)}
      marked={[...wanted].flatMap((key) => linesByKey[key] ?? []).sort((a, b) => a - b)}
      onpick={(index) => debug.select(found[index].key)}
    >
      {#snippet content(text, index)}
        {const { id } = $derived(found[index])}
        {const code = $derived(id === undefined ? undefined : spillCode?.get(id))}
        <span class="tokens" {@attach paintTokens(assemblyTokens(compacted(text)), {})}></span>
        {#if code}<span class={['line-badge', code.roles[0]]}>{badgeText(code)}</span>{/if}
      {/snippet}
    </TextLines>
  {:else}
    <p class="empty">This session has no assembly for the function.</p>
  {/if}
{:catch error}
  <div class="padded"><ProblemReport problem={problemOf(error)} /></div>
{/await}
