<!-- The function's final assembly, with the lines that the selection becomes marked. -->
<script lang="ts">
  import { instrKey } from '../../replay/subjects.ts';
  import { problemOf } from '../../state/bridge.ts';
  import type { Debugger } from '../../state/debugger.svelte.ts';
  import ProblemReport from '../../ui/ProblemReport.svelte';
  import TextLines from './TextLines.svelte';

  const { debug }: { debug: Debugger } = $props();
</script>

{#await debug.texts.assembly()}
  <p class="empty">Reading the assembly…</p>
{:then assembly}
  {#if assembly}
    {const keys = $derived(
      assembly.instrs.map((id) => (id === undefined ? undefined : instrKey(id))),
    )}
    {const kin = $derived(debug.history?.kin)}
    <TextLines
      label="Final assembly"
      lines={assembly.lines}
      marked={kin
        ? keys.flatMap((key, index) => (key !== undefined && kin.has(key) ? index : []))
        : []}
      isFaint={(index) => /^\s+\./.test(assembly.lines[index])}
      onpick={(index) => debug.select(keys[index])}
    />
  {:else}
    <p class="empty">This session has no assembly for the function.</p>
  {/if}
{:catch error}
  <div class="padded"><ProblemReport problem={problemOf(error)} /></div>
{/await}
