<!-- The answer of a bisect, with its evidence. -->
<script lang="ts">
  import type { BisectResult } from '../../../src-core/bisect/result.ts';
  import { instrKey } from '../../replay/subjects.ts';
  import type { Debugger } from '../../state/debugger.svelte.ts';
  import SubjectChip from '../../ui/SubjectChip.svelte';
  import Facts from '../listing/Facts.svelte';
  import Execution from './Execution.svelte';
  import { evidenceFacts, headline } from './words.ts';

  const { result, debug }: { result: BisectResult; debug: Debugger } = $props();
  const TONES = { broken: 'bad', clean: 'good', inconclusive: 'caution' };
  const {
    summary,
    violations = [],
    expected,
    actual,
    output,
    warnings,
  } = $derived(result.evidence);
  const isHere = $derived(result.function === debug.entry.name);
</script>

<section class="stack" aria-label="Verdict">
  <div class="callout {TONES[result.verdict]}">
    {#if isHere && result.step !== null}
      <button class="link" onclick={() => debug.jump(result.step ?? undefined)}>
        <strong>{headline(result)}</strong>
      </button>
    {:else}
      <strong>{headline(result)}</strong>
    {/if}
    <p>{summary}</p>
  </div>
  {#each violations.filter(({ message }) => !summary.includes(message)) as { message, instr }, index (index)}
    <p>
      {#if isHere && instr !== undefined}<SubjectChip {debug} subject={instrKey(instr)} />{/if}
      {message}
    </p>
  {/each}
  {#if expected && actual}
    <div class="row executions">
      <Execution title="Step {expected.step}" report={expected} other={actual} />
      <Execution title="Step {actual.step}" report={actual} other={expected} />
    </div>
  {/if}
  <Facts facts={evidenceFacts(result)} />
  {#if output}<pre>{output}</pre>{/if}
  {#each warnings as warning, index (index)}<p class="soft">{warning}</p>{/each}
</section>

<style>
  section {
    overflow-wrap: anywhere;
  }
  .executions {
    align-items: start;
  }
  pre {
    white-space: pre-wrap;
  }
</style>
