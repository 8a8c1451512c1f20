<!-- The spill slots of the final code, costliest first, and the decisions behind the one in focus. -->
<script lang="ts">
  import type { RankedSlot } from '../../../src-core/explain/allocation/spill-report.ts';
  import { instrKey } from '../../replay/subjects.ts';
  import type { Debugger } from '../../state/debugger.svelte.ts';
  import { counted, grouped, rounded } from '../../ui/format.ts';
  import ProblemReport from '../../ui/ProblemReport.svelte';
  import VirtualList from '../../ui/VirtualList.svelte';
  import Phrase from '../why/Phrase.svelte';
  import Chain from './Chain.svelte';

  const { debug }: { debug: Debugger } = $props();
  const { values, problem } = $derived(debug.annotations);
  const slots = $derived(values?.slots ?? []);
  let picked: RankedSlot | undefined = $state.raw();
  /** Following the chain selects other things, so the slot that was clicked last stays in focus. */
  const focus = $derived(
    slots.find(({ accesses }) => accesses.some((id) => instrKey(id) === debug.selection)) ??
      slots.find((slot) => slot === picked),
  );
  const total = (field: 'stores' | 'reloads'): number =>
    slots.reduce((sum, { report }) => sum + report[field], 0);

  function pick(slot: RankedSlot): void {
    picked = slot;
    debug.jump(slot.report.step);
    debug.select(instrKey(slot.hottest));
  }

  function loopText({ report: { loop } }: RankedSlot): string {
    if (!loop) return 'no loop';
    return `depth ${loop.depth}, ${loop.line === null ? loop.header : `line ${loop.line}`}`;
  }
</script>

{#if problem && !values}
  <div class="padded"><ProblemReport {problem} /></div>
{:else if !values}
  <p class="empty">Following the variables…</p>
{:else if slots.length === 0}
  <p class="empty">The final code has no spill slots.</p>
{:else}
  <p class="heading soft">
    The final code has {counted(slots.length, 'slot')}, {counted(total('stores'), 'store')} and
    {counted(total('reloads'), 'reload')}. A slot's cost is how many of them run in one call. Its
    number is the last that it had.
  </p>
  <VirtualList
    label="Spill slots"
    count={slots.length}
    rowHeight={42}
    reveal={focus && slots.indexOf(focus)}
  >
    {#snippet row(index)}
      {const slot = $derived(slots[index])}
      {const { variables, temporaries, cost, stores, reloads } = $derived(slot.report)}
      {const contents = $derived([...variables, ...temporaries].join('; ') || 'an unnamed value')}
      <button
        class="entry"
        aria-current={slot === focus ? 'true' : undefined}
        title="{contents}: go to step {grouped(slot.report.step)}, which spilled it"
        onclick={() => pick(slot)}
      >
        <span class={['mono clip', { variable: variables.length > 0 }]}>{contents}</span>
        <strong class="figure">{rounded(cost)}</strong>
        <span class="soft clip">
          {loopText(slot)} · {counted(stores, 'store')}, {counted(reloads, 'reload')} · %stack.{slot
            .report.slot}
        </span>
        <span class="share" style:width="{(100 * cost) / (slots[0].report.cost || 1)}%"></span>
      </button>
    {/snippet}
  </VirtualList>
  {#if focus}
    {const story = $derived(
      values.finalSpillCode.get(
        focus.accesses.find((id) => instrKey(id) === debug.selection) ?? focus.hottest,
      )?.story,
    )}
    {#if story}
      <section aria-label="Decisions">
        <p class="padded"><Phrase {debug} text={story.sentence} /></p>
        <Chain {debug} chain={story.chain} />
      </section>
    {/if}
  {/if}
{/if}

<style>
  .heading {
    padding: 4px 10px;
    border-bottom: 1px solid var(--rule);
  }
  .entry {
    display: grid;
    grid-template-columns: minmax(0, 1fr) 56px;
    align-content: center;
    align-items: center;
    column-gap: 8px;
    border-bottom: 1px solid var(--rule);
  }
  .variable {
    color: var(--code-variable);
    font-weight: 600;
  }
  strong,
  .share {
    justify-self: end;
  }
  .share {
    min-width: 1px;
    height: 4px;
    border-radius: 2px;
    background: var(--hue-5);
  }
  section {
    flex: none;
    max-height: 50%;
    overflow: auto;
    border-top: 1px solid var(--rule-strong);
    background: var(--panel);
    overflow-wrap: anywhere;
  }
</style>
