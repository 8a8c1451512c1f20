<!-- Where this session and another part, function by function, and how their final code differs. -->
<script lang="ts">
  import type { DiffResult, DiffSide, FunctionDiff } from '../../../src-core/bisect/result.ts';
  import type { OpenSession } from '../../state/session.svelte.ts';
  import Dialog from '../../ui/Dialog.svelte';
  import { counted } from '../../ui/format.ts';
  import Kind from '../../ui/Kind.svelte';

  interface Props {
    session: OpenSession;
    /** What to call the other session. */
    other: string;
    result: DiffResult;
    onclose: () => void;
  }

  const { session, other, result, onclose }: Props = $props();
  const LINES_SHOWN = 400;
  let chosen: FunctionDiff | undefined = $derived(
    result.functions.find((each) => each.function === session.entry?.name) ??
      result.functions.at(0),
  );

  function goThere(): void {
    const entry = session.data.functions.find(({ name }) => name === chosen?.function);
    if (entry) void session.choose(entry.id, chosen?.left?.parting?.step ?? entry.steps);
    onclose();
  }
</script>

{#snippet column(title: string, side: DiffSide | undefined, rival: DiffSide | undefined)}
  {const others = $derived(new Set(rival?.code?.split('\n')))}
  <div class="stack grow">
    <h3 class="clip">{title}</h3>
    {#if side}
      {#if side.parting}
        {const { kind, step, pass, summary } = $derived(side.parting)}
        <div class="callout">
          <Kind {kind} /> <span class="soft">step {step} in {pass}</span>
          <p>{summary}</p>
        </div>
      {/if}
      <p class="soft">
        Ends with {counted(side.instructions, 'instruction')}{side.bytes === undefined
          ? ''
          : `, ${counted(side.bytes, 'byte')}`}, after {counted(side.steps, 'step')}.
      </p>
      <div>
        {#each side.code?.split('\n').slice(0, LINES_SHOWN) ?? [] as line, index (index)}
          <pre class={['clip', { own: !others.has(line) }]}>{others.has(line)
              ? ' '
              : '≠'}{line}</pre>
        {/each}
      </div>
    {:else}
      <p class="soft">It lacks this function.</p>
    {/if}
  </div>
{/snippet}

<Dialog title="Compared with {other}" width={chosen ? 1100 : 480} {onclose}>
  {#if chosen}
    <div class="row">
      <select class="mono" aria-label="Function" bind:value={chosen}>
        {#each result.functions as each (each)}<option value={each}>{each.function}</option>{/each}
      </select>
      <span class="soft grow">
        {result.functions.length} of {counted(result.compared, 'function')} differ{chosen.sameCode
          ? '; this one ends with the same code'
          : ''}.
      </span>
      <button type="button" class="button primary" onclick={goThere}>Go to where they part</button>
    </div>
    <div class="row sides">
      {@render column('This session', chosen.left, chosen.right)}
      {@render column(other, chosen.right, chosen.left)}
    </div>
  {:else}
    <p>The sessions take the same steps in {counted(result.compared, 'function')}.</p>
  {/if}
</Dialog>

<style>
  .sides {
    align-items: start;
    gap: 16px;
  }
  pre {
    white-space: pre;
  }
  .own {
    background: var(--changed-wash);
  }
</style>
