<!-- Why passes left the selection alone: not hoisted, not paired, or never a candidate. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { SubjectKey } from '../../replay/subjects.ts';
  import { whyNot } from '../../replay/why-not.ts';
  import type { Debugger } from '../../state/debugger.svelte.ts';
  import Evidence from './Evidence.svelte';
  import Phrase from './Phrase.svelte';

  interface Props {
    debug: Debugger;
    subject: SubjectKey;
    /** Follows the answers, if there are any. */
    children?: Snippet;
  }

  const { debug, subject, children }: Props = $props();
  const SHOWN = 6;
  let unfolded: SubjectKey | undefined = $state();
  const answers = $derived(debug.frame && whyNot(subject, debug.replay));
  const shown = $derived(unfolded === subject ? answers : answers.slice(0, SHOWN));
</script>

{#if answers.length > 0}
  <section class="stack" aria-label="Refusals">
    <h3>Not done to the selection</h3>
    {#each shown as { kind, decision, isDone, explanation }, index (index)}
      <div class={['callout', decision ? (isDone ? 'good' : 'caution') : 'plain']}>
        <p>
          {#if decision}
            <button class="link" onclick={() => debug.jump(decision.step)}>
              {isDone ? 'One' : 'No'}
              {kind} in {decision.pass}.
            </button>
          {:else}
            No {kind}.
          {/if}
          <Phrase {debug} text={explanation.summary} namesVariables />
        </p>
        {#if explanation.evidence?.length || explanation.notes?.length}
          <details><summary>Evidence</summary><Evidence {debug} {explanation} /></details>
        {/if}
      </div>
    {/each}
    {#if shown.length < answers.length}
      <button class="link" onclick={() => (unfolded = subject)}>Show all {answers.length}</button>
    {/if}
  </section>
  {@render children?.()}
{/if}

<style>
  section {
    gap: 6px;
  }
  .plain {
    --tone: var(--rule-strong);
    --wash: var(--panel);
  }
</style>
