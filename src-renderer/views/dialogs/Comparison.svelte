<!-- Where this session and another part, function by function, and how their final code differs. -->
<script lang="ts">
  import { pairStates } from '../../../src-core/analysis/comparison/line-pairs.ts';
  import type {
    DiffResult,
    DiffSide,
    FunctionDiff,
  } from '../../../src-core/session/reports/bisect.ts';
  import { excerptsOf } from '../../../src-core/session/reports/words.ts';
  import type { OpenSession } from '../../state/session.svelte.ts';
  import Dialog from '../../ui/Dialog.svelte';
  import { counted } from '../../ui/format.ts';
  import Kind from '../../ui/Kind.svelte';
  import ComparedLine from '../comparison/ComparedLine.svelte';

  interface Props {
    session: OpenSession;
    /** The other session's file name, unless that is the original of this fork. */
    name: string | undefined;
    result: DiffResult;
    onclose: () => void;
  }

  const { session, name, result, onclose }: Props = $props();
  const LINES_SHOWN = 400;
  const PARTS_SHOWN = 20;
  let chosen: FunctionDiff | undefined = $derived(
    result.functions.find((each) => each.function === session.entry?.name) ??
      result.functions.at(0),
  );

  function goThere(): void {
    const entry = session.data.functions.find((each) => each.name === chosen?.function);
    if (entry) void session.choose(entry.id, chosen?.left?.parting?.step ?? entry.steps);
    onclose();
  }
</script>

{#snippet column(title: string, side: DiffSide | undefined)}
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
    {:else}
      <p class="soft">It lacks this function.</p>
    {/if}
  </div>
{/snippet}

<Dialog title="Compared with {name ?? 'the original'}" width={result.same ? 480 : 1100} {onclose}>
  {#if chosen}
    <div class="row">
      <select class="mono" aria-label="Function" bind:value={chosen}>
        {#each result.functions as each (each)}<option value={each}>{each.function}</option>{/each}
      </select>
      <span class="soft grow">
        They differ in {result.functions.length} of {counted(
          result.compared,
          'function',
        )}{chosen.sameCode ? '; this one ends with the same code' : ''}.
      </span>
      <button type="button" class="button primary" onclick={goThere}>Go to where they part</button>
    </div>
    <div class="row sides">
      {@render column('This session', chosen.left)}
      {@render column(name ?? 'The original', chosen.right)}
    </div>
    {#if chosen.left?.code && chosen.right?.code}
      {const pairs = $derived(
        pairStates(chosen.left.code.split('\n'), chosen.right.code.split('\n'), 3),
      )}
      <h3>{pairs ? 'The final code' : 'Their final code is too unlike to line up.'}</h3>
      <div class="code">
        {#each pairs?.slice(0, LINES_SHOWN) ?? [] as pair, index (index)}
          {#if pair}
            <ComparedLine text={pair.left} sign={pair.differs && '−'} />
            <ComparedLine text={pair.right} sign={pair.differs && '+'} />
          {:else}
            <p class="gap soft">⋯</p>
          {/if}
        {/each}
        {#if pairs && pairs.length > LINES_SHOWN}
          <p class="gap soft">and {counted(pairs.length - LINES_SHOWN, 'more line')}</p>
        {/if}
      </div>
    {/if}
  {:else}
    <p>The sessions take the same steps in {counted(result.compared, 'function')}.</p>
  {/if}
  {#if result.outside.length > 0}
    <h3>Differences outside the functions</h3>
    <div class="code">
      {#each result.outside.slice(0, PARTS_SHOWN) as difference, index (index)}
        {const [left, right] = $derived(excerptsOf(difference))}
        <p class="gap soft clip">{difference.subject}</p>
        <ComparedLine text={left} sign="−" />
        <ComparedLine text={right} sign="+" />
      {/each}
      {#if result.outside.length > PARTS_SHOWN}
        <p class="gap soft">and {result.outside.length - PARTS_SHOWN} more</p>
      {/if}
    </div>
  {/if}
</Dialog>

<style>
  .sides {
    align-items: start;
    gap: 16px;
  }
  .code {
    display: grid;
    grid-template-columns: 1fr 1fr;
    column-gap: 16px;
  }
  .gap {
    grid-column: 1 / -1;
    background: var(--panel);
    text-align: center;
  }
</style>
