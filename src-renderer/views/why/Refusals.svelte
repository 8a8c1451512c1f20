<!-- Why passes left the selection alone: not hoisted, not paired, not duplicated. -->
<script lang="ts">
  import type { Debugger } from '../../state/debugger.svelte.ts';
  import Evidence from './Evidence.svelte';

  const { debug }: { debug: Debugger } = $props();
  const SHOWN = 6;
  const { history, replay } = $derived(debug);
  const refusals = $derived(
    history ? replay.refusalsOf([history.subject, ...history.ancestors]) : [],
  );
</script>

{#if history && refusals.length > 0}
  <h3>Not done to {replay.speller.subject(history.subject)}</h3>
  {#each refusals.slice(-SHOWN) as refusal (refusal)}
    {const explanation = $derived(replay.explain(refusal))}
    <div class="callout caution">
      <p>
        <button class="link" onclick={() => debug.jump(refusal.afterStep)}>
          No {refusal.kind} in {refusal.pass}.
        </button>
        {explanation.summary}
      </p>
      {#if explanation.evidence?.length || explanation.notes?.length}
        <details><summary>Evidence</summary><Evidence {explanation} /></details>{/if}
    </div>
  {/each}
{/if}
